//! Loads the key files that commands are given.

use std::fs;
use std::path::Path;

use sphincs::{
    Algorithm, ErrorKind, FileStore, KeyKind, Runtime, SigningKey, StatefulKey, VerifyingKey,
    Zeroizing,
};

use crate::failure::{About, Failure, Result};
use crate::passphrase::Passphrase;
use crate::{input, streams};

pub struct KeyFile<'a> {
    path: &'a Path,
    pub contents: Zeroizing<Vec<u8>>,
    pub kind: KeyKind,
}

pub enum Key {
    Public(VerifyingKey),
    Stateless(SigningKey),
    Stateful(StatefulKey<FileStore>),
}

impl<'a> KeyFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        let contents = input::read(path, "a key")?;
        Ok(Self { path, kind: KeyKind::of(&contents).about(path)?, contents })
    }

    /// Whether this is an encrypted key with nothing wrong that shows without its passphrase.
    pub fn needs_passphrase(&self) -> bool {
        self.kind == KeyKind::Encrypted
            && SigningKey::from_pem(&self.contents)
                .is_err_and(|error| error.kind() == ErrorKind::Passphrase)
    }

    pub fn open(&self, passphrase: &Passphrase, runtime: &Runtime) -> Result<Key> {
        let key = match self.kind {
            KeyKind::Public | KeyKind::Certificate => {
                VerifyingKey::from_pem(&self.contents).map(Key::Public)
            }
            KeyKind::Stateful => {
                if streams::is_standard(self.path)
                    || !fs::metadata(self.path).about(self.path)?.is_file()
                {
                    return Err(Failure::new(
                        "a stateful key must be a file, where its state can be stored, and cannot come from a pipe",
                    ))
                    .about(self.path);
                }
                StatefulKey::open(FileStore::new(self.path), runtime).map(Key::Stateful)
            }
            // Nobody is asked for a passphrase until the file is known to be worth one.
            _ if self.needs_passphrase() => {
                return self.unlock(passphrase, runtime).map(Key::Stateless);
            }
            _ => SigningKey::decode(&self.contents, None, runtime).map(Key::Stateless),
        };
        key.about(self.path)
    }

    fn unlock(&self, passphrase: &Passphrase, runtime: &Runtime) -> Result<SigningKey> {
        let readings = passphrase.readings();
        let readings = if passphrase.is_given() { readings } else { readings.about(self.path) }?;
        let decode = |reading: &[u8]| SigningKey::decode(&self.contents, Some(reading), runtime);
        let is_wrong = |key: &std::result::Result<_, sphincs::Error>| {
            key.as_ref().is_err_and(|error| error.kind() == ErrorKind::Passphrase)
        };
        let mut key = decode(&readings[0]);
        for reading in &readings[1..] {
            if is_wrong(&key) {
                key = decode(reading);
            }
        }
        let hint = match &readings[0][..] {
            _ if !is_wrong(&key) => "",
            [] => "; the one given is empty",
            given if given.trim_ascii().len() < given.len() => {
                "; the one given has spaces around it, which count"
            }
            _ => "",
        };
        key.about(self.path).map_err(|failure| failure.with_hint(hint))
    }
}

impl Key {
    pub fn public(&self) -> VerifyingKey {
        match self {
            Self::Public(key) => key.clone(),
            Self::Stateless(key) => key.verifying_key(),
            Self::Stateful(key) => key.verifying_key(),
        }
    }
}

/// `key`, unless it has another than the `expected` algorithm.
pub fn expecting(key: VerifyingKey, expected: Option<Algorithm>) -> Result<VerifyingKey> {
    match expected.filter(|&expected| expected != key.algorithm()) {
        Some(other) => {
            Err(Failure::new(format!("this is a key of {}, not of {other}", key.algorithm())))
        }
        None => Ok(key),
    }
}

/// The key of a public key file, or with an `algorithm` also of the scheme's own bytes.
pub fn public(contents: Zeroizing<Vec<u8>>, algorithm: Option<Algorithm>) -> Result<VerifyingKey> {
    match (VerifyingKey::from_pem(&contents), KeyKind::of(&contents), algorithm) {
        (Ok(key), ..) => expecting(key, algorithm),
        (Err(error), Ok(KeyKind::Public | KeyKind::Certificate), _) => Err(error.into()),
        (Err(_), Ok(_), _) => Err(Failure::new(
            "this is a secret key, and the public one is needed; `pubkey -k KEY` prints it",
        )),
        (Err(error), Err(_), _) if contents.windows(5).any(|window| window == b"-----") => {
            Err(error.into())
        }
        (Err(error), Err(_), algorithm) => {
            let starts_like_der = contents.starts_with(b"\x30") && !contents.is_ascii();
            let raw = input::binary(contents);
            let fits = |algorithm: Algorithm| algorithm.public_key_len() == raw.len();
            match algorithm {
                Some(algorithm) if fits(algorithm) || !starts_like_der => {
                    VerifyingKey::from_bytes(algorithm, &raw).map_err(Failure::from)
                }
                None if Algorithm::all().any(fits) => Err(Failure::from(error)
                    .with_hint("; for a raw public key, name its algorithm with -a")),
                _ => Err(error.into()),
            }
        }
    }
}
