//! Loads the key files that commands are given.

use std::fs;
use std::ops::Range;
use std::path::Path;

use sphincs::{
    Algorithm, ErrorKind, FileStore, Index, KeyKind, Runtime, SigningKey, StatefulKey, Store,
    VerifyingKey, Zeroizing,
};

use crate::failure::{About, Failure, Result};
use crate::passphrase::Passphrase;
use crate::{input, record, streams};

pub struct KeyFile<'a> {
    path: &'a Path,
    pub contents: Zeroizing<Vec<u8>>,
    pub kind: KeyKind,
}

pub enum Key {
    Public(VerifyingKey),
    Stateless(SigningKey),
    Stateful(Box<FileKey>),
}

pub type FileKey = StatefulKey<FileStore>;

type Opened<K = Key> = std::result::Result<K, sphincs::Error>;

impl<'a> KeyFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        Self::new(path, input::read(path, "a key")?)
    }

    /// The file at `path`, from which `contents` were read.
    pub fn new(path: &'a Path, mut contents: Zeroizing<Vec<u8>>) -> Result<Self> {
        let mut kind = KeyKind::of(&contents).about(path)?;
        if kind == KeyKind::EncryptedStateful && !streams::is_standard(path) && path.is_file() {
            // After a crash, its journal may hold the key without a passphrase.
            contents = record::store(path).load().about(path)?;
            kind = KeyKind::of(&contents).about(path)?;
        }
        Ok(Self { path, kind, contents })
    }

    /// Whether this is an encrypted key with nothing wrong that shows without its passphrase.
    pub fn needs_passphrase(&self) -> bool {
        let refusal = match self.kind {
            KeyKind::Encrypted => SigningKey::from_pem(&self.contents).err(),
            kind if kind.is_stateful() => self.stateful(None, &Runtime::default()).err(),
            _ => None,
        };
        refusal.is_some_and(|error| error.kind() == ErrorKind::Passphrase)
    }

    /// Its store reads a stateful key, and reads it again for each signature.
    fn stateful(&self, passphrase: Option<&[u8]>, runtime: &Runtime) -> Opened<FileKey> {
        let store = record::store(self.path);
        match passphrase {
            Some(passphrase) => StatefulKey::open_encrypted(store, passphrase, runtime),
            None => StatefulKey::open(store, runtime),
        }
    }

    fn decode(&self, passphrase: Option<&[u8]>, runtime: &Runtime) -> Opened {
        match self.kind {
            KeyKind::Public | KeyKind::Certificate => {
                VerifyingKey::from_pem(&self.contents).map(Key::Public)
            }
            kind if kind.is_stateful() => {
                self.stateful(passphrase, runtime).map(|key| Key::Stateful(key.into()))
            }
            _ => SigningKey::decode(&self.contents, passphrase, runtime)
                .map(|key| Key::Stateless(key.with_record(record::get()))),
        }
    }

    pub fn open(&self, passphrase: &Passphrase, runtime: &Runtime) -> Result<Key> {
        self.open_with(passphrase, |passphrase| self.decode(passphrase, runtime))
    }

    /// Opens a stateful key, for a command that takes no other. `verb` says what that does to it.
    pub fn open_stateful(
        &self,
        verb: &str,
        passphrase: &Passphrase,
        runtime: &Runtime,
    ) -> Result<FileKey> {
        self.check_stateful(verb)?;
        self.open_with(passphrase, |passphrase| self.stateful(passphrase, runtime))
    }

    /// Opens a stateful key, and makes this file its only one. Also returns the indices that it had.
    pub fn adopt(
        &self,
        skip: u64,
        passphrase: &Passphrase,
        runtime: &Runtime,
    ) -> Result<(FileKey, Range<Index>)> {
        self.check_stateful("adopted")?;
        self.open_with(passphrase, |passphrase| {
            let before = self.stateful(passphrase, runtime)?.indices();
            let store = record::store(self.path);
            let key = match passphrase {
                Some(passphrase) => StatefulKey::adopt_encrypted(store, passphrase, skip, runtime),
                None => StatefulKey::adopt(store, skip, runtime),
            };
            Ok((key?, before))
        })
    }

    fn check_stateful(&self, verb: &str) -> Result {
        if self.kind.is_stateful() {
            return Ok(());
        }
        let text =
            format!("only a stateful secret key can be {verb}, and this {} is not one", self.kind);
        Err(Failure::new(text)).about(self.path)
    }

    /// The key that `decode` gives, with the passphrase if it needs one.
    fn open_with<K>(
        &self,
        passphrase: &Passphrase,
        decode: impl Fn(Option<&[u8]>) -> Opened<K>,
    ) -> Result<K> {
        if self.kind.is_stateful()
            && (streams::is_standard(self.path)
                || !fs::metadata(self.path).about(self.path)?.is_file())
        {
            return Err(Failure::new(
                "a stateful key must be a file, where its state can be stored, and cannot come from a pipe",
            ))
            .about(self.path);
        }
        // Nobody is asked for a passphrase until the file is known to be worth one.
        match decode(None) {
            Err(error) if error.kind() == ErrorKind::Passphrase => {
                self.unlock(passphrase, |reading| decode(Some(reading)))
            }
            key => key.about(self.path),
        }
    }

    fn unlock<K>(&self, passphrase: &Passphrase, decode: impl Fn(&[u8]) -> Opened<K>) -> Result<K> {
        let readings = passphrase.readings();
        let readings = if passphrase.is_given() { readings } else { readings.about(self.path) }?;
        let is_wrong = |key: &Opened<K>| {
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
    /// For a secret key of HSS it says more than that of the public one.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Stateful(key) => key.algorithm(),
            _ => self.public().algorithm(),
        }
    }

    /// How many more signatures it may make, if they are counted.
    pub fn remaining(&self) -> Option<u64> {
        match self {
            Self::Public(_) => None,
            Self::Stateless(key) => key.remaining(),
            Self::Stateful(key) => Some(key.remaining()),
        }
    }

    pub fn public(&self) -> VerifyingKey {
        match self {
            Self::Public(key) => key.clone(),
            Self::Stateless(key) => key.verifying_key(),
            Self::Stateful(key) => key.verifying_key(),
        }
    }
}

pub fn not_of(found: Algorithm, expected: Algorithm) -> Failure {
    Failure::new(format!("this is a key of {found}, not of {expected}"))
}

/// `key`, unless it has another than the `expected` algorithm. A public key of HSS fits many names,
/// and then takes only the signatures of that one.
pub fn expecting(key: VerifyingKey, expected: Option<Algorithm>) -> Result<VerifyingKey> {
    let Some(expected) = expected else { return Ok(key) };
    let pinned = VerifyingKey::from_bytes(expected, key.as_bytes()).ok();
    pinned.filter(|pinned| *pinned == key).ok_or_else(|| not_of(key.algorithm(), expected))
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
