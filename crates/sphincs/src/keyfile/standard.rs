//! SLH-DSA keys as PKCS#8 and SubjectPublicKeyInfo (RFC 9909).

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{self, Decode, Encode, Header, Reader, Tag};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use sphincs_core::slh_dsa::Revision;

use super::document::{Document, KeyKind};
use super::pbes2;
use crate::algorithm::Algorithm;
use crate::algorithm::slh_dsa::SlhSet;
use crate::error::Error;

/// NIST's signature algorithms. SLH-DSA's are 20 to 31 under it, and its pre-hash ones 35 to 46.
const SIGNATURE_ALGORITHMS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3");

fn identifiers(first: u32) -> impl Iterator<Item = (ObjectIdentifier, SlhSet)> {
    (first..)
        .filter_map(|arc| SIGNATURE_ALGORITHMS.push_arc(arc).ok())
        .zip(SlhSet::named(Revision::Fips205))
}

fn identifier(algorithm: Algorithm) -> Option<AlgorithmIdentifierRef<'static>> {
    let (oid, _) = identifiers(20).find(|&(_, set)| Some(set) == algorithm.slh_set())?;
    Some(AlgorithmIdentifierRef { oid, parameters: None })
}

fn algorithm(identifier: &AlgorithmIdentifierRef) -> Result<Algorithm, Error> {
    let find = |first| identifiers(first).find(|row| row.0 == identifier.oid).map(|row| row.1);
    match (find(20), find(35)) {
        (Some(_), _) if identifier.parameters.is_some() => {
            Err(Error::malformed("an SLH-DSA key must have no algorithm parameters"))
        }
        (Some(set), _) => Algorithm::of_set(set),
        (_, Some(_)) => Err(Error::malformed(
            "this SLH-DSA key is marked for pre-hash signing only, which is not supported",
        )),
        _ => Err(Error::malformed(format!(
            "this is not an SLH-DSA key: its algorithm is {}",
            identifier.oid
        ))),
    }
}

/// What `der` is, if it is one of the standard structures.
pub(super) fn kind(der: &[u8]) -> Option<KeyKind> {
    (SubjectPublicKeyInfoRef::from_der(der).ok().map(|_| KeyKind::Public))
        .or(PrivateKeyInfoRef::from_der(der).ok().map(|_| KeyKind::Secret))
        .or(pbes2::envelope(der).ok().map(|_| KeyKind::Encrypted))
}

/// What is wrong with `file`, which has no [`kind`], if it looks like DER at all.
pub(super) fn why_not_a_key(file: &[u8]) -> Option<String> {
    let (header, body) = Header::from_der_partial(file).ok()?;
    let (first_field, _) = Header::from_der_partial(body).ok()?;
    if header.tag() != Tag::Sequence || !matches!(first_field.tag(), Tag::Sequence | Tag::Integer) {
        return None;
    }
    let Ok((sequence, rest)) = AnyRef::from_der_partial(file) else {
        return Some("this starts like DER, but is cut short".into());
    };
    if let Some(kind) = kind(&file[..file.len() - rest.len()]) {
        let count = rest.len();
        let bytes = if count == 1 { "byte" } else { "bytes" };
        return Some(format!("this {kind} in DER has {count} extra {bytes} after its end"));
    }
    let fields = sequence.sequence(|fields| {
        while !fields.is_finished() {
            fields.tlv_bytes()?;
        }
        der::Result::Ok(())
    });
    fields.ok().map(|()| {
        "this is DER of another kind, such as a certificate: it is neither PKCS#8 nor \
         SubjectPublicKeyInfo"
            .into()
    })
}

fn document(kind: KeyKind, info: &impl Encode) -> Option<Document> {
    Some(Document { kind, own: false, binary: info.to_der().ok()?.into() })
}

/// A public key's document, if `algorithm` has an identifier.
pub(crate) fn public(algorithm: Algorithm, key: &[u8]) -> Option<Document> {
    let algorithm = identifier(algorithm)?;
    let subject_public_key = BitStringRef::from_bytes(key).ok()?;
    document(KeyKind::Public, &SubjectPublicKeyInfoRef { algorithm, subject_public_key })
}

/// A secret key's document, if `algorithm` has an identifier.
pub(crate) fn secret(algorithm: Algorithm, key: &[u8]) -> Option<Document> {
    let info = PrivateKeyInfoRef::new(identifier(algorithm)?, OctetStringRef::new(key).ok()?);
    document(KeyKind::Secret, &info)
}

/// The algorithm and the bytes of a public key.
pub(crate) fn read_public(der: &[u8]) -> Result<(Algorithm, &[u8]), Error> {
    let malformed = || {
        Error::malformed("the public key is damaged: it is not a SubjectPublicKeyInfo structure")
    };
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(|_| malformed())?;
    Ok((algorithm(&info.algorithm)?, info.subject_public_key.as_bytes().ok_or_else(malformed)?))
}

/// What a secret key's document holds.
pub(crate) struct SecretInfo<'a> {
    pub(crate) algorithm: Algorithm,
    pub(crate) key: &'a [u8],
    /// Any public key that is stored with it. It is empty unless it is whole bytes.
    pub(crate) public: Option<&'a [u8]>,
}

pub(crate) fn read_secret(der: &[u8]) -> Result<SecretInfo<'_>, Error> {
    let info = PrivateKeyInfoRef::from_der(der)
        .map_err(|_| Error::damaged("it is not a PKCS#8 structure"))?;
    Ok(SecretInfo {
        algorithm: algorithm(&info.algorithm)?,
        key: info.private_key.as_bytes(),
        public: info.public_key.map(|public| public.as_bytes().unwrap_or_default()),
    })
}
