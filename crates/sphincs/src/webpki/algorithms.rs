//! Our verifiers, in the form that `rustls-webpki` calls.

// With none of these features, the table is empty.
#![cfg_attr(not(any(feature = "slh-dsa", feature = "lms", feature = "xmss-mt")), allow(dead_code))]

use pkcs8::der::Decode;
use pkcs8::der::asn1::BitStringRef;
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};
use rustls_pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};

use crate::keys::{Options, VerifyingKey};

/// The table, given the last arcs of SLH-DSA's identifiers.
macro_rules! algorithms {
    ($($arc:literal)*) => {
        &[
            // 2.16.840.1.101.3.4.3.*
            $(
                #[cfg(feature = "slh-dsa")]
                &Standard(&[6, 9, 0x60, 0x86, 0x48, 1, 101, 3, 4, 3, $arc]),
            )*
            // 1.2.840.113549.1.9.16.3.17
            #[cfg(feature = "lms")]
            &Standard(&[6, 11, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 9, 16, 3, 17]),
            // 1.3.6.1.5.5.7.6.34 and 35
            #[cfg(feature = "xmss-mt")]
            &Standard(&[6, 8, 0x2b, 6, 1, 5, 5, 7, 6, 34]),
            #[cfg(feature = "xmss-mt")]
            &Standard(&[6, 8, 0x2b, 6, 1, 5, 5, 7, 6, 35]),
        ]
    };
}

/// SLH-DSA and HashSLH-DSA (RFC 9909), and HSS, XMSS and XMSS^MT (RFC 9802), as far as their features
/// are on. Give it to `verify_for_usage` of `rustls-webpki`, alone or joined to other algorithms.
///
/// That call checks no key usage, and takes only a name, a key and name constraints from a root.
/// [`Roots`](super::Roots) checks the rest.
pub const ALGORITHMS: &[&dyn SignatureVerificationAlgorithm] = algorithms!(
    20 21 22 23 24 25 26 27 28 29 30 31
    35 36 37 38 39 40 41 42 43 44 45 46
);

/// The DER of an object identifier. Both RFCs use one for a key and its signatures, with no parameters.
#[derive(Debug)]
struct Standard(&'static [u8]);

impl Standard {
    fn key(&self, bytes: &[u8]) -> Option<VerifyingKey> {
        let oid = ObjectIdentifier::from_der(self.0).ok()?;
        let algorithm = AlgorithmIdentifierRef { oid, parameters: None };
        let subject_public_key = BitStringRef::from_bytes(bytes).ok()?;
        VerifyingKey::from_info(&SubjectPublicKeyInfoRef { algorithm, subject_public_key }).ok()
    }
}

impl SignatureVerificationAlgorithm for Standard {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let key = self.key(public_key).ok_or(InvalidSignature)?;
        key.verify_with(message, &signature.into(), &Options::default())
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        AlgorithmIdentifier::from_slice(self.0)
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.public_key_alg_id()
    }
}
