use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};

use crate::error::Error;

/// A signature: the scheme's own bytes and nothing else.
///
/// Any bytes make a `Signature`; verifying decides whether they are well formed. Clones share them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature(Arc<Vec<u8>>);

impl Signature {
    /// The bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn shared(&self) -> Arc<Vec<u8>> {
        self.0.clone()
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Signature {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<&[u8]> for Signature {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<Signature> for Vec<u8> {
    fn from(signature: Signature) -> Self {
        Arc::unwrap_or_clone(signature.0)
    }
}

impl signature::SignatureEncoding for Signature {
    type Repr = Vec<u8>;
}

/// Base64, on one line.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Base64::encode_string(&self.0))
    }
}

/// Base64 in the standard or the URL-safe alphabet, with or without padding, on any number of lines.
impl FromStr for Signature {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = String::from_iter(text.split_ascii_whitespace());
        let digits = text.trim_end_matches('=');
        let bytes =
            Base64Unpadded::decode_vec(digits).or_else(|_| Base64UrlUnpadded::decode_vec(digits));
        bytes.map(Self::from).map_err(|_| Error::invalid("the signature is not base64"))
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Signature({} bytes)", self.0.len())
    }
}
