//! Files in any of the forms.

use zeroize::Zeroizing;

use super::document::{Document, KeyKind};
use super::{own, pem, standard};
use crate::error::Error;
use crate::secret;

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

/// What the binary form of a key holds, and whether it is in our own format.
pub(super) fn binary_kind(binary: &[u8]) -> Option<(KeyKind, bool)> {
    own::kind(binary).map(|kind| (kind, true)).or_else(|| Some((standard::kind(binary)?, false)))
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
}
