//! Other implementations' certificates and keys, in the folder that `SPHINCS_INTEROP` names.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use sphincs::spki::{DynSignatureAlgorithmIdentifier, EncodePublicKey};
use sphincs::webpki::{ALGORITHMS, Roots};
use sphincs::{Algorithm, Options, Signer, SigningKey, VerifyingKey};
use webpki::EndEntityCert;
use x509_cert::Certificate;
use x509_cert::der::{Decode, DecodePem, Encode};

use crate::support::{assert_says, is_valid, name};

fn read(file: &str) -> Vec<u8> {
    let folder =
        PathBuf::from(std::env::var_os("SPHINCS_INTEROP").expect("SPHINCS_INTEROP is not set"));
    fs::read(folder.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
}

/// The entries of this `kind` that have a form from before the RFCs, or do not. There must be some.
fn entries(kind: &str, early: bool) -> Vec<(Value, Vec<u8>)> {
    let index: Vec<Value> = serde_json::from_slice(&read("index.json")).unwrap();
    let wanted = index.into_iter().filter(|entry| {
        let is_early = entry["note"].as_str().is_some_and(|note| note.starts_with("pre-RFC"));
        is_early == early && entry["kind"].as_str().unwrap().contains(kind)
    });
    let entries = Vec::from_iter(wanted.map(|entry| {
        println!("{}", entry["file"]);
        let file = read(entry["file"].as_str().unwrap());
        (entry, file)
    }));
    assert!(!entries.is_empty());
    entries
}

#[test]
#[ignore = "needs other implementations' files"]
fn every_certificate_loads_and_its_own_signature_verifies() {
    for (entry, file) in entries("certificate", false) {
        let key = VerifyingKey::from_pem(&file).unwrap();
        let certificate =
            Certificate::from_der(&file).or_else(|_| Certificate::from_pem(&file)).unwrap();
        let signed = certificate.tbs_certificate();
        let info = signed.subject_public_key_info().to_der().unwrap();
        assert_eq!(key.to_public_key_der().unwrap().as_bytes(), info, "{entry}");

        // One has an ordinary key, and a pre-hash signature.
        let signer = algorithm(&entry, &key);
        let as_signer = VerifyingKey::from_bytes(signer, key.as_bytes()).unwrap();
        assert_eq!(key == as_signer, entry["note"].is_null(), "{entry}");
        assert_eq!(as_signer.signature_algorithm_identifier().unwrap(), *signed.signature());
        let hash = signer.prehash().filter(|_| key != as_signer);
        let options = &hash.map_or(Options::default(), |hash| Options::default().prehash(hash));

        let signature = &certificate.signature().raw_bytes().into();
        let signed = signed.to_der().unwrap();
        key.verify_with(&signed, signature, options)
            .unwrap_or_else(|error| panic!("{entry}: {error}"));
        assert!(key.verify_with(&signed[1..], signature, options).is_err());
    }
}

#[test]
#[ignore = "needs other implementations' files"]
fn webpki_verifies_the_signature_of_every_certificate() {
    for (entry, file) in entries("certificate", false) {
        Roots::from_pem(&file).unwrap();
        let certificate =
            Certificate::from_der(&file).or_else(|_| Certificate::from_pem(&file)).unwrap();
        let signed = certificate.tbs_certificate();
        let der = &certificate.to_der().unwrap().into();
        let own = EndEntityCert::try_from(der).unwrap();

        // Most are CAs, which cannot start a path.
        let oid = signed.signature().oid.to_der().unwrap();
        let algorithm = *ALGORITHMS.iter().find(|it| *it.signature_alg_id() == oid).unwrap();
        let signature = certificate.signature().raw_bytes();
        let verdict = own.verify_signature(algorithm, &signed.to_der().unwrap(), signature);
        // RFC 9909 does not let the one with an ordinary key pre-hash.
        assert_eq!(verdict.is_ok(), entry["note"].is_null(), "{entry}");
    }
}

#[test]
#[ignore = "needs other implementations' files"]
fn every_key_loads_and_is_written_as_it_came() {
    for (entry, file) in entries("private key", false) {
        let key = SigningKey::from_der(&file).unwrap();
        assert_eq!(*key.to_der(), file, "{entry}");
        let public =
            VerifyingKey::from_der(&read(entry["matches_certificate"].as_str().unwrap())).unwrap();
        // One certificate gives its key the ordinary identifier, and the secret key's file does not.
        assert_eq!(public.as_bytes(), key.verifying_key().as_bytes(), "{entry}");
        assert_eq!(key.algorithm().to_string(), name(&entry));
        if name(&entry).ends_with('f') {
            assert!(is_valid(&public, b"m", key.sign(b"m").as_bytes()), "{entry}");
        }
    }
    for (entry, file) in entries("public key", false) {
        let key = VerifyingKey::from_pem(&file).unwrap();
        assert_eq!(key.algorithm(), algorithm(&entry, &key));
        assert!(key.to_der() == file || key.to_pem().as_bytes() == file, "{entry}");
    }
}

#[test]
#[ignore = "needs other implementations' files"]
fn forms_from_before_the_rfcs_are_named() {
    for (_, file) in entries("", true) {
        assert_says!(VerifyingKey::from_pem(&file), "before RFC 9802");
    }
}

/// The algorithm of an entry. The index names no set of HSS, which only its `key` tells.
fn algorithm(entry: &Value, key: &VerifyingKey) -> Algorithm {
    if name(entry) != "hss-lms" {
        return name(entry).parse().unwrap();
    }
    assert!(matches!(&key.algorithm().to_string()[..4], "hss-" | "lms-"), "{entry}");
    key.algorithm()
}
