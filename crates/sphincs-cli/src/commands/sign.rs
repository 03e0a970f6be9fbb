use std::io::{self, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{Algorithm, ErrorKind, FileStore, Options, Signature, SigningKey};

use crate::args::Global;
use crate::failure::{About, Failure, Result, keep_going};
use crate::keys::{Key, KeyFile};
use crate::message::{self, Message, Reading, Seal};
use crate::output::{self, Destination, Inputs};
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::sign_options::SignOptions;
use crate::{console, in_order, input, notes, streams};

/// One thread writes the signatures, and could not keep up with more. Each holds a file open.
const MAX_SIGNERS: usize = 64;

/// Sign each FILE, writing FILE.sig
#[derive(Args)]
#[command(after_help = "\
Examples:
  sphincs sign -k release.key app.tar notes.txt
  sphincs sign -k release.key app.tar --context v2 --prehash sha2-512
  tar c app | sphincs sign -k release.key - -o app.sig")]
pub struct Sign {
    /// The secret key
    #[arg(short, long)]
    key: PathBuf,

    /// The files to sign; FILE.sig is left out if FILE is among them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Where the signature of a single file goes
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,

    #[command(flatten)]
    options: SignOptions,

    /// Use no fresh randomness, so that the same file always gets the same signature
    #[arg(long)]
    deterministic: bool,

    /// Compute each signature twice, and write it only if both agree, against hardware faults
    #[arg(long)]
    redundant: bool,

    /// Cover all the files with one signing operation (Gravity-SPHINCS)
    #[arg(long)]
    batch: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

impl Sign {
    fn options(&self) -> Options<'_> {
        let options = self.options.options();
        let options = if self.deterministic { options.deterministic() } else { options };
        if self.redundant { options.redundant() } else { options }
    }
}

type Attempt = std::result::Result<Signature, sphincs::Error>;

/// What came of signing a file that could be opened.
struct Signed<'a> {
    seal: Seal<'a>,
    signature: Result<Signature>,
}

struct Job<'a> {
    args: &'a Sign,
    files: &'a [&'a PathBuf],
    algorithm: Algorithm,
    inputs: Inputs,
    /// The file beside a stateful key that signers of its first format lock.
    lock: Option<PathBuf>,
    quiet: bool,
}

impl Job<'_> {
    fn destination(&self, file: &Path) -> Result<Destination> {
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
        if self.lock.is_some() && output::resolved(&path) == self.lock {
            return Err(Failure::new("the stateful key needs this name for itself")).about(&path);
        }
        Destination::new(path, &self.inputs)
    }

    fn deliver(&self, file: &Path, destination: &Destination, signature: &Signature) -> Result {
        destination.write(signature.as_bytes())?;
        match destination {
            Destination::File(path) if !self.quiet => {
                console::line(&format!("{}: signed, {}", notes::name(file), notes::name(path)))
            }
            _ => Ok(()),
        }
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
        Ok(Signed { seal: message.seal, signature: attempt.about(at_fault) })
    }

    /// Gives `file` its signature, which may have been made `ahead` of its turn.
    fn sign(&self, key: &mut Key, file: &Path, ahead: Option<Signed>) -> Result {
        let destination = self.destination(file)?;
        // A file may change until its turn, and is then signed anew.
        let signed = match ahead {
            Some(signed) if signed.seal.check().is_ok() => signed,
            _ => self.read(file, self.quiet, |message, options| match key {
                Key::Stateless(key) => Ok(key.sign_reader(message, options)),
                Key::Stateful(key) => {
                    destination.probe()?;
                    Ok(key.sign_reader_with(message, options))
                }
                Key::Public(_) => unreachable!("a public key was refused"),
            })?,
        };
        signed.seal.check()?;
        self.deliver(file, &destination, &signed.signature?)
    }

    /// Signs small files ahead on `threads` others, each of which works `alone`. All that can be seen
    /// from outside happens on this thread, in the order of the files.
    fn sign_across(&self, key: &mut Key, alone: &SigningKey, threads: usize) -> Result {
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

    fn sign_batch(&self, key: &SigningKey) -> Result {
        let mut batch = key.batch()?;
        let mut members = Vec::new();
        let added = keep_going(self.files.iter().map(|file| {
            let destination = self.destination(file)?;
            let mut message = Message::open(file, 1, self.quiet)?;
            let position = batch.push(&mut message).about(file)?;
            members.push((file, message.seal, destination, position));
            Ok(())
        }));
        if members.is_empty() {
            return added;
        }
        let signed = batch.sign_with(&self.args.options()).about(&self.args.key)?;
        let delivered = members.iter().map(|(file, seal, destination, position)| {
            seal.check()?;
            self.deliver(
                file,
                destination,
                &signed.signature(*position).expect("the position is the batch's own"),
            )
        });
        keep_going(delivered.chain([added]))
    }
}

pub fn run(args: &Sign, global: &Global) -> Result {
    message::watch_stdin();
    let files = &input::messages(&args.files);
    if args.output.is_some() && files.len() > 1 {
        return Err(Failure::new(
            "-o takes the signature of a single file; without it each FILE gets FILE.sig",
        ));
    }
    let inputs = || files.iter().copied().chain([&args.key]).chain(&args.passphrase.file);
    input::check_streams(inputs())?;
    let (runtime, threads) = global.runtime_and_threads()?;
    let runtime = Progress::new("Loading the key".into(), global.quiet).watch(runtime);
    let mut key = KeyFile::read(&args.key)?.open(&args.passphrase, &runtime)?;
    let lock = match key {
        Key::Public(_) => {
            return Err(Failure::new("this is a public key; `sign` needs the secret one"))
                .about(&args.key);
        }
        Key::Stateless(_) => None,
        Key::Stateful(_) => Some(FileStore::new(&args.key).lock_path().about(&args.key)?),
    };
    let algorithm = key.public().algorithm();
    args.options().check(algorithm)?;

    let inputs = Inputs::new(inputs());
    let job = Job { args, files, algorithm, inputs, lock, quiet: global.quiet };
    match &key {
        Key::Stateless(key) if args.batch => job.sign_batch(key),
        _ if args.batch => Err(Failure::new(format!(
            "{algorithm} has no batch signatures; only Gravity-SPHINCS does"
        ))),
        // With fewer files, threads would idle that can help inside each signature.
        Key::Stateless(shared) if threads > 1 && files.len() > 2 * threads.min(MAX_SIGNERS) => {
            let alone = shared.clone().with_runtime(&global.runtime()?);
            job.sign_across(&mut key, &alone, threads)
        }
        _ => keep_going(files.iter().map(|file| job.sign(&mut key, file, None))),
    }
}
