//! What the two certificates say. The profiles of `x509-cert` are for TLS.

use x509_cert::builder::Result;
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::certificate::TbsCertificate;
use x509_cert::der::oid::db::rfc5280::ID_KP_CODE_SIGNING;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages,
    SubjectKeyIdentifier,
};
use x509_cert::ext::{Extension, ToExtension};
use x509_cert::name::Name;
use x509_cert::spki::SubjectPublicKeyInfoRef;

/// A root if it has no issuer, and otherwise a signer of code.
pub struct Profile {
    pub subject: Name,
    pub issuer: Option<Name>,
}

impl BuilderProfile for Profile {
    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn get_issuer(&self, subject: &Name) -> Name {
        self.issuer.as_ref().unwrap_or(subject).clone()
    }

    fn build_extensions(
        &self,
        key: SubjectPublicKeyInfoRef,
        issuer_key: SubjectPublicKeyInfoRef,
        _: &TbsCertificate,
    ) -> Result<Vec<Extension>> {
        let is_root = self.issuer.is_none();
        let usage = match is_root {
            true => KeyUsages::KeyCertSign | KeyUsages::CRLSign,
            false => KeyUsages::DigitalSignature.into(),
        };
        let name = &self.subject;
        let mut extensions = vec![
            BasicConstraints { ca: is_root, path_len_constraint: None }.to_extension(name, &[])?,
            KeyUsage(usage).to_extension(name, &[])?,
            SubjectKeyIdentifier::try_from(key)?.to_extension(name, &[])?,
            AuthorityKeyIdentifier::try_from(issuer_key)?.to_extension(name, &[])?,
        ];
        if !is_root {
            extensions.push(ExtendedKeyUsage(vec![ID_KP_CODE_SIGNING]).to_extension(name, &[])?);
        }
        Ok(extensions)
    }
}
