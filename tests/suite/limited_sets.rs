//! The sets of NIST SP 800-230, and other keys whose files hold a level of their tall tree.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use sphincs::spki::EncodePublicKey;
use sphincs::{Algorithm, Options, Runtime, SigningKey, Standing, VerifyingKey};

use crate::support::{
    all_cores, assert_says, bytes, check_vector, is_valid, key, name, runtimes, vectors,
};

const TALL: &str = "custom-sha2-n16-h13-d1-a10-k20-w4-q10";

#[test]
fn the_six_sets_are_drafts_and_their_custom_spellings_stay_custom() {
    let drafts = Vec::from_iter(Algorithm::all().filter(|set| set.standing() == Standing::Draft));
    assert_eq!(drafts.len(), 6);
    for hash in ["sha2", "shake"] {
        for (set, numbers, len) in [
            ("128-24", "n16-h22-d1-a24-k6-w4", 3856),
            ("192-24", "n24-h21-d1-a25-k9-w8", 7752),
            ("256-24", "n32-h21-d1-a25-k12-w4", 14944),
        ] {
            let named: Algorithm = format!("SLH-DSA-{hash}-{set}").parse().unwrap();
            let spelling = format!("custom-{hash}-{numbers}-q24");
            let custom: Algorithm = spelling.parse().unwrap();
            assert!(drafts.contains(&named));
            assert_eq!(custom.to_string(), spelling);
            assert_eq!(custom.standing(), Standing::NonStandard);
            for algorithm in [named, custom] {
                assert_eq!(algorithm.signature_len(), len..=len);
                assert_eq!(algorithm.signatures_log2(), 24);
                let key =
                    VerifyingKey::from_bytes(algorithm, &vec![7; named.public_key_len()]).unwrap();
                let name = algorithm.to_string();
                let header = [b"sphincs\0\x01p", &[name.len() as u8][..], name.as_bytes()].concat();
                assert_eq!(key.to_der(), [&header, key.as_bytes()].concat());
                assert_eq!(VerifyingKey::from_pem(key.to_pem()).unwrap(), key);
                assert!(key.to_public_key_der().is_err());
            }
        }
    }
}

#[test]
fn signatures_verify_and_altered_ones_do_not_on_every_back_end() {
    for case in vectors("limited-sets", "verify") {
        let algorithm = name(&case).parse().unwrap();
        let key = VerifyingKey::from_bytes(algorithm, &bytes(&case, "public_key")).unwrap();
        for runtime in &runtimes(algorithm) {
            let key = key.clone().with_runtime(runtime);
            let verdict = is_valid(&key, &bytes(&case, "message"), &bytes(&case, "signature"));
            assert_eq!(case["valid"], verdict, "{algorithm}: {}", case["note"]);
        }
    }
}

#[test]
#[ignore = "billions of hashes"]
fn slow_keys_and_signatures_match() {
    vectors("limited-sets", "signatures").iter().for_each(|case| check_vector(case, &all_cores()));
}

/// A runtime, and how often it has reported on a tree that is being built.
fn counting_reports() -> (Runtime, Arc<AtomicUsize>) {
    let reports = Arc::new(AtomicUsize::new(0));
    let counter = reports.clone();
    (all_cores().progress(move |_, _| _ = counter.fetch_add(1, Relaxed)), reports)
}

/// The file that format 1 has for the key of `der`.
fn without_tree(der: &[u8], name: &str) -> Vec<u8> {
    let seed_len = name.parse::<Algorithm>().unwrap().seed_len();
    let mut early = der[..11 + name.len() + seed_len + 32 + 32].to_vec();
    early[8] = 1;
    sphincs_tests::resealed(&early)
}

#[test]
fn a_tall_tree_is_built_once_and_a_file_of_format_1_gains_it() {
    let options = &Options::default().deterministic();
    for name in
        [TALL, "custom-shake-n24-h12-d1-a10-k30-w2-q10", "custom-sha2-n32-h24-d2-a10-k40-w2-q20"]
    {
        let key = key(name);
        let expected = key.sign_with(b"m", options).unwrap();
        let der = key.to_der();
        let early = without_tree(&der, name);
        assert_eq!(der[8], 2);
        assert_eq!(der.len(), early.len() + 4096 * key.verifying_key().as_bytes().len() / 2);
        for (file, is_rebuilt) in [(&der[..], false), (&early, true)] {
            let (runtime, reports) = counting_reports();
            let loaded = SigningKey::decode(file, None, &runtime).unwrap();
            assert_eq!(loaded.sign_with(b"m", options).unwrap(), expected);
            assert_eq!(reports.load(Relaxed) > 0, is_rebuilt);
            assert_eq!(loaded.to_der(), der);
        }
    }
}

#[test]
fn a_damaged_tree_is_refused_on_loading() {
    let der = key(TALL).to_der();
    let start = without_tree(&der, TALL).len();
    for position in [start, start + 30_000, der.len() - 1] {
        let mut damaged = der.to_vec();
        damaged[position] ^= 1;
        assert_says!(SigningKey::from_der(&damaged), "its cache does not lead");
    }
    for len in [start, der.len() - 1] {
        assert_says!(SigningKey::from_der(&der[..len]), "its cache does not lead");
    }
}
