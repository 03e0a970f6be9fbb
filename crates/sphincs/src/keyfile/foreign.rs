//! Says what a file is that holds no key that we read, and what to do with it.

use pkcs8::ObjectIdentifier;
use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{self, Decode, Header, Reader, Tag, Tagged};

#[cfg(feature = "lms")]
use super::old_key::{self, Program};
use super::{certificate, standard};
use crate::error::Error;

const REQUEST: &str = "this is a certificate request (PKCS#10); give the certificate that was issued \
                       for it, or the key that `openssl req -in FILE -pubkey -noout` prints";
const PKCS_12: &str = "this is a PKCS#12 file (.p12, .pfx); unpack it with `openssl pkcs12 -in FILE \
                       -out KEY.pem`, which takes -nokeys for the certificates alone";
const CMS: &str = "this is PKCS#7 or CMS (.p7b, .p7s); `openssl pkcs7 -in FILE -print_certs` prints \
                   its certificates, with -inform DER if it is binary";
const TRUSTED: &str = "this certificate has OpenSSL's trust settings, which are not read; `openssl \
                       x509 -in FILE` prints it without them";

/// The content types with which the two containers start.
const CONTAINERS: [(ObjectIdentifier, &str); 2] = [
    (ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.1"), PKCS_12),
    (ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.2"), CMS),
];

/// For a PEM `label`, without its spaces.
pub(super) fn of_label(label: &str) -> Error {
    Error::malformed(match label {
        "CERTIFICATEREQUEST" | "NEWCERTIFICATEREQUEST" => REQUEST.into(),
        "PKCS12" => PKCS_12.into(),
        "PKCS7" | "CMS" => CMS.into(),
        "TRUSTEDCERTIFICATE" => TRUSTED.into(),
        _ => format!("this is PEM labelled {label:?}, not a hash-based key"),
    })
}

/// For a `file` that has no PEM block and no [`standard::kind`].
pub(super) fn of_binary(file: &[u8]) -> Error {
    #[cfg(feature = "lms")]
    if let Some(text) = of_old_key(file) {
        return Error::malformed(text);
    }
    Error::malformed(match container(file) {
        Some(container) => container.into(),
        None if file.is_empty() => "the key file is empty".into(),
        None => of_der(file).unwrap_or("this is not a key file: it is neither PEM nor DER".into()),
    })
}

#[cfg(feature = "lms")]
fn of_old_key(file: &[u8]) -> Option<String> {
    const RETIRED: &str = "this was another program's secret key, until `sphincs import` retired \
                           it; use the key that the import made";
    if old_key::ticket(file).is_some() {
        return Some(RETIRED.into());
    }
    let program = Program::of(file)?;
    Some(format!(
        "this is a secret key of {program}; to go on with it here, stop {program} and run `sphincs \
         import --from {program} OLD.prv -p OLD.pub -o KEY`"
    ))
}

fn of_der(file: &[u8]) -> Option<String> {
    let (header, body) = Header::from_der_partial(file).ok()?;
    let (first_field, _) = Header::from_der_partial(body).ok()?;
    if header.tag() != Tag::Sequence || !matches!(first_field.tag(), Tag::Sequence | Tag::Integer) {
        return None;
    }
    let Ok((sequence, rest)) = AnyRef::from_der_partial(file) else {
        return Some("this starts like DER, but is cut short".into());
    };
    if let Some(kind) = standard::kind(&file[..file.len() - rest.len()]) {
        let count = rest.len();
        let bytes = if count == 1 { "byte" } else { "bytes" };
        return Some(format!("this {kind} in DER has {count} extra {bytes} after its end"));
    }
    let outer = first_fields(sequence).ok()?;
    let inner = outer.first().and_then(|first| first_fields(*first).ok()).unwrap_or_default();
    Some(match Vec::from_iter(inner.iter().map(Tagged::tag))[..] {
        [Tag::Integer, Tag::Sequence, Tag::Sequence, Tag::ContextSpecific { .. }] => REQUEST.into(),
        [Tag::ContextSpecific { .. }, Tag::Integer, ..] => certificate::DAMAGED.into(),
        _ => "this is DER of another kind: it is not PKCS#8, SubjectPublicKeyInfo or a certificate"
            .into(),
    })
}

/// These are often BER, which `der` does not read, so their type is looked for as a magic number.
fn container(file: &[u8]) -> Option<&'static str> {
    let start = file.first_chunk::<32>().filter(|start| start[0] == 0x30)?;
    let has = |oid: &[u8]| start.windows(oid.len()).any(|window| window == oid);
    CONTAINERS.iter().find(|row| has(row.0.as_bytes())).map(|row| row.1)
}

/// Enough of the fields of `sequence` to tell what it is.
fn first_fields(sequence: AnyRef) -> der::Result<Vec<AnyRef>> {
    sequence.sequence(|reader| {
        let mut fields = Vec::new();
        while !reader.is_finished() {
            let field: AnyRef = reader.decode()?;
            fields.extend((fields.len() < 5).then_some(field));
        }
        Ok(fields)
    })
}
