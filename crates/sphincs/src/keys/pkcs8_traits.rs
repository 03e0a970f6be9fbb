//! The traits of the `pkcs8` and `spki` crates, which certificate builders ask for.
//!
//! Their errors have no room for a cause; `from_pem` and `decode` give one. An algorithm without a
//! standard identifier cannot be encoded.

use pkcs8::der::asn1::BitString;
use pkcs8::der::referenced::RefToOwned;
use pkcs8::der::{self, Document, SecretDocument};
use pkcs8::spki::{
    self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier, EncodePublicKey,
    SignatureBitStringEncoding, SubjectPublicKeyInfoRef,
};
use pkcs8::{DecodePrivateKey, EncodePrivateKey, KeyError, pkcs5};

use super::signature::Signature;
use super::signing_key::SigningKey;
use super::verifying_key::VerifyingKey;
use crate::error::ErrorKind;
use crate::keyfile::{identifier, standard};
use crate::runtime::Runtime;
use crate::secret;

const INVALID: pkcs8::Error = pkcs8::Error::KeyMalformed(KeyError::Invalid);

fn decode(file: &[u8], passphrase: Option<&[u8]>) -> pkcs8::Result<SigningKey> {
    match SigningKey::decode(file, passphrase, &Runtime::default()) {
        Ok(key) if identifier::of(key.algorithm()).is_some() => Ok(key),
        Err(error) if error.kind() == ErrorKind::Passphrase => {
            Err(pkcs5::Error::DecryptFailed.into())
        }
        _ => Err(INVALID),
    }
}

/// For the sets of FIPS 205. It reads what [`decode`](SigningKey::decode) does, within the same
/// limits on a passphrase's cost.
impl DecodePrivateKey for SigningKey {
    fn from_pkcs8_der(der: &[u8]) -> pkcs8::Result<Self> {
        decode(der, None)
    }

    fn from_pkcs8_pem(pem: &str) -> pkcs8::Result<Self> {
        decode(pem.as_bytes(), None)
    }

    fn from_pkcs8_encrypted_der(der: &[u8], password: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
        decode(der, Some(password.as_ref()))
    }

    fn from_pkcs8_encrypted_pem(pem: &str, password: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
        decode(pem.as_bytes(), Some(password.as_ref()))
    }
}

/// For the sets of FIPS 205.
impl EncodePrivateKey for SigningKey {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        secret::wiping(|| {
            let document = standard::secret(self.algorithm(), &self.to_bytes()).ok_or(INVALID)?;
            Ok(SecretDocument::try_from(&document.binary[..])?)
        })
    }
}

/// For the sets of FIPS 205 and the stateful schemes. This gives
/// [`DecodePublicKey`](spki::DecodePublicKey).
impl TryFrom<SubjectPublicKeyInfoRef<'_>> for VerifyingKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef) -> spki::Result<Self> {
        let oid = info.algorithm.oid;
        Self::from_info(&info).map_err(|_| {
            if identifier::is_ours(oid) {
                spki::Error::KeyMalformed
            } else {
                spki::Error::OidUnknown { oid }
            }
        })
    }
}

/// For the sets of FIPS 205 (RFC 9909) and the stateful schemes (RFC 9802).
impl EncodePublicKey for VerifyingKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let document = standard::public(self.algorithm(), self.as_bytes());
        Ok(Document::try_from(&document.ok_or(spki::Error::KeyMalformed)?.binary[..])?)
    }
}

impl DynSignatureAlgorithmIdentifier for VerifyingKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        Ok(identifier::of(self.algorithm()).ok_or(spki::Error::KeyMalformed)?.ref_to_owned())
    }
}

impl DynSignatureAlgorithmIdentifier for SigningKey {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        self.verifying_key().signature_algorithm_identifier()
    }
}

impl SignatureBitStringEncoding for Signature {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}
