//! Finds the trusted key that made a signature.

use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use sphincs::{Algorithm, ErrorKind, Options, Signature, Verifying, VerifyingKey};

use super::args::Verify;
use crate::failure::{About, Failure, Result};
use crate::message::{Message, Reading};
use crate::report::{Identity, Report, Subject};
use crate::trust::Keyring;
use crate::{input, notes, streams};

/// A longer file is not held, as hashing it takes longer than checking its signature.
const MAX_HELD_LEN: u64 = 256 << 10;

type Verdict<T = ()> = std::result::Result<T, sphincs::Error>;

/// Gives each piece of a message to every check that has begun.
struct Checks(Vec<Verdict<Verifying>>);

impl Write for Checks {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.iter_mut().flatten().for_each(|check| check.update(piece));
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Why no key fits.
struct Refusal<'a> {
    /// The first that says more than that a key cannot be used so, and its key's file.
    error: sphincs::Error,
    key_file: &'a Path,
}

type Found<'a> = std::result::Result<&'a Identity, Refusal<'a>>;

pub struct Checker<'a> {
    pub args: &'a Verify,
    pub keyring: Keyring<'a>,
    pub report: Report,
}

impl Checker<'_> {
    /// Prints the line of a `verdict`. Gives that, and whether the line could be printed.
    pub fn show(&self, subject: Subject, verdict: Result<&Identity>) -> [Result; 2] {
        let shown = self.report.verified(subject, &verdict, self.keyring.names_signer);
        [verdict.map(drop), shown]
    }

    /// The key that signed `file`.
    pub fn file(&self, file: &Path, quiet: bool) -> Result<&Identity> {
        let path = &self.args.signature_of(file);
        let passes = if self.args.batch { self.keyring.keys.len().min(2) } else { 1 };
        let mut message = Message::open(file, passes as u64, quiet)?;
        let signature = &input::read_signature(path)?;
        let found = match self.args.batch {
            true => self.in_turns(&mut message, signature),
            false => self.in_one_pass(&mut message, signature).about(file)?,
        };
        // What is refused without a look at the message is no signature of any.
        let was_read = message.reading != Reading::NotBegun;
        self.explained(found, signature, &notes::name(if was_read { file } else { path }), was_read)
    }

    /// The key that signed the bytes of `file`, which are `contents`.
    pub fn contents(&self, file: &Path, contents: &[u8]) -> Result<&Identity> {
        let path = &self.args.signature_of(file);
        let signature = &input::read_signature(path)?;
        let unread = &mut &contents[..];
        let found = self.in_one_pass(&mut *unread, signature).about(file)?;
        let was_read = unread.is_empty();
        self.explained(found, signature, &notes::name(if was_read { file } else { path }), was_read)
    }

    /// The key that signed a message with this `digest`. The outer failure is the arguments'.
    pub fn digest(&self, digest: &[u8], path: &Path) -> Result<Result<&Identity>> {
        let signature = &input::read_signature(path)?;
        let options = &self.args.options.options();
        match self.first_valid(self.keys().map(|key| key.verify_digest(digest, signature, options)))
        {
            Err(refusal) if refusal.error.kind() == ErrorKind::InvalidInput => {
                Err(refusal.error.into())
            }
            found => Ok(self.explained(found, signature, &notes::name(path), true)),
        }
    }

    /// The signers of those `files` that are small and valid. The others are left for their turn,
    /// which says what is wrong with them.
    pub fn ahead(&self, files: &[&PathBuf]) -> Vec<Option<&Identity>> {
        let mut signers = vec![None; files.len()];
        let mut held = Vec::new();
        for (i, file) in files.iter().enumerate() {
            let path = &self.args.signature_of(file);
            let Some(len) = streams::small_len(file).zip(streams::small_len(path)) else {
                continue;
            };
            if self.args.batch || self.args.padded || len.0.max(len.1) > MAX_HELD_LEN {
                signers[i] = self.file(file, true).ok();
            } else if let Some(message) = input::read_whole(file, len.0)
                && let Some(signature) = input::read_whole(path, len.1)
            {
                held.push((i, message, Signature::from(input::binary(signature.into()))));
            }
        }
        for trusted in &self.keyring.keys {
            let lens = trusted.key.algorithm().signature_len();
            let open = Vec::from_iter(held.iter().filter(|(i, _, signature)| {
                signers[*i].is_none() && lens.contains(&signature.as_bytes().len())
            }));
            let signed = open.iter().map(|(_, message, signature)| (&message[..], signature));
            let verdicts =
                trusted.key.verify_many(&Vec::from_iter(signed), &self.args.options.options());
            for ((i, ..), verdict) in open.into_iter().zip(verdicts) {
                signers[*i] = verdict.ok().map(|()| &trusted.identity);
            }
        }
        signers
    }

    fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.keyring.keys.iter().map(|trusted| &trusted.key)
    }

    /// Takes the keys' `verdicts` until one is good.
    fn first_valid(&self, verdicts: impl Iterator<Item = Verdict>) -> Found<'_> {
        let mut refusal: Option<Refusal> = None;
        for (trusted, verdict) in self.keyring.keys.iter().zip(verdicts) {
            let Err(error) = verdict else { return Ok(&trusted.identity) };
            let says_little = |kept: &Refusal| kept.error.kind() == ErrorKind::InvalidInput;
            if refusal.as_ref().is_none_or(says_little) || error.kind() == ErrorKind::Io {
                refusal = Some(Refusal { error, key_file: trusted.file });
            }
        }
        Err(refusal.expect("there is a key"))
    }

    /// Reads `message` once for all keys, unless none of them can have made `signature`.
    fn in_one_pass(&self, message: impl Read, signature: &Signature) -> io::Result<Found<'_>> {
        let options = &self.args.options.options();
        let begin = |key: &VerifyingKey| match self.args.padded {
            true => key
                .verifier(&Signature::from_padded(key.algorithm(), signature.as_bytes())?, options),
            false => key.verifier(signature, options),
        };
        let mut checks = Checks(self.keys().map(begin).collect());
        if checks.0.iter().any(Verdict::is_ok) {
            io::copy(&mut BufReader::with_capacity(1 << 16, message), &mut checks)?;
        }
        Ok(self.first_valid(checks.0.into_iter().map(|check| check?.finish())))
    }

    /// Reads `message` for one key after another, as batch signatures need.
    fn in_turns(&self, message: &mut Message, signature: &Signature) -> Found<'_> {
        self.first_valid(self.keys().map(|key| {
            message.start_again()?;
            key.verify_batched(&mut *message, signature)
        }))
    }

    /// Puts a refusal in words, about what is `at_fault` unless that is a key.
    fn explained<'k>(
        &self,
        found: Found<'k>,
        signature: &Signature,
        at_fault: &str,
        was_read: bool,
    ) -> Result<&'k Identity> {
        found.or_else(|Refusal { error, key_file }| {
            let count = self.keyring.keys.len();
            let text = match error.kind() {
                ErrorKind::InvalidInput => return Err(error).about(key_file),
                ErrorKind::InvalidSignature if count == 1 => error.to_string(),
                ErrorKind::InvalidSignature if was_read => {
                    format!("the signature is not valid under any of the {count} keys")
                }
                ErrorKind::InvalidSignature => format!("none of the {count} keys fits: {error}"),
                _ => return Err(Failure::from(error).of(at_fault)),
            };
            let len = signature.as_bytes().len();
            let hint =
                self.keys().find_map(|key| self.hint(key.algorithm(), len)).unwrap_or_default();
            Err(Failure::invalid_signature(text + &hint + &self.keyring.hint).of(at_fault))
        })
    }

    /// What else could be wrong, given the signature's length.
    fn hint(&self, algorithm: Algorithm, len: usize) -> Option<String> {
        let Verify { batch, padded, options, .. } = self.args;
        let lens = algorithm.signature_len();
        let is_gravity = algorithm.padded_len().is_ok();
        let has_contexts = Options::default().context(b"?").check(algorithm).is_ok();
        Some(match len % 32 {
            8 if is_gravity && !batch => "; a batch signature needs --batch".into(),
            16 if is_gravity && !padded => "; a padded signature needs --padded".into(),
            0 if is_gravity && (*batch || *padded) => {
                "; an ordinary signature needs neither --batch nor --padded".into()
            }
            _ if lens.contains(&len) && has_contexts => {
                format!(" (checked with {})", options.describe(algorithm))
            }
            _ => return None,
        })
    }
}
