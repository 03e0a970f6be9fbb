//! The traits of other crates.

use std::convert::Infallible;

use pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding, spki,
};
use serde_json::json;
use sphincs::signature::rand_core::{TryCryptoRng, TryRng};
use sphincs::signature::{MultipartSigner, MultipartVerifier, RandomizedMultipartSigner};
use sphincs::{Algorithm, Prehash, RandomizedSigner, Signature, SigningKey, VerifyingKey};
use sphincs_tests::{MESSAGE, PASSPHRASE, frozen, frozen_public_key};

use crate::support::{assert_says, binary, is_valid, key};

#[test]
fn the_pkcs8_traits_read_and_write_our_files() {
    let pem = String::from_utf8(frozen("slh-dsa.key")).unwrap();
    let key = SigningKey::from_pkcs8_pem(&pem).unwrap();
    assert_eq!(*key.to_pkcs8_pem(LineEnding::LF).unwrap(), pem);
    assert_eq!(SigningKey::from_pkcs8_der(&binary(&pem)).unwrap().to_bytes(), key.to_bytes());
    assert_eq!(pem.parse::<SigningKey>().unwrap().to_bytes(), key.to_bytes());

    let locked = frozen("slh-dsa.encrypted.der");
    let opened = SigningKey::from_pkcs8_encrypted_der(&locked, PASSPHRASE).unwrap();
    assert_eq!(opened.to_bytes(), key.to_bytes());
    let wrong = SigningKey::from_pkcs8_encrypted_der(&locked, "wrong").unwrap_err();
    assert_eq!(wrong, pkcs8::pkcs5::Error::DecryptFailed.into());

    let pem = key.verifying_key().to_public_key_pem(LineEnding::LF).unwrap();
    assert_eq!(pem.as_bytes(), frozen("slh-dsa.key.pub"));
    assert_eq!(VerifyingKey::from_public_key_pem(&pem).unwrap(), frozen_public_key("slh-dsa"));
}

#[test]
fn what_has_no_standard_form_is_an_error() {
    let key = key("sphincs-256-haraka");
    assert!(key.to_pkcs8_der().is_err() && key.verifying_key().to_public_key_der().is_err());
    assert!(SigningKey::from_pkcs8_der(&key.to_der()).is_err());
    let ed25519 = hex::decode(format!("302a300506032b6570032100{}", "00".repeat(32))).unwrap();
    let oid = "1.3.101.112".parse().unwrap();
    assert_eq!(VerifyingKey::from_public_key_der(&ed25519), Err(spki::Error::OidUnknown { oid }));
}

#[test]
fn xmss_mt_has_the_form_of_rfc_9802_beside_its_own() {
    let names = Algorithm::all().map(|algorithm| algorithm.to_string());
    let early = names.filter(|name| name.starts_with("xmssmt-sha2") && name.ends_with("256"));
    for (number, algorithm) in (1..).zip(early.map(|name| name.parse().unwrap())) {
        let raw = [&[0, 0, 0, number][..], &[9; 64]].concat();
        let key = VerifyingKey::from_bytes(algorithm, &raw).unwrap();
        let der = key.to_public_key_der().unwrap().into_vec();
        assert_eq!(
            hex::encode(&der),
            format!("3053300a06082b06010505070623034500{}", hex::encode(raw))
        );
        assert_eq!(VerifyingKey::from_public_key_der(&der).unwrap(), key);
        assert!(VerifyingKey::from_der(&der).unwrap().to_der().starts_with(b"sphincs\0"));
    }
    let standard = VerifyingKey::from_pem(frozen("xmss-mt.spki.pem")).unwrap();
    assert_eq!(standard.to_pem().as_bytes(), frozen("xmss-mt.key.pub"));
}

/// Not random at all.
pub struct Sevens;

impl TryRng for Sevens {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(7)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(7)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(7);
        Ok(())
    }
}

impl TryCryptoRng for Sevens {}

#[test]
fn parts_are_signed_as_the_whole() {
    let parts = &[&MESSAGE[..2], b"", &MESSAGE[2..]];
    for key in ["slh-dsa-sha2-128f", "hash-slh-dsa-sha2-128f", "gravity-s"].map(key) {
        let public = key.verifying_key();
        assert!(is_valid(&public, MESSAGE, key.multipart_sign(parts).as_bytes()));
        let signature = key.sign_with_rng(&mut Sevens, MESSAGE);
        assert_eq!(key.multipart_sign_with_rng(&mut Sevens, parts), signature);
        public.multipart_verify(parts, &signature).unwrap();
        assert!(public.multipart_verify(&parts[1..], &signature).is_err());
    }
}

#[test]
fn what_is_public_goes_through_serde_as_text() {
    let key = frozen_public_key("xmss-mt");
    let values = (key.algorithm(), Prehash::Sha2_512, key.clone(), Signature::from(&b"\0\xff"[..]));
    let text = json!(["xmssmt-sha2-20-4-256", "sha2-512", key.to_pem(), "AP8="]);
    assert_eq!(json!(values), text);
    assert_eq!(serde_json::from_value::<(_, _, _, _)>(text).ok(), Some(values));

    assert_eq!("AP\r\n8=\n".parse::<Signature>().unwrap().as_bytes(), b"\0\xff");
    assert_says!("AP*".parse::<Signature>(), "not base64");
}

#[test]
fn a_secret_in_the_wrong_field_is_not_repeated() {
    let secret = json!(*key("slh-dsa-sha2-128f").to_pem());
    let as_key = serde_json::from_value::<VerifyingKey>(secret.clone()).unwrap_err();
    assert_eq!(as_key.to_string(), "this is a secret key, and the public one is needed");
    let as_name = serde_json::from_value::<Algorithm>(secret).unwrap_err();
    assert_eq!(as_name.to_string(), "unknown algorithm");
}

#[test]
fn a_failed_verification_through_the_trait_exposes_no_source() {
    use std::error::Error;

    let key = key("slh-dsa-sha2-128f");
    for signature in [sphincs::Signer::sign(&key, b"other"), vec![0; 5].into()] {
        let error = sphincs::Verifier::verify(&key.verifying_key(), b"m", &signature).unwrap_err();
        assert!(error.source().is_none());
    }
}

#[test]
fn a_signature_parses_from_either_alphabet_with_or_without_padding() {
    let signature = Signature::from(vec![0xfb, 0xff, 0xfe, 0xff]);
    for text in ["+//+/w==", "+//+/w", "-__-_w==", "-__-\r\n_w\n"] {
        assert_eq!(text.parse::<Signature>().unwrap(), signature, "{text}");
    }
    assert!("+__-/w".parse::<Signature>().is_err());
}
