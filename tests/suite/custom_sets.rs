use proptest::prelude::*;
use sphincs::params::ParameterSet;
use sphincs::{Algorithm, Options, Runtime, SigningKey, Standing};

use crate::model::{Model, Suite};
use crate::support::{all_cores, assert_set_is_refused, is_valid, key, runtimes, seed, seeded};

/// The set with the fewest FORS trees, from `min_k` on, that is strong enough for one signature.
fn smallest(suite: Suite, [n, h, d, a, min_k, w]: [u32; 6]) -> (Algorithm, [u32; 6]) {
    let (hash, mode) = match suite {
        Suite::Sha2 => ("sha2", ""),
        Suite::Shake => ("shake", ""),
        Suite::Round2Robust => ("shake256", "-robust"),
    };
    let set = |k| {
        Some((
            format!("custom-{hash}-n{n}-h{h}-d{d}-a{a}-k{k}-w{w}-q0{mode}").parse().ok()?,
            [n, h, d, a, k, w],
        ))
    };
    (min_k..=64).find_map(set).unwrap()
}

fn assert_equals_model(
    suite: Suite,
    values: [u32; 6],
    message: &[u8],
    runtimes: impl Fn(Algorithm) -> Vec<Runtime>,
) {
    let (algorithm, values) = smallest(suite, values);
    let seed = seed(algorithm, 1);
    let mut expected = None;
    for runtime in runtimes(algorithm) {
        let key = SigningKey::from_seed(algorithm, &seed, &runtime).unwrap();
        let root = &key.to_bytes()[seed.len()..];
        let expected = expected
            .get_or_insert_with(|| Model { suite, values, seed: &seed }.sign(root, message));
        assert!(
            key.sign_with(message, &Options::default().deterministic()).unwrap().as_bytes()
                == expected,
            "{algorithm}"
        );
        assert!(is_valid(&key.verifying_key(), message, expected), "{algorithm}");
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn small_sets_equal_the_model_on_every_back_end(height in 1..5u32, d in 2..4u32, a in 4..9u32, min_k in 1..64u32, message: Vec<u8>) {
        for suite in [Suite::Sha2, Suite::Shake, Suite::Round2Robust] {
            for (n, w, d) in [(16, 4, 1), (24, 8, d), (24, 8, 1), (32, 16, d), (16, 256, 1), (24, 256, d), (32, 4, d), (32, 2, 1), (24, 64, 1)] {
                assert_equals_model(suite, [n, height * d, d, a, min_k, w], &message, runtimes);
            }
        }
    }
}

#[test]
fn fors_trees_above_height_16_equal_the_model() {
    assert_equals_model(Suite::Sha2, [16, 2, 1, 18, 1, 16], b"m", runtimes);
}

#[test]
fn a_hypertree_above_height_16_equals_the_model() {
    assert_equals_model(Suite::Sha2, [16, 17, 1, 6, 1, 4], b"m", |_| vec![all_cores()]);
}

#[test]
fn a_64_bit_tree_index_equals_the_model() {
    assert_equals_model(Suite::Sha2, [16, 65, 65, 4, 1, 4], b"m", runtimes);
}

const LIMITED: [(&str, usize, u32); 3] = [
    ("n16-h22-d1-a24-k6-w4-q24", 3856, 128_630),
    ("n24-h21-d1-a25-k9-w8-q24", 7752, 193_690),
    ("n32-h21-d1-a25-k12-w4-q24", 14_944, 256_839),
];

#[test]
fn the_limited_signature_sets_are_accepted() {
    for ((set, len, millibits), hash) in
        LIMITED.into_iter().flat_map(|set| [(set, "sha2"), (set, "shake")])
    {
        let set: ParameterSet = format!("custom-{hash}-{set}").parse().unwrap();
        assert_eq!(set.algorithm().unwrap().signature_len(), len..=len);
        assert_eq!((set.fors_bits() * 1e3).round() as u32, millibits);
    }
}

#[test]
fn a_key_file_keeps_its_set() {
    let key = SigningKey::from_pem(key("CUSTOM_sha2_n16_h8_d2_a8_k30_w4_q8").to_pem()).unwrap();
    assert_eq!(key.algorithm().to_string(), "custom-sha2-n16-h8-d2-a8-k30-w4-q8");
    assert_eq!(key.algorithm().standing(), Standing::NonStandard);
    assert_eq!(key.algorithm().signatures_log2(), 8);
    assert_eq!(
        "custom-sha2-n16-h63-d7-a12-k14-w16-q64".parse::<Algorithm>().unwrap(),
        Algorithm::default()
    );
}

#[test]
fn bad_sets_are_refused_also_from_a_key_file() {
    for (set, cause) in [
        ("sha2-n16-h8-d2-a8-k30-w8-q8", "lg w must divide 8n"),
        ("sha2-n16-h8-d3-a8-k30-w4-q8", "d must divide h"),
        ("sha2-n16-h8-d0-a8-k30-w4-q8", "d must divide h"),
        ("sha2-n16-h70-d14-a8-k30-w4-q8", "at most 64"),
        ("sha2-n20-h8-d2-a8-k30-w4-q8", "n must be"),
        ("sha2-n16-h8-d2-a8-k30-w4-q8-robust", "the hash must be"),
        ("sha2-n16-h8-d2-a8-k30-w4", "malformed name"),
        ("sha2-n16-h8-d2-a8-k10-w4-q8", "weaker than its stated level"),
        ("sha2-n16-h8-d2-a8-k30-w4-q64", "weaker than its stated level"),
        ("sha2-n16-h60-d2-a20-k30-w16-q8", "too large"),
    ] {
        assert_set_is_refused(&format!("custom-{set}"), cause);
    }
}
