//! LMS keys and signatures as other programs write them.
//!
//! Ours always have HSS's form, which starts with a count of levels even if there is only one. The
//! *bare* form lacks those four bytes. NIST's test vectors and some devices use it.

use super::signature::Signature;
use super::verifying_key::VerifyingKey;
use crate::algorithm::lms::Set;
use crate::algorithm::{Algorithm, Scheme};
use crate::error::Error;
use crate::runtime::Runtime;

/// `L` of RFC 8554, with which a key of one level starts.
const ONE_LEVEL: [u8; 4] = 1u32.to_be_bytes();

/// `Nspk`, with which its signatures start.
const NO_LOWER_KEYS: [u8; 4] = 0u32.to_be_bytes();

impl VerifyingKey {
    /// Takes the raw public key of HSS or LMS, which names its own set. An LMS key may be *bare*: without
    /// the bytes 0, 0, 0, 1 that HSS puts before it.
    pub fn from_lms_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = |key: &[u8]| {
            let algorithm = Algorithm(Scheme::Lms(Set::of_public_key(key)?));
            Ok(Self::new(algorithm, key.to_vec(), &Runtime::default()))
        };
        read(bytes).or_else(|error: Error| read(&[&ONE_LEVEL, bytes].concat()).map_err(|_| error))
    }
}

impl Signature {
    /// Takes a *bare* signature of the LMS set `algorithm`: one without the four zeros that HSS puts
    /// before it. The result has HSS's form, which a [`VerifyingKey`] takes. To get the bare form back, drop its
    /// first four bytes.
    pub fn from_bare_lms(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        if !is_bare_signature(algorithm, bytes.len()) {
            return Err(Error::invalid(format!("this is no bare LMS signature of {algorithm}")));
        }
        Ok([&NO_LOWER_KEYS, bytes].concat().into())
    }
}

/// Whether `algorithm` is LMS with one level, and its bare signatures have `len` bytes.
pub(super) fn is_bare_signature(algorithm: Algorithm, len: usize) -> bool {
    matches!(algorithm.0, Scheme::Lms(set) if set.levels() == 1)
        && algorithm.signature_len().contains(&(NO_LOWER_KEYS.len() + len))
}
