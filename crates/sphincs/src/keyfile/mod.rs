//! Key files: standard ones for SLH-DSA and our own for the rest, as PEM or binary.

mod encryption;
pub(crate) mod own;
mod pbes2;
mod pem;
mod standard;
mod text;

use std::fmt;

use zeroize::Zeroizing;

pub(crate) use self::encryption::encrypt;
use crate::{Error, ErrorKind, Runtime, SigningKey, VerifyingKey, secret};

/// What a key file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyKind {
    /// A [`VerifyingKey`].
    Public,
    /// A [`SigningKey`].
    Secret,
    /// A [`SigningKey`] under a passphrase.
    Encrypted,
    /// A stateful secret key, with its state.
    Stateful,
}

impl KeyKind {
    /// Tells from a file's label or outer structure, without checking the key inside. A file with
    /// both halves of a key counts as secret.
    pub fn of(file: &[u8]) -> Result<Self, Error> {
        match binary_kind(file) {
            Some((kind, _)) => Ok(kind),
            None => secret::wiping(|| pem::kind(file, |kind| kind != Self::Public)),
        }
    }
}

impl fmt::Display for KeyKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Public => "public key",
            Self::Secret => "secret key",
            Self::Encrypted => "encrypted secret key",
            Self::Stateful => "stateful secret key",
        })
    }
}

/// What the binary form of a key holds, and whether it is in our own format.
fn binary_kind(binary: &[u8]) -> Option<(KeyKind, bool)> {
    own::kind(binary).map(|kind| (kind, true)).or_else(|| Some((standard::kind(binary)?, false)))
}

/// The contents of a key file.
pub(crate) struct Document {
    pub(crate) kind: KeyKind,
    /// Whether the key, once decrypted, is in our own format.
    own: bool,
    pub(crate) binary: Zeroizing<Vec<u8>>,
}

impl Document {
    /// Of several keys in one file, takes the first that is `wanted`, or else the first.
    pub(crate) fn parse(file: &[u8], wanted: impl Fn(KeyKind) -> bool) -> Result<Self, Error> {
        match binary_kind(file) {
            Some((kind, own)) => Ok(Self { kind, own, binary: secret::copy(file)? }),
            None => pem::decode(file, wanted),
        }
    }

    pub(crate) fn to_pem(&self) -> Zeroizing<String> {
        pem::encode(self)
    }

    /// `file`, from which an earlier state of this key was parsed, brought up to date. Its form
    /// stays, and so does all else that it holds.
    #[cfg(feature = "xmss-mt")]
    pub(crate) fn replacing(self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        if binary_kind(file).is_some() { Ok(self.binary) } else { pem::replace(file, &self) }
    }

    /// The error for a file of this kind where `needed` is.
    pub(crate) fn instead_of(&self, needed: &str) -> Error {
        let article = if self.kind == KeyKind::Encrypted { "an" } else { "a" };
        Error::malformed(format!("this is {article} {}, and {needed} is needed", self.kind))
    }
}

pub(crate) fn public(key: &VerifyingKey) -> Document {
    standard::public(key).unwrap_or_else(|| own::public(key))
}

pub(crate) fn secret(key: &SigningKey) -> Document {
    standard::secret(key).unwrap_or_else(|| own::secret(key))
}

pub(crate) fn read_public(file: &[u8]) -> Result<VerifyingKey, Error> {
    match secret::wiping(|| Document::parse(file, |kind| kind == KeyKind::Public))? {
        Document { kind: KeyKind::Public, own: true, binary } => own::read_public(&binary),
        Document { kind: KeyKind::Public, own: false, binary } => standard::read_public(&binary),
        other => Err(other.instead_of("the public one")),
    }
}

pub(crate) fn read_secret(
    file: &[u8],
    passphrase: Option<&[u8]>,
    runtime: &Runtime,
) -> Result<SigningKey, Error> {
    let mut document = Document::parse(file, |kind| kind != KeyKind::Public)?;
    if document.kind == KeyKind::Encrypted {
        document = encryption::decrypt(&document, passphrase)?;
    }
    match document {
        Document { kind: KeyKind::Secret, own: true, binary } => own::read_secret(&binary, runtime),
        Document { kind: KeyKind::Secret, own: false, binary } => {
            standard::read_secret(&binary, runtime)
        }
        Document { kind: KeyKind::Stateful, .. } => Err(Error::new(
            ErrorKind::MalformedKey,
            "this is a stateful secret key, which signs only through a store for its state",
        )),
        other => Err(other.instead_of("the secret one")),
    }
}
