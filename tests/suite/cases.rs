//! Checking one case of the vectors. This needs no files or threads, so `tests/wasm` has it too.

use serde_json::Value;
use sha2::{Digest, Sha256};
use sphincs::{Options, Runtime, Signature, SigningKey, VerifyingKey, hidden};
use sphincs_hashes::{Cpu, Primitive};

/// A hex field; empty if it is absent.
pub fn bytes(case: &Value, field: &str) -> Vec<u8> {
    hex::decode(case[field].as_str().unwrap_or_default()).unwrap()
}

pub fn name(case: &Value) -> &str {
    case["algorithm"].as_str().unwrap()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn is_valid(key: &VerifyingKey, message: &[u8], signature: &[u8]) -> bool {
    key.verify_with(message, &signature.into(), &Options::default()).is_ok()
}

/// Checks a key and its signature against an entry of `signatures`.
pub fn assert_matches(
    case: &Value,
    public: &VerifyingKey,
    signature: &Signature,
    options: &Options,
) {
    assert_eq!(case["public_key_sha256"], sha256(public.as_bytes()), "{}", name(case));
    assert_eq!(case["signature_len"], signature.as_bytes().len(), "{}", name(case));
    assert_eq!(case["signature_sha256"], sha256(signature), "{}", name(case));
    public.verify_with(&bytes(case, "message"), signature, options).unwrap();
}

/// Makes the key and signature of an entry of `signatures`, and checks them.
pub fn check_vector(case: &Value, runtime: &Runtime) {
    let key =
        SigningKey::from_seed(name(case).parse().unwrap(), &bytes(case, "seed"), runtime).unwrap();
    let context = bytes(case, "context");
    let opt_rand = bytes(case, "opt_rand");
    let mut options = hidden::any_prehash(Options::default().context(&context).deterministic());
    if !opt_rand.is_empty() {
        options = hidden::randomness(options, &opt_rand);
    }
    if let Some(hash) = case["prehash"].as_str() {
        options = options.prehash(hash.parse().unwrap());
    }
    let signature = key.sign_with(&bytes(case, "message"), &options).unwrap();
    assert_matches(case, &key.verifying_key(), &signature, &options);
}

/// Likewise for an entry with an `index`.
pub fn check_stateful_vector(case: &Value, runtime: &Runtime) {
    let algorithm = name(case).parse().unwrap();
    let index = case["index"].as_u64().unwrap();
    let mut state = hidden::State::new(algorithm, &bytes(case, "seed"), index, runtime).unwrap();
    let signature = state.sign(&bytes(case, "message"), runtime).unwrap();
    assert_matches(case, &state.verifying_key(runtime), &signature, &Options::default());
}

/// Makes one of SPHINCS-256's primitives.
pub type Make = fn(Cpu) -> Primitive;

/// Those primitives, by their part of an algorithm's name.
pub const PRIMITIVES: [(&str, Make); 5] = [
    ("chacha", |cpu| sphincs_hashes::ChaCha::with_cpu(cpu).into()),
    ("haraka", |cpu| sphincs_hashes::Haraka::with_cpu(cpu).into()),
    ("keccak", |cpu| sphincs_hashes::Keccak::with_cpu(cpu).into()),
    ("sha256", |cpu| sphincs_hashes::Sha256::with_cpu(cpu).into()),
    ("simpira", |cpu| sphincs_hashes::Simpira::with_cpu(cpu).into()),
];
