//! The keys of which any may have signed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sphincs::webpki::Roots;
use sphincs::{Algorithm, KeyKind, Keyring, Runtime, VerifyingKey};

use crate::failure::{About, Result, refuse_if};
use crate::sign_options::SignOptions;
use crate::{input, keys, notes};

/// What whoever gives a certificate for a key must know.
pub const CERTIFICATE: &str = "only a certificate's key is read; its chain and dates were not \
                               checked, as they are by `verify --ca ROOTS -p CHAIN`";

#[derive(clap::Args)]
pub struct Trust {
    /// A public key or a certificate, the first in its file; may be repeated
    #[arg(short, long, value_name = "KEY.pub", required_unless_present = "keyring")]
    public_key: Vec<PathBuf>,

    /// A file of public keys and certificates in PEM, any of which may have signed
    #[arg(long, value_name = "FILE")]
    keyring: Vec<PathBuf>,

    /// Trusted root certificates. Each -p must then be a chain that leads to one of them, with the
    /// signer's certificate first. Revocation is not checked
    #[arg(long, value_name = "ROOTS")]
    ca: Option<PathBuf>,

    /// The algorithm of a raw public key, or the one that a key file must have
    #[arg(short, long)]
    algorithm: Option<Algorithm>,
}

pub struct Trusted<'a> {
    /// It has at least one key, and no two alike.
    pub keyring: Keyring,
    /// The file of its last key, which an error names if no key could have signed.
    pub last_file: &'a Path,
    /// The end of a refusal's text, which mentions the keys that were not tried. It may be empty.
    pub hint: String,
}

impl Trust {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.public_key.iter().chain(&self.keyring).chain(&self.ca)
    }

    /// Whether a line should say which key signed.
    pub fn names_signer(&self) -> bool {
        self.public_key.len() > 1 || !self.keyring.is_empty()
    }

    /// The keys that can verify with `options`. If none can, the first one's failure.
    pub fn load(&self, options: &SignOptions, runtime: &Runtime) -> Result<Trusted<'_>> {
        let mut found = Vec::new();
        let mut hint = String::new();
        let roots = self.roots()?;
        for file in &self.public_key {
            let key = match &roots {
                Some(roots) => self.certified_key(file, roots)?,
                None => self.first_key(file, &mut hint)?,
            };
            found.push((key, file));
        }
        for file in &self.keyring {
            let keyring = Keyring::from_pem(input::read(file, "a keyring")?).about(file)?;
            for (key, kind) in keyring.keys() {
                found.push((keys::expecting(key, self.algorithm).about(file)?, file));
                warn_if_certificate(file, *kind == KeyKind::Certificate);
            }
            hint.extend(left_out(file, &keyring).map(|text| format!("; {text}")));
        }

        let check = |key: &VerifyingKey| options.check_for_verifying(key.algorithm());
        let refusal = found.iter().find_map(|(key, _)| check(key).err());
        if let Some(refusal) = &refusal {
            hint += &format!("; not every key was tried, since {}", refusal.message);
        }
        let mut seen = HashSet::new();
        found.retain(|(key, _)| check(key).is_ok() && seen.insert(key.clone()));
        let Some(&(_, last_file)) = found.last() else {
            return Err(refusal.expect("a key was given"));
        };
        found.iter().for_each(|(key, _)| options.warn_of_limits(key.algorithm()));
        let keyring = found.into_iter().map(|(key, _)| key.with_runtime(runtime)).collect();
        Ok(Trusted { keyring, last_file, hint })
    }

    fn roots(&self) -> Result<Option<Roots>> {
        let Some(file) = &self.ca else { return Ok(None) };
        let unchecked =
            "--ca cannot check a keyring; give each signer's chain with a -p of its own";
        refuse_if(!self.keyring.is_empty(), unchecked)?;
        Roots::from_pem(input::read(file, "a file of roots")?).map(Some).about(file)
    }

    /// The signer's key of the chain in `file`, which must lead to one of the `roots`.
    fn certified_key(&self, file: &Path, roots: &Roots) -> Result<VerifyingKey> {
        let chain = input::read(file, "a chain")?;
        let key = roots.verify_chain(chain, SystemTime::now()).about(file)?;
        keys::expecting(&key, self.algorithm).about(file)
    }

    /// The first public key of `file`, or else its first certificate. Any others go into `hint`.
    fn first_key(&self, file: &Path, hint: &mut String) -> Result<VerifyingKey> {
        let contents = input::read(file, "a key")?;
        let (key, kinds) = if let Ok(keyring) = Keyring::from_pem(&contents) {
            let keys = keyring.keys();
            let (key, _) = keys.iter().find(|key| key.1 == KeyKind::Public).unwrap_or(&keys[0]);
            (keys::expecting(key, self.algorithm), Vec::from_iter(keys.iter().map(|key| key.1)))
        } else {
            // The file may be raw, or hold a secret key too.
            let mut kinds = KeyKind::all_of(&contents).unwrap_or_default();
            kinds.retain(|kind| !kind.is_secret());
            (keys::public(contents, self.algorithm), kinds)
        };
        let key = key.about(file)?;
        warn_if_certificate(file, !kinds.is_empty() && !kinds.contains(&KeyKind::Public));
        if let count @ 2.. = kinds.len() {
            let remedy = "-p takes only one: --keyring takes them all";
            *hint += &format!("; {} holds {count} keys, and {remedy}", notes::name(file));
        }
        Ok(key)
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

fn warn_if_certificate(file: &Path, is_certificate: bool) {
    if is_certificate {
        notes::warn(&format!("{}: {CERTIFICATE}", notes::name(file)));
    }
}
