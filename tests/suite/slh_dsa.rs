use std::thread;

use sha2::{Digest, Sha512};
use sphincs::{Algorithm, ErrorKind, Options, Prehash, Runtime, Signature, Signer, SigningKey};

use crate::support::{all_cores, assert_says, check_vector, key, name, runtimes, vectors};

/// The slow sets run on the default back end, and the fast ones on all.
fn check_file(file: &str) {
    for case in vectors(file, "signatures") {
        let algorithm: Algorithm = name(&case).parse().unwrap();
        let runtimes = if name(&case).contains("f-") || name(&case).ends_with('f') {
            runtimes(algorithm)
        } else {
            vec![all_cores()]
        };
        runtimes.iter().for_each(|runtime| check_vector(&case, runtime));
    }
}

#[test]
fn fips_205_vectors_match() {
    check_file("slh-dsa");
}

#[test]
fn round_2_vectors_match() {
    check_file("sphincs-plus");
}

#[test]
fn signing_is_hedged_unless_asked() {
    let key = key("slh-dsa-sha2-128f");
    assert_ne!(key.sign(b"m"), key.sign(b"m"));
    let deterministic = || key.sign_with(b"m", &Options::default().deterministic()).unwrap();
    assert_eq!(deterministic(), deterministic());
}

#[test]
fn a_callers_digest_signs_like_its_message() {
    let key = key("slh-dsa-shake-192f");
    let options = Options::default().context(b"c").prehash(Prehash::Sha2_512).deterministic();
    let digest = Sha512::digest(b"message");
    let public = key.verifying_key();
    let signature = key.sign_digest(&digest, &options).unwrap();
    assert_eq!(signature, key.sign_with(b"message", &options).unwrap());
    public.verify_digest(&digest, &signature, &options).unwrap();
    assert!(public.verify_with(&digest, &signature, &Options::default().context(b"c")).is_err());
    assert_says!(key.sign_digest(&digest[1..], &options), "has 64 bytes, not 63");
    assert_says!(key.sign_digest(&digest, &Options::default()), "pre-hash");
}

#[test]
fn short_hashes_and_long_contexts_are_refused() {
    let key = key("slh-dsa-sha2-192f");
    assert_says!(
        key.sign_with(b"", &Options::default().prehash(Prehash::Sha2_256)),
        "48 bytes or more"
    );
    assert_says!(key.sign_with(b"", &Options::default().context(&[0; 256])), "at most 255");
    assert!(key.sign_with(b"", &Options::default().context(&[0; 255])).is_ok());
}

#[test]
fn verify_many_gives_each_signature_its_own_verdict() {
    let plain = Options::default();
    for (name, options) in [
        ("slh-dsa-sha2-128f", plain.context(b"many")),
        ("slh-dsa-sha2-192f", plain.prehash(Prehash::Sha3_512)),
        ("slh-dsa-shake-128f", plain),
        ("sphincs-plus-haraka-192f-robust", plain),
        ("sphincs-256-haraka", plain),
    ] {
        let key = key(name);
        let messages = Vec::from_iter((0..23).map(|i| vec![i as u8; i]));
        let mut signatures: Vec<_> = messages
            .iter()
            .map(|message| Vec::from(key.sign_with(message, &options).unwrap()))
            .collect();
        signatures[2][5000] ^= 1;
        signatures[7].pop();
        signatures[8].push(0);
        signatures[17].clear();
        signatures.swap(20, 22);
        let signatures: Vec<_> = signatures.into_iter().map(Signature::from).collect();
        let signed: Vec<_> = messages.iter().map(Vec::as_slice).zip(&signatures).collect();
        for runtime in runtimes(key.algorithm()) {
            let results = key.verifying_key().with_runtime(&runtime).verify_many(&signed, &options);
            assert_eq!(
                Vec::from_iter((0..23).filter(|&i| results[i].is_err())),
                [2, 7, 8, 17, 20, 22],
                "{name}"
            );
        }
        assert!(key.verifying_key().verify_many(&[], &options).is_empty());
    }
}

#[test]
fn a_root_that_is_not_the_seeds_is_an_error() {
    let key = key("slh-dsa-sha2-128f");
    for position in [0, 32, 63] {
        let mut bytes = key.to_bytes();
        bytes[position] ^= 1;
        let error =
            SigningKey::from_bytes(key.algorithm(), &bytes, &Runtime::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DamagedKey);
    }
}

#[test]
fn the_largest_sets_work_on_a_small_stack() {
    for name in ["slh-dsa-sha2-256f", "slh-dsa-shake-256f", "sphincs-256-keccak", "gravity-s"] {
        let work = move || {
            let key = SigningKey::generate(name.parse().unwrap()).unwrap();
            let signature = key.sign(b"m");
            key.verifying_key()
                .verify_many(&[(b"m", &signature), (b"m", &signature)], &Options::default())
        };
        let results =
            thread::Builder::new().stack_size(128 * 1024).spawn(work).unwrap().join().unwrap();
        assert!(results.iter().all(Result::is_ok));
    }
}
