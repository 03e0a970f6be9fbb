//! Makes certificates, sound and unsound.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sphincs::{Runtime, Signature, SigningKey, VerifyingKey};
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{Builder, CertificateBuilder, Result};
use x509_cert::der::asn1::OctetString;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::{Encode, EncodePem};
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::{BasicConstraints, KeyUsage, KeyUsages};
use x509_cert::name::Name;
use x509_cert::spki::SubjectPublicKeyInfoRef;
use x509_cert::time::Validity;
use x509_cert::{SubjectPublicKeyInfo, TbsCertificate};

use crate::support::seed;

/// So many days into 1970.
pub fn day(number: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(number * 86_400)
}

/// A certificate that is yet to be issued. With no extensions it is of version 1.
#[derive(Clone)]
pub struct Draft {
    pub name: String,
    pub key: SigningKey,
    pub days: [u64; 2],
    pub extensions: Vec<Extension>,
}

impl Draft {
    /// Valid from day 10 to day 20. Each `number` gives another key.
    pub fn signer(name: &str, number: u8) -> Self {
        let algorithm = "slh-dsa-sha2-128f".parse().unwrap();
        let key = SigningKey::from_seed(algorithm, &seed(algorithm, number), &Runtime::default());
        Self { name: name.into(), key: key.unwrap(), days: [10, 20], extensions: Vec::new() }
            .with(KeyUsage(KeyUsages::DigitalSignature.into()))
    }

    pub fn ca(name: &str, number: u8) -> Self {
        Self::signer(name, number)
            .with(BasicConstraints { ca: true, path_len_constraint: None })
            .with(KeyUsage(KeyUsages::KeyCertSign.into()))
    }

    /// With `extension` in place of any other of its type.
    pub fn with<T: AssociatedOid + Encode>(&self, extension: T) -> Self {
        self.with_raw(&T::OID.to_string(), false, &extension.to_der().unwrap())
    }

    pub fn with_raw(&self, oid: &str, critical: bool, value: &[u8]) -> Self {
        let extn_id = oid.parse().unwrap();
        let extn_value = OctetString::new(value).unwrap();
        let mut draft = self.clone();
        draft.extensions.retain(|other| other.extn_id != extn_id);
        draft.extensions.push(Extension { extn_id, critical, extn_value });
        draft
    }

    pub fn builder(&self, key: &VerifyingKey, issuer: &str) -> CertificateBuilder<Profile> {
        let [start, end] = self.days.map(|number| day(number).try_into().unwrap());
        let key = SubjectPublicKeyInfo::from_key(key).unwrap();
        let profile = Profile(self.clone(), issuer.into());
        CertificateBuilder::new(profile, 1u8.into(), Validity::new(start, end), key).unwrap()
    }

    /// Its PEM, signed by `issuer`.
    pub fn under(&self, issuer: &Self) -> String {
        let builder = self.builder(&self.key.verifying_key(), &issuer.name);
        builder.build::<_, Signature>(&issuer.key).unwrap().to_pem(Default::default()).unwrap()
    }

    pub fn self_signed(&self) -> String {
        self.under(self)
    }
}

/// A draft, and its issuer's name.
pub struct Profile(Draft, String);

impl BuilderProfile for Profile {
    fn get_subject(&self) -> Name {
        format!("CN={}", self.0.name).parse().unwrap()
    }

    fn get_issuer(&self, _: &Name) -> Name {
        format!("CN={}", self.1).parse().unwrap()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef,
        _: SubjectPublicKeyInfoRef,
        _: &TbsCertificate,
    ) -> Result<Vec<Extension>> {
        Ok(self.0.extensions.clone())
    }
}
