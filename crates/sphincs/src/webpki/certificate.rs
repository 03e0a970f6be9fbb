//! A certificate of a file, and how a message names it.

use std::fmt;

use rustls_pki_types::CertificateDer;
use x509_cert::TbsCertificate;
use x509_cert::der::oid::db::DB;
use x509_cert::der::oid::{AssociatedOid, ObjectIdentifier};
use x509_cert::der::{Decode, DecodeOwned};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{AuthorityKeyIdentifier, SubjectKeyIdentifier};
use x509_cert::name::Name;

use crate::error::{Error, ErrorKind};
use crate::keyfile::{self, Document, Entry, KeyKind};
use crate::keys::{Options, VerifyingKey};
use crate::secret;

/// The most bytes in a certificate that `rustls-webpki` can read.
const MAX_LEN: usize = 0xffff;

#[derive(Clone, Debug)]
pub(super) struct Certificate {
    pub(super) der: CertificateDer<'static>,
    pub(super) fields: TbsCertificate,
    /// Among the blocks of its file, from one.
    position: usize,
    /// What its file is: "the chain" or "the roots".
    source: &'static str,
}

impl Certificate {
    /// Every block of `file` that is not commented out. There are from one to `most`.
    pub(super) fn all(file: &[u8], source: &'static str, most: usize) -> Result<Vec<Self>, Error> {
        let entries = (1..).zip(secret::wiping(|| Document::parse_all(file))?);
        let entries = Vec::from_iter(entries.filter(|(_, entry)| !entry.is_commented_out));
        if entries.len() > most {
            let count = entries.len();
            return Err(Error::malformed(format!(
                "{source} has {count} certificates, and at most {most} are allowed"
            )));
        }
        let read = |(position, entry)| {
            Self::read(entry, position, source)
                .map_err(|error| Error::malformed(format!("entry {position} of {source}: {error}")))
        };
        entries.into_iter().map(read).collect()
    }

    fn read(entry: Entry, position: usize, source: &'static str) -> Result<Self, Error> {
        let document = entry.document?;
        if document.kind != KeyKind::Certificate {
            return Err(document.instead_of("a certificate"));
        }
        if document.binary.len() > MAX_LEN {
            return Err(Error::malformed("a certificate must be shorter than 64 KiB"));
        }
        let signed = keyfile::certificate::Certificate::parse(&document.binary)?.signed;
        let fields = TbsCertificate::from_der(signed)
            .map_err(|error| Error::malformed(format!("the certificate is damaged: {error}")))?;
        Ok(Self { der: document.binary.to_vec().into(), fields, position, source })
    }

    pub(super) fn key(&self) -> Result<VerifyingKey, Error> {
        VerifyingKey::read_standard(keyfile::certificate::Certificate::parse(&self.der)?.key)
    }

    /// Its extension of this type, if it has one, or else why that cannot be read.
    pub(super) fn extension<T: DecodeOwned + AssociatedOid>(&self) -> Result<Option<T>, String> {
        match self.fields.get_extension() {
            Ok(found) => Ok(found.map(|(_is_critical, extension)| extension)),
            Err(_) => Err(format!("its extension {} is damaged or repeated", oid_name(T::OID))),
        }
    }

    /// Whether its authority key identifier, if it has one, describes `issuer`.
    pub(super) fn points_to(&self, issuer: &Self) -> bool {
        let Ok(Some(wanted)) = self.extension::<AuthorityKeyIdentifier>() else { return true };
        let key = issuer.extension::<SubjectKeyIdentifier>().ok().flatten();
        let is_other = |name: &GeneralName| match name {
            GeneralName::DirectoryName(name) => name != issuer.fields.issuer(),
            _ => false,
        };
        let serial = wanted.authority_cert_serial_number;
        wanted.key_identifier.zip(key).is_none_or(|(wanted, key)| wanted == key.0)
            && serial.is_none_or(|serial| serial == *issuer.fields.serial_number())
            && !wanted.authority_cert_issuer.iter().flatten().any(is_other)
    }

    /// Whether it names itself as its issuer. As in OpenSSL, a root's own signature is not checked: it is
    /// trusted for being in the file.
    pub(super) fn is_self_signed(&self) -> bool {
        // A hash-based key and its signatures have the same identifier. With RSA, say, the two differ.
        let ours = |oid| Some(oid).filter(|&oid| keyfile::identifier::is_ours(oid));
        self.fields.issuer() == self.fields.subject()
            && self.points_to(self)
            && ours(self.fields.signature().oid) == ours(self.key_algorithm())
    }

    pub(super) fn is_signed_by(&self, issuer: &Self) -> bool {
        let verify = || {
            let parts = keyfile::certificate::Certificate::parse(&self.der)?;
            issuer.key()?.verify_with(parts.signed, &parts.signature.into(), &Options::default())
        };
        verify().is_ok()
    }

    pub(super) fn key_algorithm(&self) -> ObjectIdentifier {
        self.fields.subject_public_key_info().algorithm.oid
    }

    /// The error of a chain that fails here.
    pub(super) fn refusal(&self, cause: impl fmt::Display) -> Error {
        Error::new(ErrorKind::InvalidChain, format!("{self}: {cause}"))
    }
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let subject = quoted(self.fields.subject());
        write!(f, "certificate {} of {} ({subject})", self.position, self.source)
    }
}

/// The start of `name`, with whatever could forge a line or drive a terminal escaped.
pub(super) fn quoted(name: &Name) -> String {
    format!("{:?}", String::from_iter(name.to_string().chars().take(200)))
}

pub(super) fn oid_name(oid: ObjectIdentifier) -> String {
    DB.by_oid(&oid).map_or_else(|| oid.to_string(), |name| format!("{name} ({oid})"))
}
