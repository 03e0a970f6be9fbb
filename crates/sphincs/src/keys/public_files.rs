//! A public key's document. `keyring.rs` chooses among those of a file.

use std::fmt;

use pkcs8::SubjectPublicKeyInfoRef;
use sha2::{Digest, Sha256};

use super::verifying_key::VerifyingKey;
use crate::error::Error;
use crate::keyfile::certificate::Certificate;
use crate::keyfile::{Document, KeyKind, own, standard};

impl VerifyingKey {
    /// The binary form of the key file: SubjectPublicKeyInfo (RFC 9909, RFC 9802) where there is one,
    /// and this project's own format for the rest. The sets `xmssmt-sha2-*-256` get the latter
    /// although they have both; [`EncodePublicKey`](crate::spki::EncodePublicKey) gives the former.
    pub fn to_der(&self) -> Vec<u8> {
        self.document().binary.to_vec()
    }

    /// The key file.
    pub fn to_pem(&self) -> String {
        self.document().to_pem().to_string()
    }

    /// The SHA-256 of [`to_der`](Self::to_der), whatever form the key was read from.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.to_der()).into()
    }

    pub(super) fn read(document: &Document) -> Result<Self, Error> {
        match document.kind {
            KeyKind::Public if document.own => {
                let (name, bytes) = own::read_header(&document.binary, KeyKind::Public)?;
                Self::from_bytes(own::algorithm(name)?, bytes)
            }
            KeyKind::Public => Self::read_standard(&document.binary),
            KeyKind::Certificate => Self::read_standard(Certificate::parse(&document.binary)?.key),
            _ => Err(document.instead_of("the public one")),
        }
    }

    pub(crate) fn read_standard(der: &[u8]) -> Result<Self, Error> {
        Self::from_info(&standard::parse_public(der)?)
    }

    pub(crate) fn from_info(info: &SubjectPublicKeyInfoRef) -> Result<Self, Error> {
        let (algorithm, bytes) = standard::read_public(info)?;
        Self::from_bytes(algorithm, bytes)
    }

    fn document(&self) -> Document {
        let algorithm = self.algorithm();
        // Fingerprints of some keys have been published from our own form.
        let standard =
            standard::public(algorithm, self.as_bytes()).filter(|_| !algorithm.has_early_files());
        standard.unwrap_or_else(|| {
            let header = own::Header { version: 1, kind: KeyKind::Public, algorithm };
            header.write(&[], &[self.as_bytes()], &[])
        })
    }
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fingerprint: String =
            self.fingerprint().iter().map(|byte| format!("{byte:02x}")).collect();
        f.debug_struct("VerifyingKey")
            .field("algorithm", &self.algorithm())
            .field("fingerprint", &fingerprint)
            .finish()
    }
}
