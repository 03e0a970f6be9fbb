//! The key of an X.509 certificate. Nothing else in it is checked.

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Encode, Tag};
use rustls_pki_types::CertificateDer;

use crate::error::Error;

/// The parser reads lengths of up to two bytes.
const MAX_LEN: usize = 64 << 10;

/// The SubjectPublicKeyInfo in `der`, if that is a certificate.
pub(super) fn find_key(der: &[u8]) -> Option<Vec<u8>> {
    let certificate = CertificateDer::from(der);
    let fields = webpki::anchor_from_trusted_cert(&certificate).ok()?.subject_public_key_info;
    AnyRef::new(Tag::Sequence, &fields).and_then(|info| info.to_der()).ok()
}

/// [`find_key`], in what claims to be a certificate.
pub(crate) fn key(der: &[u8]) -> Result<Vec<u8>, Error> {
    find_key(der).ok_or_else(|| Error::malformed(why_unread(der)))
}

pub(super) fn why_unread(der: &[u8]) -> String {
    let cause = match der.len() > MAX_LEN {
        true => "is over 64 KiB",
        false => "is damaged, or has the unique identifiers that RFC 5280 forbids",
    };
    format!(
        "the certificate {cause}; try the key that `openssl x509 -in FILE -pubkey -noout` prints"
    )
}
