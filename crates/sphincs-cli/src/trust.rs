//! The keys of which any may have signed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{Algorithm, KeyKind, Runtime, VerifyingKey};

use crate::failure::{About, Failure, Result};
use crate::report::Identity;
use crate::{input, keys, limits, notes};

#[derive(Args)]
pub struct Trust {
    /// A public key or a certificate, the first in its file; may be repeated
    #[arg(short, long, value_name = "KEY.pub", required_unless_present = "keyring")]
    public_key: Vec<PathBuf>,

    /// A file of public keys and certificates in PEM, any of which may have signed
    #[arg(long, value_name = "FILE")]
    keyring: Vec<PathBuf>,

    /// The algorithm of a raw public key, or the one that a key file must have
    #[arg(short, long)]
    algorithm: Option<Algorithm>,
}

pub struct Trusted<'a> {
    pub key: VerifyingKey,
    pub identity: Identity,
    pub file: &'a Path,
}

pub struct Keyring<'a> {
    /// At least one, and no two alike.
    pub keys: Vec<Trusted<'a>>,
    /// Whether a line should say which key signed.
    pub names_signer: bool,
    /// Mentions the keys that a file of `-p` has after its first.
    pub hint: String,
}

impl Trust {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.public_key.iter().chain(&self.keyring)
    }

    /// The keys that pass `check`. If none does, the first one's failure.
    pub fn load(
        &self,
        runtime: &Runtime,
        check: impl Fn(Algorithm) -> Result,
    ) -> Result<Keyring<'_>> {
        let mut found = Vec::new();
        let mut hint = String::new();
        for file in &self.public_key {
            let contents = input::read(file, "a key")?;
            let kinds = public_kinds(&contents);
            found.push((keys::public(contents, self.algorithm).about(file)?, file));
            if !kinds.is_empty() && !kinds.contains(&KeyKind::Public) {
                note_certificate(file);
            }
            if kinds.len() > 1 {
                hint += &format!(
                    "; {} holds {} keys, and -p takes only one: --keyring takes them all",
                    notes::name(file),
                    kinds.len()
                );
            }
        }
        for file in &self.keyring {
            let contents = input::read(file, "a keyring")?;
            for key in VerifyingKey::all_from_pem(&contents).about(file)? {
                found.push((keys::expecting(key, self.algorithm).about(file)?, file));
            }
            if public_kinds(&contents).contains(&KeyKind::Certificate) {
                note_certificate(file);
            }
        }

        let mut seen = HashSet::new();
        let mut refusal: Option<Failure> = None;
        let mut keys = Vec::new();
        for (key, file) in found.iter().filter(|(key, _)| seen.insert(key)) {
            match check(key.algorithm()) {
                Ok(()) => {
                    limits::note_draft(key.algorithm());
                    let key = key.clone().with_runtime(runtime);
                    keys.push(Trusted { identity: Identity::of(&key), key, file });
                }
                Err(failure) => refusal = refusal.or(Some(failure)),
            }
        }
        let names_signer = self.public_key.len() > 1 || !self.keyring.is_empty();
        match refusal {
            Some(refusal) if keys.is_empty() => Err(refusal),
            _ => Ok(Keyring { keys, names_signer, hint }),
        }
    }
}

fn public_kinds(file: &[u8]) -> Vec<KeyKind> {
    let mut kinds = KeyKind::all_of(file).unwrap_or_default();
    kinds.retain(|kind| matches!(kind, KeyKind::Public | KeyKind::Certificate));
    kinds
}

fn note_certificate(file: &Path) {
    notes::warn(&format!("{}: {}", notes::name(file), limits::CERTIFICATE));
}
