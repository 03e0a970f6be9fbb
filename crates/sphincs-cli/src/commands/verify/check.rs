//! Finds the trusted key that made a signature.

use std::io::Read;
use std::path::{Path, PathBuf};

use sphincs::{Algorithm, ErrorKind, Options, Signature, VerifyingKey};

use super::args::Verify;
use crate::failure::{About, Failure, Result, keep_going};
use crate::message::{Message, Reading};
use crate::report::{self, Report, Subject, Verified};
use crate::trust::{Trusted, TrustedKeys};
use crate::{input, notes, streams};

/// A longer file is not held, as hashing it takes longer than checking its signature.
const MAX_HELD_LEN: u64 = 256 << 10;

type Verdict<T = ()> = std::result::Result<T, sphincs::Error>;

/// Why no key fits.
struct Refusal<'a> {
    /// The first error other than `InvalidInput`, though one of reading wins; and its key's file.
    error: sphincs::Error,
    key_file: &'a Path,
}

type Found<'a> = std::result::Result<Verified<'a>, Refusal<'a>>;

fn verified<'a>(trusted: &'a Trusted, signature: &Signature) -> Verified<'a> {
    Verified { signer: &trusted.identity, index: report::index_of(&trusted.key, signature) }
}

pub struct Checker<'a> {
    pub args: &'a Verify,
    pub keyring: TrustedKeys<'a>,
    pub report: Report,
}

impl Checker<'_> {
    /// Prints the line of a `verdict`. Gives that, and whether the line could be printed.
    pub fn show(&self, subject: Subject, verdict: Result<Verified>) -> [Result; 2] {
        let shown = self.report.verified(subject, &verdict, self.keyring.names_signer);
        [verdict.map(drop), shown]
    }

    /// [`show`](Self::show), for the run's only line.
    pub fn show_last(&self, subject: Subject, verdict: Result<Verified>) -> Result {
        keep_going(self.show(subject, verdict))
    }

    /// The key that signed `file`.
    pub fn verify_file(&self, file: &Path, quiet: bool) -> Result<Verified<'_>> {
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
    pub fn verify_contents(&self, file: &Path, contents: &[u8]) -> Result<Verified<'_>> {
        let path = &self.args.signature_of(file);
        let signature = &input::read_signature(path)?;
        let unread = &mut &contents[..];
        let found = self.in_one_pass(&mut *unread, signature).about(file)?;
        let was_read = unread.is_empty();
        self.explained(found, signature, &notes::name(if was_read { file } else { path }), was_read)
    }

    /// The key that signed a message with this `digest`. The outer failure is the arguments'.
    pub fn verify_digest(&self, digest: &[u8], path: &Path) -> Result<Result<Verified<'_>>> {
        let signature = &input::read_signature(path)?;
        let options = &self.args.options.options();
        let verdicts = self.keys().map(|key| key.verify_digest(digest, signature, options));
        match self.first_valid(signature, verdicts) {
            Err(refusal) if refusal.error.kind() == ErrorKind::InvalidInput => {
                Err(refusal.error.into())
            }
            found => Ok(self.explained(found, signature, &notes::name(path), true)),
        }
    }

    /// The signers of those `files` that are small and valid. The others are left for their turn,
    /// which says what is wrong with them.
    pub fn verify_small_files(&self, files: &[&PathBuf]) -> Vec<Option<Verified<'_>>> {
        let mut signers = vec![None; files.len()];
        let mut held = Vec::new();
        // Side by side, each key would compute a pre-hash that they can share.
        let has_prehash =
            |key: &&VerifyingKey| self.args.options.prehash_for(key.algorithm()).is_some();
        let goes_alone =
            self.args.batch || self.args.padded || self.keys().filter(has_prehash).count() > 1;
        for (i, file) in files.iter().enumerate() {
            let path = &self.args.signature_of(file);
            let Some(len) = streams::small_len(file).zip(streams::small_len(path)) else {
                continue;
            };
            if goes_alone || len.0.max(len.1) > MAX_HELD_LEN {
                signers[i] = self.verify_file(file, true).ok();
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
            for ((i, _, signature), verdict) in open.into_iter().zip(verdicts) {
                signers[*i] = verdict.ok().map(|()| verified(trusted, signature));
            }
        }
        signers
    }

    fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.keyring.keys.iter().map(|trusted| &trusted.key)
    }

    /// Takes the keys' `verdicts` on `signature` until one is good.
    fn first_valid(
        &self,
        signature: &Signature,
        verdicts: impl Iterator<Item = Verdict>,
    ) -> Found<'_> {
        let mut refusal: Option<Refusal> = None;
        for (trusted, verdict) in self.keyring.keys.iter().zip(verdicts) {
            let Err(error) = verdict else { return Ok(verified(trusted, signature)) };
            let says_little = |kept: &Refusal| kept.error.kind() == ErrorKind::InvalidInput;
            if refusal.as_ref().is_none_or(says_little) || error.kind() == ErrorKind::Io {
                refusal = Some(Refusal { error, key_file: trusted.file });
            }
        }
        Err(refusal.expect("there is a key"))
    }

    /// Reads `message` once for all keys, unless none of them can have made `signature`.
    fn in_one_pass(&self, message: impl Read, signature: &Signature) -> Verdict<Found<'_>> {
        let compact = Vec::from_iter(self.keys().map(|key| match self.args.padded {
            true => Signature::from_padded(key.algorithm(), signature.as_bytes()),
            false => Ok(signature.clone()),
        }));
        let signed = self.keys().zip(&compact);
        let signed = signed.filter_map(|(key, compact)| Some((key, compact.as_ref().ok()?)));
        let options = &self.args.options.options();
        let mut verdicts = sphincs::verify_each(message, &Vec::from_iter(signed), options)?;
        let mut next = || verdicts.next().expect("each signature has a verdict");
        let verdicts = compact.into_iter().map(|compact| compact.and_then(|_| next()));
        Ok(self.first_valid(signature, verdicts))
    }

    /// Reads `message` for one key after another, as batch signatures need.
    fn in_turns(&self, message: &mut Message, signature: &Signature) -> Found<'_> {
        self.first_valid(
            signature,
            self.keys().map(|key| {
                message.start_again()?;
                key.verify_batched(&mut *message, signature)
            }),
        )
    }

    /// Puts a refusal in words, about what is `at_fault` unless that is a key.
    fn explained<'k>(
        &self,
        found: Found<'k>,
        signature: &Signature,
        at_fault: &str,
        was_read: bool,
    ) -> Result<Verified<'k>> {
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
            let doubt = if was_read {
                "; another key may have signed, or the data has changed"
            } else {
                ""
            };
            let keys = self.keyring.keys.iter();
            let tried = notes::some_of(keys.map(|trusted| trusted.identity.fingerprint.clone()));
            let text = format!("{text}{hint}{doubt}; tried {tried}{}", self.keyring.hint);
            Err(Failure::invalid_signature(text).of(at_fault))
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
