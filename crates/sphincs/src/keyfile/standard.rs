//! Keys as PKCS#8 and SubjectPublicKeyInfo.

use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

use super::certificate::Certificate;
use super::document::{Document, KeyKind};
use super::{identifier, pbes2};
use crate::algorithm::Algorithm;
use crate::error::{Error, ErrorKind};

/// What `der` is, if it is one of the standard structures.
pub(super) fn kind(der: &[u8]) -> Option<KeyKind> {
    (SubjectPublicKeyInfoRef::from_der(der).ok().map(|_| KeyKind::Public))
        .or(PrivateKeyInfoRef::from_der(der).ok().map(|_| KeyKind::Secret))
        .or(pbes2::envelope(der).ok().map(|_| KeyKind::Encrypted))
        .or_else(|| Certificate::parse(der).ok().map(|_| KeyKind::Certificate))
}

fn document(kind: KeyKind, info: &impl Encode) -> Option<Document> {
    Some(Document { kind, own: false, binary: info.to_der().ok()?.into() })
}

/// A public key's document, if `algorithm` has an identifier.
pub(crate) fn public(algorithm: Algorithm, key: &[u8]) -> Option<Document> {
    let algorithm = identifier::of(algorithm)?;
    let subject_public_key = BitStringRef::from_bytes(key).ok()?;
    document(KeyKind::Public, &SubjectPublicKeyInfoRef { algorithm, subject_public_key })
}

/// A secret key's document, if `algorithm` has an identifier.
pub(crate) fn secret(algorithm: Algorithm, key: &[u8]) -> Option<Document> {
    let info = PrivateKeyInfoRef::new(identifier::of(algorithm)?, OctetStringRef::new(key).ok()?);
    document(KeyKind::Secret, &info)
}

/// It may be damaged, or sound and under the wrong label.
fn not_public() -> Error {
    Error::malformed("this is labelled a public key, but is not a SubjectPublicKeyInfo structure")
}

pub(crate) fn parse_public(der: &[u8]) -> Result<SubjectPublicKeyInfoRef<'_>, Error> {
    SubjectPublicKeyInfoRef::from_der(der).map_err(|_| not_public())
}

/// The algorithm and the bytes of a public key.
pub(crate) fn read_public<'a>(
    info: &SubjectPublicKeyInfoRef<'a>,
) -> Result<(Algorithm, &'a [u8]), Error> {
    let key = info.subject_public_key.as_bytes().ok_or_else(not_public)?;
    Ok((identifier::of_public(&info.algorithm, key)?, key))
}

/// What a secret key's document holds.
pub(crate) struct SecretInfo<'a> {
    pub(crate) algorithm: Algorithm,
    pub(crate) key: &'a [u8],
    /// Any public key that is stored with it. It is empty unless it is whole bytes.
    pub(crate) public: Option<&'a [u8]>,
}

pub(crate) fn read_secret(der: &[u8]) -> Result<SecretInfo<'_>, Error> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(|_| {
        let text = "this is labelled a secret key, but is not an unencrypted PKCS#8 structure";
        Error::new(ErrorKind::DamagedKey, text)
    })?;
    let key = info.private_key.as_bytes();
    Ok(SecretInfo {
        algorithm: identifier::of_secret(&info.algorithm, key)?,
        key,
        public: info.public_key.map(|public| public.as_bytes().unwrap_or_default()),
    })
}
