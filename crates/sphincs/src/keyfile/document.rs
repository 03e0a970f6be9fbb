use std::fmt;

use zeroize::Zeroizing;

use crate::error::Error;

/// What a key file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyKind {
    /// A [`VerifyingKey`](crate::VerifyingKey).
    Public,
    /// A [`SigningKey`](crate::SigningKey).
    Secret,
    /// A [`SigningKey`](crate::SigningKey) under a passphrase.
    Encrypted,
    /// A stateful secret key, with its state.
    Stateful,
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

/// The contents of a key file.
pub(crate) struct Document {
    pub(crate) kind: KeyKind,
    /// Whether the key, once decrypted, is in our own format.
    pub(crate) own: bool,
    pub(crate) binary: Zeroizing<Vec<u8>>,
}

impl Document {
    /// The error for a file of this kind where `needed` is.
    pub(crate) fn instead_of(&self, needed: &str) -> Error {
        let article = if self.kind == KeyKind::Encrypted { "an" } else { "a" };
        Error::malformed(format!("this is {article} {}, and {needed} is needed", self.kind))
    }
}
