//! Certificates in place of keys, and the files that only look like either.

use pkcs8::der::Encode;
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use sphincs::{KeyKind, Signature, SigningKey, VerifyingKey};
use sphincs_tests::{frozen, frozen_public_key};
use x509_cert::builder::Builder;
use x509_cert::request::RequestBuilder;

use crate::support::{as_people_save, assert_says, binary, key};

const SHA2_128S: &str = "2.16.840.1.101.3.4.3.20";
const XMSS_MT: &str = "1.3.6.1.5.5.7.6.35";

fn identifier(oid: &str) -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid: oid.parse().unwrap(), parameters: None }
}

fn public(oid: &str, key: &[u8]) -> Result<VerifyingKey, sphincs::Error> {
    let subject_public_key = BitStringRef::from_bytes(key).unwrap();
    let info = SubjectPublicKeyInfoRef { algorithm: identifier(oid), subject_public_key };
    VerifyingKey::from_der(&info.to_der().unwrap())
}

fn secret(oid: &str, key: &[u8]) -> Result<SigningKey, sphincs::Error> {
    let info = PrivateKeyInfoRef::new(identifier(oid), OctetStringRef::new(key).unwrap());
    SigningKey::from_der(&info.to_der().unwrap())
}

fn wrapped(key: &[u8]) -> Vec<u8> {
    OctetStringRef::new(key).unwrap().to_der().unwrap()
}

#[test]
fn a_certificate_gives_its_key_however_it_was_saved() {
    let expected = frozen_public_key("slh-dsa");
    let pem = String::from_utf8(frozen("slh-dsa.cert.pem")).unwrap();
    for file in as_people_save(&pem).into_iter().chain([binary(&pem)]) {
        assert_eq!(VerifyingKey::from_pem(&file).unwrap(), expected);
        assert_eq!(KeyKind::of(&file).unwrap(), KeyKind::Certificate);
        assert_says!(
            SigningKey::from_pem(&file),
            "this is a certificate, and the secret key is needed"
        );
    }
    let mut der = binary(&pem);
    assert_says!(VerifyingKey::from_der(&der[..500]), "cut short");
    der.push(0);
    assert_says!(VerifyingKey::from_der(&der), "certificate in DER has 1 extra byte");
    assert_says!(
        VerifyingKey::from_pem(pem.replacen("\nM", "\nN", 1)),
        "the certificate is damaged"
    );
}

#[test]
fn a_key_beside_a_certificate_is_preferred() {
    let other = key("slh-dsa-shake-128f");
    let after = |pem: &str| [&frozen("slh-dsa.cert.pem"), pem.as_bytes()].concat();
    let file = after(&other.verifying_key().to_pem());
    assert_eq!(VerifyingKey::from_pem(&file).unwrap(), other.verifying_key());
    assert_eq!(KeyKind::of(&file).unwrap(), KeyKind::Public);
    let file = after(&other.to_pem());
    assert_eq!(SigningKey::from_pem(&file).unwrap().to_bytes(), other.to_bytes());
    assert_eq!(KeyKind::of(&file).unwrap(), KeyKind::Secret);
}

#[test]
fn forms_from_before_the_rfcs_are_named() {
    let xmss = frozen_public_key("xmss-mt");
    let xmss = xmss.as_bytes();
    assert_says!(public(SHA2_128S, &wrapped(&[1; 32])), "before RFC 9909");
    assert_says!(secret(SHA2_128S, &wrapped(&[1; 96])), "export it again");
    assert_says!(public(XMSS_MT, &wrapped(xmss)), "before RFC 9802");
    assert_says!(public("0.4.0.127.0.15.1.1.14.0", xmss), "before RFC 9802");
    assert_says!(public("1.3.6.1.4.1.22554.2.3", xmss), "before RFC 9802");
    assert_says!(secret("1.3.9999.6.4.13", &[1; 64]), "SPHINCS+ key from before FIPS 205");
    assert_says!(public("1.3.9999.60", &[1; 32]), "not an SLH-DSA key");
    // One key in 65,536 starts as its wrapping would.
    assert!(public(SHA2_128S, &wrapped(&[1; 30])).is_ok());
}

#[test]
fn stateful_keys_that_are_not_ours_are_named() {
    assert_says!(public(XMSS_MT, &[&[0, 0, 0, 9][..], &[1; 64]].concat()), "does not approve");
    assert_says!(public(XMSS_MT, &[0, 0, 0, 1]), "damaged");
    assert_says!(public("1.3.6.1.5.5.7.6.34", &[0; 68]), "this XMSS key is damaged");
    assert_says!(secret(XMSS_MT, &[0; 136]), "only that program can sign");
}

#[test]
fn a_request_and_the_containers_are_named() {
    let request = RequestBuilder::new("CN=asker".parse().unwrap()).unwrap();
    let request = request.build::<_, Signature>(&key("slh-dsa-sha2-128f")).unwrap();
    assert_says!(VerifyingKey::from_der(&request.to_der().unwrap()), "certificate request");
    for (label, words) in [
        ("NEW CERTIFICATE REQUEST", "openssl req"),
        ("PKCS7", "-print_certs"),
        ("TRUSTED CERTIFICATE", "trust settings"),
    ] {
        let pem = format!("-----BEGIN {label}-----\nAAAA\n-----END {label}-----\n");
        assert_says!(VerifyingKey::from_pem(pem), words);
    }
    // The start of a PKCS#12 file in BER, with lengths left open.
    let start = hex::decode("3080020103308006092a864886f70d010701a080248004820100").unwrap();
    assert_says!(SigningKey::from_der(&[start, vec![0; 256]].concat()), "openssl pkcs12");
}
