//! SLH-DSA keys as PKCS#8 and SubjectPublicKeyInfo (RFC 9909).

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{self, Decode, Encode, Header, Reader, Tag};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use sphincs_core::schemes::slh_dsa::Revision;

use super::{Document, KeyKind, pbes2};
use crate::algorithm::{PlusSet, Scheme};
use crate::{Algorithm, Error, Runtime, SigningKey, VerifyingKey};

/// NIST's signature algorithms. SLH-DSA's are 20 to 31 under it, and its pre-hash ones 35 to 46.
const SIGNATURE_ALGORITHMS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3");

fn identifiers(first: u32) -> impl Iterator<Item = (ObjectIdentifier, PlusSet)> {
    (first..)
        .filter_map(|arc| SIGNATURE_ALGORITHMS.push_arc(arc).ok())
        .zip(PlusSet::named(Revision::Fips205))
}

fn identifier(algorithm: Algorithm) -> Option<AlgorithmIdentifierRef<'static>> {
    let (oid, _) = identifiers(20).find(|&(_, set)| Scheme::Plus(set) == algorithm.0)?;
    Some(AlgorithmIdentifierRef { oid, parameters: None })
}

fn algorithm(identifier: &AlgorithmIdentifierRef) -> Result<Algorithm, Error> {
    let find = |first| identifiers(first).find(|row| row.0 == identifier.oid).map(|row| row.1);
    match (find(20), find(35)) {
        (Some(_), _) if identifier.parameters.is_some() => {
            Err(Error::malformed("an SLH-DSA key must have no algorithm parameters"))
        }
        (Some(set), _) => set.usable(),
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

pub(super) fn public(key: &VerifyingKey) -> Option<Document> {
    let subject_public_key = BitStringRef::from_bytes(key.as_bytes()).ok()?;
    document(
        KeyKind::Public,
        &SubjectPublicKeyInfoRef { algorithm: identifier(key.algorithm())?, subject_public_key },
    )
}

pub(super) fn secret(key: &SigningKey) -> Option<Document> {
    let (algorithm, bytes) = (identifier(key.algorithm())?, key.to_bytes());
    document(KeyKind::Secret, &PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&bytes).ok()?))
}

pub(super) fn read_public(der: &[u8]) -> Result<VerifyingKey, Error> {
    let malformed = || {
        Error::malformed("the public key is damaged: it is not a SubjectPublicKeyInfo structure")
    };
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(|_| malformed())?;
    VerifyingKey::from_bytes(
        algorithm(&info.algorithm)?,
        info.subject_public_key.as_bytes().ok_or_else(malformed)?,
    )
}

pub(super) fn read_secret(der: &[u8], runtime: &Runtime) -> Result<SigningKey, Error> {
    let info = PrivateKeyInfoRef::from_der(der)
        .map_err(|_| Error::damaged("it is not a PKCS#8 structure"))?;
    let key =
        SigningKey::from_bytes(algorithm(&info.algorithm)?, info.private_key.as_bytes(), runtime)?;
    if info
        .public_key
        .is_some_and(|public| public.as_bytes() != Some(key.verifying_key().as_bytes()))
    {
        return Err(Error::damaged("the public key stored with it is another key's"));
    }
    Ok(key)
}
