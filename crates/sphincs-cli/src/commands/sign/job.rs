//! Signs files, each with a signature of its own.

use std::io::{self, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};

use sphincs::{Algorithm, ErrorKind, Index, Options, Signature, SigningKey, VerifyingKey};

use super::args::Sign;
use crate::failure::{About, Failure, Result, keep_going};
use crate::keys::Key;
use crate::message::{Message, Opened, Reading};
use crate::output::{Destination, Inputs};
use crate::report::{self, Identity, Report, Subject, Usage};
use crate::{in_order, input, limits, streams};

/// One thread writes the signatures, and could not keep up with more. Each holds a file open.
pub const MAX_SIGNERS: usize = 64;

type Attempt = std::result::Result<Signature, sphincs::Error>;

/// What came of signing a file that could be opened.
pub struct Signed<'a> {
    opened: Opened<'a>,
    signature: Result<Signature>,
}

/// A signature that has been written.
pub struct Written {
    pub destination: Destination,
    /// Only JSON shows it.
    pub index: Option<Index>,
}

pub struct Job<'a> {
    pub args: &'a Sign,
    /// The folder from which a manifest's paths start.
    pub base: &'a Path,
    pub files: &'a [&'a PathBuf],
    pub algorithm: Algorithm,
    pub public: VerifyingKey,
    pub identity: Identity,
    pub inputs: Inputs,
    pub report: Report,
}

impl Job<'_> {
    /// Where the signature of `file` goes.
    pub fn destination(&self, file: &Path) -> Result<Destination> {
        let path = match &self.args.output {
            Some(path) => path.clone(),
            None if streams::is_standard(file) => file.to_owned(),
            None if streams::descriptor(file).is_some() => {
                return Err(Failure::new(
                    "this has no name of its own, so its signature needs -o SIG",
                ))
                .about(file);
            }
            None => input::suffixed(file, ".sig"),
        };
        if streams::is_standard(&path) && io::stdout().is_terminal() {
            return Err(Failure::new(
                "a signature is binary and is not printed to a terminal; use -o SIG",
            ));
        }
        self.output(path)
    }

    /// Whether the key has a count of signatures, so that none must be wasted.
    pub fn is_counted(&self) -> bool {
        self.algorithm.is_stateful() || self.algorithm.counted_allowance().is_some()
    }

    /// Fails if a signature that is counted could not be written, and so would be wasted.
    fn probe(&self, destination: &Destination) -> Result {
        if self.is_counted() { destination.probe() } else { Ok(()) }
    }

    /// Fails unless this job may write to `path`.
    pub fn output(&self, path: PathBuf) -> Result<Destination> {
        if self.args.json && streams::is_stdout(&path) {
            return Err(Failure::new(
                "--json needs standard output for itself; name a file, as with -o SIG",
            ));
        }
        Destination::new(path, &self.inputs)
    }

    /// Writes `signature` with `write`, in the form that was asked for.
    pub fn deliver(
        &self,
        signature: Signature,
        destination: Destination,
        write: impl FnOnce(&Destination, &[u8]) -> Result,
    ) -> Result<Written> {
        let index = self.args.json.then(|| report::index_of(&self.public, &signature)).flatten();
        let bytes =
            if self.args.padded { signature.to_padded(self.algorithm)? } else { signature.into() };
        write(&destination, &bytes).map(|()| Written { destination, index })
    }

    /// Prints the line for a signature that has been `written`, or has not. Only JSON asks how many
    /// signatures are `remaining`, since that may read the record.
    pub fn report(
        &self,
        subject: Subject,
        written: Result<Written>,
        remaining: impl FnOnce() -> Option<u64>,
    ) -> Result {
        let signatures_left = self.args.json.then(remaining).flatten();
        let usage = Usage {
            index: written.as_ref().ok().and_then(|written| written.index),
            signatures_left,
            warning: signatures_left.and_then(|left| limits::running_out(self.algorithm, left)),
        };
        let path = match written.map(|written| written.destination) {
            Ok(Destination::File(path)) => path,
            Ok(Destination::Stream(path)) if self.args.json => path,
            Ok(_) => return Ok(()),
            Err(failure) => {
                return self.report.signed(subject, &self.identity, usage, Err(failure));
            }
        };
        self.report.signed(subject, &self.identity, usage, Ok(&path))
    }

    /// Opens `file` for `sign`, and names whichever file is at fault if that fails.
    fn read<'f>(
        &self,
        file: &'f Path,
        quiet: bool,
        sign: impl FnOnce(&mut Message, &Options) -> Result<Attempt>,
    ) -> Result<Signed<'f>> {
        let options = &self.args.options();
        let mut message = Message::open(file, options.passes(self.algorithm), quiet)?;
        let attempt = sign(&mut message, options)?;
        let at_fault = match attempt.as_ref().map_err(sphincs::Error::kind) {
            Err(ErrorKind::MessageChanged | ErrorKind::Fault) => file,
            Err(ErrorKind::Io) if message.reading == Reading::Failed => file,
            _ => &self.args.key,
        };
        Ok(Signed { opened: message.opened, signature: attempt.about(at_fault) })
    }

    /// Gives `file` its signature, which may have been made `ahead` of its turn.
    pub fn sign(&self, key: &mut Key, file: &Path, ahead: Option<Signed>) -> Result {
        let written = self.write(key, file, ahead);
        self.report(Subject::File(file), written, || key.remaining())
    }

    fn write(&self, key: &mut Key, file: &Path, ahead: Option<Signed>) -> Result<Written> {
        let destination = self.destination(file)?;
        // A file may change until its turn, and is then signed anew.
        let signed = match ahead {
            Some(signed) if signed.opened.check().is_ok() => signed,
            _ => self.read(file, self.report.quiet, |message, options| {
                self.probe(&destination)?;
                Ok(match key {
                    Key::Stateless(key) => key.sign_reader(message, options),
                    Key::Stateful(key) => key.sign_reader_with(message, options),
                    Key::Public(_) => unreachable!("a public key was refused"),
                })
            })?,
        };
        signed.opened.check()?;
        self.deliver(signed.signature?, destination, Destination::write)
    }

    pub fn sign_digest(&self, key: &SigningKey, digest: &[u8]) -> Result {
        // A digest of the wrong length may be a secret, so it gets no line.
        let destination = self.destination(Path::new("-"))?;
        self.probe(&destination)?;
        let signature = match key.sign_digest(digest, &self.args.options()) {
            Err(spent) if spent.kind() == ErrorKind::Exhausted => {
                Err(spent).about(&self.args.key)?
            }
            signature => signature?,
        };
        let written = self.deliver(signature, destination, Destination::write);
        self.report(Subject::Digest(digest), written, || key.remaining())
    }

    /// Signs small files ahead on `threads` others, each of which works `alone`. All that can be seen
    /// from outside happens on this thread, in the order of the files.
    pub fn sign_across(&self, key: &mut Key, alone: &SigningKey, threads: usize) -> Result {
        // The first builds the key's top tree, once and with a progress bar.
        let first = self.sign(key, self.files[0], None);
        let rest = &self.files[1..];
        let sign =
            |message: &mut Message, options: &Options| Ok(alone.sign_reader(message, options));
        let ahead = |i: usize| {
            streams::small_len(rest[i]).and_then(|_| self.read(rest[i], true, sign).ok())
        };
        in_order::map(0..rest.len(), threads.min(MAX_SIGNERS), ahead, |signed| {
            let rest = rest.iter().zip(signed).map(|(file, ahead)| self.sign(key, file, ahead));
            keep_going(iter::once(first).chain(rest))
        })
    }

    pub fn sign_batch(&self, key: &SigningKey) -> Result {
        let mut batch = key.batch()?;
        let mut members = Vec::new();
        let mut add = |file| {
            let destination = self.destination(file)?;
            let mut message = Message::open(file, 1, self.report.quiet)?;
            self.probe(&destination)?;
            let position = batch.push(&mut message).about(file)?;
            members.push((file, message.opened, destination, position));
            Ok(())
        };
        let added = keep_going(self.files.iter().map(|file| {
            add(file).or_else(|failure| {
                self.report(Subject::File(file), Err(failure), || key.remaining())
            })
        }));
        if members.is_empty() {
            return added;
        }
        let signed = batch.sign_with(&self.args.options()).about(&self.args.key)?;
        let left = key.remaining();
        let delivered = members.into_iter().map(|(file, opened, destination, position)| {
            let signature = signed.signature(position).expect("the position is the batch's own");
            let written = opened
                .check()
                .and_then(|()| self.deliver(signature, destination, Destination::write));
            self.report(Subject::File(file), written, || left)
        });
        keep_going(delivered.chain([added]))
    }
}
