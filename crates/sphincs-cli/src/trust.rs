//! The keys of which any may have signed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{Algorithm, KeyKind, Keyring, Runtime, VerifyingKey};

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

pub struct TrustedKeys<'a> {
    /// At least one, and no two alike.
    pub keys: Vec<Trusted<'a>>,
    /// Whether a line should say which key signed.
    pub names_signer: bool,
    /// Mentions the keys that their files have besides.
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
    ) -> Result<TrustedKeys<'_>> {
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
            let keyring = Keyring::from_pem(input::read(file, "a keyring")?).about(file)?;
            for (key, kind) in keyring.keys() {
                found.push((keys::expecting(key.clone(), self.algorithm).about(file)?, file));
                if *kind == KeyKind::Certificate {
                    note_certificate(file);
                }
            }
            hint.extend(left_out(file, &keyring).map(|text| format!("; {text}")));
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
        if let Some(refusal) = &refusal {
            hint += &format!("; not every key was tried, since {}", refusal.message());
        }
        let names_signer = self.public_key.len() > 1 || !self.keyring.is_empty();
        match refusal {
            Some(refusal) if keys.is_empty() => Err(refusal),
            _ => Ok(TrustedKeys { keys, names_signer, hint }),
        }
    }
}

/// What the `keyring` of `file` does not trust, in words.
pub fn left_out(file: &Path, keyring: &Keyring) -> impl Iterator<Item = String> {
    let counts = [
        (keyring.commented_out(), "key", "commented out"),
        (keyring.issuers(), "certificate", "left out for having issued another"),
    ];
    counts.into_iter().filter(|row| row.0 > 0).map(|(count, noun, state)| {
        let verb = if count == 1 { " is" } else { "s are" };
        format!("in {}, {count} {noun}{verb} {state}", notes::name(file))
    })
}

/// The forms of the keys that `-p` chooses from. The file may hold a secret key too.
fn public_kinds(file: &[u8]) -> Vec<KeyKind> {
    if let Ok(keyring) = Keyring::from_pem(file) {
        return keyring.keys().iter().map(|&(_, kind)| kind).collect();
    }
    let mut kinds = KeyKind::all_of(file).unwrap_or_default();
    kinds.retain(|kind| matches!(kind, KeyKind::Public | KeyKind::Certificate));
    kinds
}

fn note_certificate(file: &Path) {
    notes::warn(&format!("{}: {}", notes::name(file), limits::CERTIFICATE));
}
