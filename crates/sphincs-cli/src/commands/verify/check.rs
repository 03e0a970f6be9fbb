//! Has the trusted keys check a signature, and puts the verdict in words.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::json;
use sphincs::{Algorithm, ErrorKind, Index, Options, Signature, VerifyingKey};

use super::args::Verify;
use crate::data_file::DataFile;
use crate::failure::{self, About, Failure, Result};
use crate::report::{self, Subject, fingerprint};
use crate::trust::Trusted;
use crate::{console, input, keys, notes, streams};

/// Files up to this length are read whole, to be verified side by side. Hashing a longer one takes
/// longer than checking its signature.
const MAX_SMALL_LEN: usize = 256 << 10;

/// The key that signed, or why none did.
type Found<'a> = Result<&'a VerifyingKey, sphincs::Error>;

/// The key that made a valid signature, and that signature's index.
pub type Verified<'a> = (&'a VerifyingKey, Option<Index>);

pub struct Checker<'a> {
    pub args: &'a Verify,
    pub trusted: Trusted<'a>,
}

impl Verify {
    /// Prints the line of a `verdict`, and reports it if it is a failure.
    pub fn show(&self, subject: Subject, verdict: Result<Verified>) {
        let shown = match &verdict {
            _ if self.json => {
                let mut object = subject.object();
                object["valid"] = json!(verdict.is_ok());
                let (key, index) = verdict.as_ref().ok().copied().unzip();
                report::add_key(&mut object, key, index.flatten());
                report::print(object, None, &verdict)
            }
            _ if notes::is_quiet() => Ok(()),
            Ok((key, _)) if self.trust.names_signer() => {
                console::line(format!("{}: OK, signed by {}", subject.name(), fingerprint(key)))
            }
            Ok(_) => console::line(format!("{}: OK", subject.name())),
            Err(_) => console::line(format!("{}: FAILED", subject.name())),
        };
        failure::report(verdict.map(drop));
        failure::report(shown);
    }
}

impl Checker<'_> {
    /// The key that signed `file`.
    pub fn verify_file(&self, file: &Path, shows_progress: bool) -> Result<Verified<'_>> {
        let path = &self.args.signature_of(file);
        let passes = if self.args.batch { self.keys().len().min(2) } else { 1 };
        let data = &mut DataFile::open(file, passes as u64, shows_progress)?;
        let signature = &self.read_signature(path)?;
        let found = match self.args.batch {
            true => self.trusted.keyring.find_signer(&mut |key| {
                data.start_again()?;
                key.verify_batched(&mut *data, signature)
            }),
            false => self.in_one_pass(data, signature),
        };
        // What is refused without a look at the message is no signature of any.
        self.explained(found, signature, if data.was_read { file } else { path }, data.was_read)
    }

    /// The key that signed the bytes of `file`, which are `contents`.
    pub fn verify_contents(&self, file: &Path, mut contents: &[u8]) -> Result<Verified<'_>> {
        let path = &self.args.signature_of(file);
        let signature = &self.read_signature(path)?;
        let found = self.in_one_pass(&mut contents, signature);
        let was_read = contents.is_empty();
        self.explained(found, signature, if was_read { file } else { path }, was_read)
    }

    /// Checks the signature at `path`. A `digest` of the wrong length may be a secret, so it gets no line.
    pub fn digest(&self, digest: &[u8], path: &Path) -> Result {
        let signature = &self.read_signature(path)?;
        let options = &self.args.options.options();
        let verify = &mut |key: &VerifyingKey| key.verify_digest(digest, signature, options);
        match self.trusted.keyring.find_signer(verify) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => return Err(error.into()),
            found => self
                .args
                .show(Subject::Digest(digest), self.explained(found, signature, path, true)),
        }
        Ok(())
    }

    /// The signers of those `files` that are small and valid. The others are left for their turn,
    /// which says what is wrong with them.
    pub fn verify_small_files(&self, files: &[&PathBuf]) -> Vec<Option<Verified<'_>>> {
        let Verify { batch, padded, options, .. } = self.args;
        let mut signers = vec![None; files.len()];
        let mut in_memory = Vec::new();
        // Side by side, each key would compute a pre-hash that they can share.
        let prehashes = self.keys().filter_map(|key| options.prehash_for(key.algorithm()));
        let goes_alone = *batch || *padded || prehashes.count() > 1;
        for (i, file) in files.iter().enumerate() {
            let path = &self.args.signature_of(file);
            let Some((file_len, signature_len)) =
                streams::small_len(file).zip(streams::small_len(path))
            else {
                continue;
            };
            if goes_alone || file_len.max(signature_len) > MAX_SMALL_LEN as u64 {
                signers[i] = self.verify_file(file, false).ok();
            } else if let Ok(Some(mut message)) = input::read_bounded(file, MAX_SMALL_LEN)
                && let Ok(signature) = self.read_signature(path)
            {
                in_memory.push((i, std::mem::take(&mut *message), signature));
            }
        }
        for key in self.keys() {
            in_memory.retain(|&(i, ..)| signers[i].is_none());
            let signed = in_memory.iter().map(|(_, message, signature)| (&message[..], signature));
            let verdicts = key.verify_many(&Vec::from_iter(signed), &options.options());
            for ((i, _, signature), verdict) in in_memory.iter().zip(verdicts) {
                signers[*i] = verdict.ok().map(|()| (key, report::index_of(key, signature)));
            }
        }
        signers
    }

    fn read_signature(&self, path: &Path) -> Result<Signature> {
        Ok(keys::with_level_count(input::read_signature(path)?, self.keys()))
    }

    fn keys(&self) -> impl ExactSizeIterator<Item = &VerifyingKey> + Clone {
        self.trusted.keyring.keys().iter().map(|(key, _)| key)
    }

    fn in_one_pass(&self, message: &mut dyn Read, signature: &Signature) -> Found<'_> {
        let options = &self.args.options.options();
        match self.args.padded {
            true => self.trusted.keyring.verify_padded(message, signature.as_bytes(), options),
            false => self.trusted.keyring.verify_reader(message, signature, options),
        }
    }

    /// Puts a refusal in words, about what is `at_fault` unless that is a key.
    fn explained<'k>(
        &self,
        found: Found<'k>,
        signature: &Signature,
        at_fault: &Path,
        was_read: bool,
    ) -> Result<Verified<'k>> {
        let error = match found {
            Ok(key) => return Ok((key, report::index_of(key, signature))),
            Err(error) => error,
        };
        let count = self.keys().len();
        let text = match error.kind() {
            ErrorKind::InvalidInput => return Err(error).about(self.trusted.last_file),
            ErrorKind::InvalidSignature if count == 1 => error.to_string(),
            ErrorKind::InvalidSignature if was_read => {
                format!("the signature is not valid under any of the {count} keys")
            }
            ErrorKind::InvalidSignature => format!("none of the {count} keys fits: {error}"),
            _ => return Err(error).about(at_fault),
        };
        let len = signature.as_bytes().len();
        let hint = self.keys().find_map(|key| self.hint(key.algorithm(), len)).unwrap_or_default();
        let doubt =
            if was_read { "; another key may have signed, or the data has changed" } else { "" };
        let tried = notes::some_of(self.keys().map(fingerprint));
        let text = format!("{text}{hint}{doubt}; tried {tried}{}", self.trusted.hint);
        Err(Failure::invalid_signature(text)).about(at_fault)
    }

    /// What else could be wrong, given the signature's length.
    fn hint(&self, algorithm: Algorithm, len: usize) -> Option<String> {
        let Verify { batch, padded, options, .. } = self.args;
        let is_gravity = algorithm.padded_len().is_ok();
        let has_contexts = Options::default().context(b"?").check(algorithm).is_ok();
        Some(match len % 32 {
            8 if is_gravity && !batch => "; a batch signature needs --batch".into(),
            16 if is_gravity && !padded => "; a padded signature needs --padded".into(),
            0 if is_gravity && (*batch || *padded) => {
                "; an ordinary signature needs neither --batch nor --padded".into()
            }
            _ if algorithm.signature_len().contains(&len) && has_contexts => {
                format!(" (checked with {})", options.describe(algorithm))
            }
            _ => return None,
        })
    }
}
