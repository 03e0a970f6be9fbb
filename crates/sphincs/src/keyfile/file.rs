//! Files in any of the forms.

use zeroize::Zeroizing;

use super::document::{Document, Entry, KeyKind, Wanted};
use super::{own, pem, standard};
use crate::error::Error;
use crate::secret;

impl KeyKind {
    /// Tells from a file's label or outer structure, without checking the key inside. A file with
    /// both halves of a key counts as secret.
    pub fn of(file: &[u8]) -> Result<Self, Error> {
        match binary_kind(file) {
            Some((kind, _)) => Ok(kind),
            None => secret::wiping(|| pem::kind(file, Wanted::Secret)),
        }
    }

    /// Likewise for each key in a file, in order, even one that is commented out.
    pub fn all_of(file: &[u8]) -> Result<Vec<Self>, Error> {
        match binary_kind(file) {
            Some((kind, _)) => Ok(vec![kind]),
            None => secret::wiping(|| pem::kinds(file)),
        }
    }
}

/// What the binary form of a key holds, and whether it is in our own format.
pub(super) fn binary_kind(binary: &[u8]) -> Option<(KeyKind, bool)> {
    own::kind(binary).map(|kind| (kind, true)).or_else(|| Some((standard::kind(binary)?, false)))
}

impl Document {
    pub(crate) fn parse(file: &[u8], wanted: Wanted) -> Result<Self, Error> {
        match binary_kind(file) {
            Some((kind, own)) => Ok(Self { kind, own, binary: secret::copy(file)? }),
            None => pem::decode(file, wanted),
        }
    }

    /// Every entry of `file`, for a reader of public keys. The secret ones may be empty.
    pub(crate) fn parse_all(file: &[u8]) -> Result<Vec<Entry>, Error> {
        let Some((kind, _)) = binary_kind(file) else { return pem::decode_all(file) };
        let document = Self::parse(file, Wanted::Public);
        Ok(vec![Entry { kind: Some(kind), is_commented_out: false, document }])
    }

    /// `file`, with this in place of its one stateless secret key, which may have another length.
    pub(crate) fn in_place_of_secret(self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        let secrets = KeyKind::all_of(file)?.into_iter().filter(|kind| kind.is_secret());
        match Vec::from_iter(secrets)[..] {
            [KeyKind::Secret | KeyKind::Encrypted] if binary_kind(file).is_some() => {
                Ok(self.binary)
            }
            [KeyKind::Secret | KeyKind::Encrypted] => pem::splice(file, &self, Wanted::Secret),
            [_, _, ..] => Err(Error::malformed(
                "the file holds several secret keys; give each a file of its own",
            )),
            _ => Err(Error::malformed("the file holds no stateless secret key")),
        }
    }

    pub(crate) fn to_pem(&self) -> Zeroizing<String> {
        pem::encode(self)
    }

    /// `file`, from which an earlier state of this key was parsed, brought up to date. Its form
    /// stays, and so does all else that it holds.
    #[cfg(any(feature = "lms", feature = "xmss-mt"))]
    pub(crate) fn replacing(self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        if binary_kind(file).is_some() { Ok(self.binary) } else { pem::replace(file, &self) }
    }
}
