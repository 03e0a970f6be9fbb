//! The fields of an X.509 certificate (RFC 5280, section 4.1) that say whose key it has, and who
//! issued it. Nothing in it is checked.

use pkcs8::der::asn1::{AnyRef, BitStringRef};
use pkcs8::der::{self, Decode, Reader, Tag, Tagged};

use crate::error::Error;

pub(super) const DAMAGED: &str = "the certificate is damaged: it is not an X.509 structure in DER";

/// Each field is DER, but for the signature.
pub(crate) struct Certificate<'a> {
    /// What the issuer signed: the TBSCertificate.
    pub(crate) signed: &'a [u8],
    pub(crate) signature: &'a [u8],
    pub(crate) issuer: &'a [u8],
    pub(crate) subject: &'a [u8],
    /// The SubjectPublicKeyInfo.
    pub(crate) key: &'a [u8],
}

/// The next of `fields`, which must be a sequence.
fn sequence<'a>(fields: &mut impl Reader<'a>) -> der::Result<&'a [u8]> {
    Tag::peek(fields)?.assert_eq(Tag::Sequence)?;
    fields.tlv_bytes()
}

impl<'a> Certificate<'a> {
    pub(crate) fn parse(der: &'a [u8]) -> Result<Self, Error> {
        Self::read(der).map_err(|_| Error::malformed(DAMAGED))
    }

    fn read(der: &'a [u8]) -> der::Result<Self> {
        let (signed, signature) = AnyRef::from_der(der)?.sequence(|fields| {
            let signed = sequence(fields)?;
            let _algorithm = sequence(fields)?;
            der::Result::Ok((signed, BitStringRef::decode(fields)?.raw_bytes()))
        })?;
        AnyRef::from_der(signed)?.sequence(|fields| {
            if Tag::peek(fields)?.is_context_specific() {
                let _version = fields.tlv_bytes()?;
            }
            let serial_number = AnyRef::decode(fields)?;
            serial_number.tag().assert_eq(Tag::Integer)?;
            let _algorithm = sequence(fields)?;
            let issuer = sequence(fields)?;
            let _validity = sequence(fields)?;
            let subject = sequence(fields)?;
            let key = sequence(fields)?;
            let _unique_identifiers_and_extensions = fields.read_slice(fields.remaining_len())?;
            Ok(Self { signed, signature, issuer, subject, key })
        })
    }
}
