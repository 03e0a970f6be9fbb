//! The frozen keys and signatures of every family.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Cursor;

use sphincs::{
    Algorithm, Error, ErrorKind, KeyKind, Keypair, Options, RandomizedSigner, Runtime, Signature,
    SignatureEncoding, Signer, SigningKey, Verifier, VerifyingKey, Zeroizing,
};

use crate::algorithms::{assert_fails, is_enabled, portable};
use crate::support::{MESSAGE, Plain, Unwind, assert_checksum, binary, frozen};

implements! {
    KeyKind: Plain, Display;
    Signature: Clone, Debug, PartialEq, Eq, Hash, Unwind, SignatureEncoding<Repr = Vec<u8>>;
    Signature: AsRef<[u8]>, From<Vec<u8>>, From<&'static [u8]>, Into<Vec<u8>>;
    SigningKey: Clone, Debug, Keypair<VerifyingKey = VerifyingKey>;
    SigningKey: Signer<Signature>, RandomizedSigner<Signature>;
    VerifyingKey: Clone, Debug, PartialEq, Eq, Hash, Unwind, Verifier<Signature>;
}

pub type Result<T = ()> = std::result::Result<T, Error>;
type Signed<'a> = [(&'a [u8], &'a Signature)];
type Passphrase<'a> = Option<&'a [u8]>;

const _: fn(&[u8]) -> Result<KeyKind> = KeyKind::of;
const _: fn(&Signature) -> &[u8] = Signature::as_bytes;

const _: fn(Algorithm) -> Result<SigningKey> = SigningKey::generate;
const _: fn(Algorithm, &Runtime) -> Result<SigningKey> = SigningKey::generate_with;
const _: fn(Algorithm, &[u8], &Runtime) -> Result<SigningKey> = SigningKey::from_seed;
const _: fn(Algorithm, &[u8], &Runtime) -> Result<SigningKey> = SigningKey::from_bytes;
const _: fn(String) -> Result<SigningKey> = SigningKey::from_pem;
const _: fn(&[u8]) -> Result<SigningKey> = SigningKey::from_der;
const _: fn(&[u8], Passphrase, &Runtime) -> Result<SigningKey> = SigningKey::decode;
const _: fn(&SigningKey) -> Zeroizing<Vec<u8>> = SigningKey::to_bytes;
const _: fn(&SigningKey) -> Zeroizing<Vec<u8>> = SigningKey::to_der;
const _: fn(&SigningKey) -> Zeroizing<String> = SigningKey::to_pem;
const _: fn(&SigningKey, &[u8]) -> Result<String> = SigningKey::to_encrypted_pem;
const _: fn(&SigningKey) -> Algorithm = SigningKey::algorithm;
const _: fn(&SigningKey) -> VerifyingKey = SigningKey::verifying_key;
const _: fn(SigningKey, &Runtime) -> SigningKey = SigningKey::with_runtime;
const _: fn(&SigningKey, &[u8], &Options) -> Result<Signature> = SigningKey::sign_with;
const _: fn(&SigningKey, Cursor<String>, &Options) -> Result<Signature> = SigningKey::sign_reader;
const _: fn(&SigningKey, &[u8], &Options) -> Result<Signature> = SigningKey::sign_digest;

const _: fn(Algorithm, &[u8]) -> Result<VerifyingKey> = VerifyingKey::from_bytes;
const _: fn(String) -> Result<VerifyingKey> = VerifyingKey::from_pem;
const _: fn(&[u8]) -> Result<VerifyingKey> = VerifyingKey::from_der;
const _: fn(&VerifyingKey) -> &[u8] = VerifyingKey::as_bytes;
const _: fn(&VerifyingKey) -> Vec<u8> = VerifyingKey::to_der;
const _: fn(&VerifyingKey) -> String = VerifyingKey::to_pem;
const _: fn(&VerifyingKey) -> [u8; 32] = VerifyingKey::fingerprint;
const _: fn(&VerifyingKey) -> Algorithm = VerifyingKey::algorithm;
const _: fn(VerifyingKey, &Runtime) -> VerifyingKey = VerifyingKey::with_runtime;
const _: fn(&VerifyingKey, &[u8], &Signature, &Options) -> Result = VerifyingKey::verify_with;
const _: fn(&VerifyingKey, Unseekable, &Signature, &Options) -> Result =
    VerifyingKey::verify_reader;
const _: fn(&VerifyingKey, &[u8], &Signature, &Options) -> Result = VerifyingKey::verify_digest;
const _: fn(&VerifyingKey, &Signed, &Options) -> Vec<Result> = VerifyingKey::verify_many;

/// A reader that is neither `Seek` nor `Send`.
pub type Unseekable = Box<dyn std::io::Read>;

struct Frozen {
    stem: &'static str,
    algorithm: &'static str,
    /// The checksum of the fingerprint.
    fingerprint: u32,
}

const KEYS: [Frozen; 6] = [
    Frozen { stem: "slh-dsa", algorithm: "slh-dsa-sha2-128f", fingerprint: 0x22370c14 },
    Frozen { stem: "sphincs-256", algorithm: "sphincs-256-haraka", fingerprint: 0x6918632a },
    Frozen { stem: "gravity", algorithm: "gravity-s", fingerprint: 0xb2856f92 },
    Frozen { stem: "xmss-mt", algorithm: "xmssmt-sha2-20-4-256", fingerprint: 0x3c83e3e1 },
    Frozen {
        stem: "sphincs-plus",
        algorithm: "sphincs-plus-haraka-128f-robust",
        fingerprint: 0x9af148d7,
    },
    Frozen {
        stem: "custom",
        algorithm: "custom-shake-n16-h8-d2-a8-k30-w4-q8",
        fingerprint: 0x8019c654,
    },
];

fn keys() -> impl Iterator<Item = Frozen> {
    KEYS.into_iter().filter(|key| is_enabled(key.algorithm))
}

pub fn public(stem: &str) -> VerifyingKey {
    VerifyingKey::from_pem(frozen(&format!("{stem}.key.pub"))).unwrap()
}

#[test]
fn public_keys_open_in_every_form() {
    for Frozen { stem, algorithm, fingerprint } in keys() {
        let key = public(stem);
        let name = format!("{stem}.key.pub");
        assert_eq!(key.algorithm().to_string(), algorithm);
        assert_checksum(&key.fingerprint(), fingerprint);
        assert_eq!(key.to_pem().as_bytes(), frozen(&name));
        assert_eq!(key.to_der(), binary(&name));
        let forms = HashSet::from([
            VerifyingKey::from_der(&binary(&name)).unwrap(),
            VerifyingKey::from_bytes(key.algorithm(), key.as_bytes()).unwrap(),
            VerifyingKey::from_pem(format!("Ours:\n{}", key.to_pem()).replace('\n', "\r\n  "))
                .unwrap(),
            key.clone().with_runtime(&portable()),
        ]);
        assert_eq!(forms.len(), 1);
        assert_fails(VerifyingKey::from_bytes(key.algorithm(), &[0; 5]), ErrorKind::MalformedKey);
        assert_fails(SigningKey::from_pem(frozen(&name)), ErrorKind::MalformedKey);
    }
}

#[test]
fn public_keys_verify_their_signatures() {
    let options = &Options::default();
    for Frozen { stem, .. } in keys() {
        let key = public(stem);
        let signature = &Signature::from(frozen(&format!("{stem}.sig")));
        key.verify(MESSAGE, signature).unwrap();
        key.verify_with(MESSAGE, signature, options).unwrap();
        key.verify_reader(MESSAGE, signature, options).unwrap();
        assert!(key.verify(b"other", signature).is_err());
        assert_fails(key.verify_with(b"other", signature, options), ErrorKind::InvalidSignature);
        let results = key.verify_many(&[(MESSAGE, signature), (b"other", signature)], options);
        assert!(matches!(results[..], [Ok(()), Err(_)]), "{stem}");
    }
}

#[test]
fn secret_keys_make_the_frozen_signatures() {
    for Frozen { stem, .. } in keys().filter(|key| key.stem != "xmss-mt") {
        let key = SigningKey::from_pem(frozen(&format!("{stem}.key"))).unwrap();
        assert_eq!(key.verifying_key(), public(stem));
        assert_eq!(Keypair::verifying_key(&key.clone()), public(stem));
        let signature = key.sign_with(MESSAGE, &Options::default().deterministic()).unwrap();
        assert_eq!(signature.as_bytes(), frozen(&format!("{stem}.sig")), "{stem}");

        let der = binary(&format!("{stem}.key"));
        for copy in [SigningKey::from_der(&der), SigningKey::from_der(&key.to_der())] {
            assert_eq!(copy.unwrap().to_bytes(), key.to_bytes());
        }
        assert_eq!(SigningKey::from_pem(&*key.to_pem()).unwrap().algorithm(), key.algorithm());
    }
}

#[test]
fn raw_keys_and_seeds_give_the_same_keys() {
    let runtime = &Runtime::default();
    // Unoptimised, a key of Gravity-SPHINCS takes half a minute to make.
    for Frozen { stem, .. } in keys().filter(|key| !matches!(key.stem, "xmss-mt" | "gravity")) {
        let algorithm = public(stem).algorithm();
        let bytes = SigningKey::from_pem(frozen(&format!("{stem}.key"))).unwrap().to_bytes();
        let from_bytes = SigningKey::from_bytes(algorithm, &bytes, runtime);
        let from_seed = SigningKey::from_seed(algorithm, &bytes[..algorithm.seed_len()], runtime);
        assert_eq!(from_bytes.unwrap().verifying_key(), public(stem));
        assert_eq!(from_seed.unwrap().verifying_key(), public(stem));
    }
}

#[test]
fn encrypted_keys_open_with_their_passphrase() {
    let decode = |file: &[u8], passphrase| SigningKey::decode(file, passphrase, &portable());
    let names = ["slh-dsa.encrypted.key", "slh-dsa.encrypted.der", "sphincs-256.encrypted.key"];
    for name in names.into_iter().filter(|name| is_enabled(name)) {
        let file = &frozen(name);
        assert_fails(decode(file, None), ErrorKind::Passphrase);
        assert_fails(decode(file, Some(b"thawed")), ErrorKind::Passphrase);
        let key = decode(file, Some(b"frozen")).unwrap();
        assert_eq!(key.verifying_key(), public(name.split('.').next().unwrap()));
        let again = key.to_encrypted_pem(b"other").unwrap();
        assert_eq!(KeyKind::of(again.as_bytes()).unwrap(), KeyKind::Encrypted);
        assert_eq!(decode(again.as_bytes(), Some(b"other")).unwrap().to_bytes(), key.to_bytes());
    }
}

#[test]
fn files_tell_their_kind() {
    for (name, kind, text) in [
        ("slh-dsa.key.pub", KeyKind::Public, "public key"),
        ("gravity.key", KeyKind::Secret, "secret key"),
        ("slh-dsa.encrypted.der", KeyKind::Encrypted, "encrypted secret key"),
        ("xmss-mt.key", KeyKind::Stateful, "stateful secret key"),
    ] {
        assert_eq!(KeyKind::of(&frozen(name)).unwrap(), kind);
        assert_eq!(kind.to_string(), text);
    }
    assert_fails(KeyKind::of(MESSAGE), ErrorKind::MalformedKey);
}

#[test]
fn any_bytes_make_a_signature() {
    let signature = Signature::from(MESSAGE);
    assert_eq!(signature, Signature::from(MESSAGE.to_vec()));
    assert_eq!(signature.as_ref(), MESSAGE);
    assert_eq!(signature.to_bytes(), MESSAGE);
    assert_eq!(Vec::from(signature), MESSAGE);
}
