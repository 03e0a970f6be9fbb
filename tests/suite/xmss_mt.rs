use proptest::prelude::*;
use sphincs::hidden::{State, small_xmss};
use sphincs::spki::EncodePublicKey;
use sphincs::{Algorithm, Runtime, VerifyingKey};

use crate::support::{
    all_cores, assert_says, check_stateful_vector, is_valid, name, runtimes, seed, seeded, vectors,
};

fn check(wanted: impl Fn(&str) -> bool, runtime: &Runtime) {
    let cases: Vec<_> =
        vectors("xmss-mt", "signatures").into_iter().filter(|case| wanted(name(case))).collect();
    assert!(!cases.is_empty());
    cases.iter().for_each(|case| check_stateful_vector(case, runtime));
}

fn has_tall_trees(name: &str) -> bool {
    name.contains("40-2-") || name.contains("60-3-")
}

#[test]
fn vectors_match() {
    check(|name| !has_tall_trees(name), &all_cores());
}

#[test]
fn small_vectors_match_on_every_back_end() {
    let algorithm = "xmssmt-sha2-20-4-256";
    runtimes(algorithm.parse().unwrap())
        .iter()
        .for_each(|runtime| check(|name| name == algorithm, runtime));
}

#[test]
#[ignore = "minutes for each tree of height 20"]
fn tall_vectors_match() {
    check(has_tall_trees, &all_cores());
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn the_traversal_equals_plain_treehash_at_every_index(variety: u8) {
        for (height, layers) in [(6, 3), (6, 2), (7, 1)] {
            let algorithm = small_xmss(height, layers);
            let runtime = &Runtime::default();
            let at = |index| State::new(algorithm, &seed(algorithm, variety), index, runtime).unwrap();
            let mut walker = at(0);
            for index in 0..1 << height {
                let walked = walker.sign(b"m", runtime).unwrap();
                prop_assert_eq!(&walked, &at(index).sign(b"m", runtime).unwrap(), "{} at {}", algorithm, index);
                prop_assert!(is_valid(&walker.verifying_key(runtime), b"m", walked.as_bytes()));
            }
        }
    }
}

#[test]
fn a_walk_from_a_high_index_crosses_into_new_trees() {
    let algorithm = "xmssmt-sha2-60-12-256".parse().unwrap();
    let runtime = &all_cores();
    let mut state = State::new(algorithm, &seed(algorithm, 0), (1 << 55) - 3, runtime).unwrap();
    for _ in 0..40 {
        let mut signature = Vec::from(state.sign(b"m", runtime).unwrap());
        assert!(is_valid(&state.verifying_key(runtime), b"m", &signature));
        signature[0] |= 0x10;
        assert!(!is_valid(&state.verifying_key(runtime), b"m", &signature), "an index beyond 2^60");
    }
}

#[test]
fn a_raw_public_key_must_carry_its_sets_identifier() {
    assert_says!(
        VerifyingKey::from_bytes("xmssmt-sha2-20-2-256".parse().unwrap(), &[2; 68]),
        "identifier"
    );
}

#[test]
fn sets_that_sp_800_208_does_not_approve_are_refused_by_name() {
    for (name, approved, identifier) in [
        ("xmss-sha2-10-512", "xmss-sha2-10-256", 4),
        ("xmss-shake-16-256", "xmss-sha2-10-256", 8),
        ("xmss-shake-20-512", "xmss-sha2-10-256", 12),
        ("xmssmt-sha2-20-2-512", "xmssmt-sha2-20-2-256", 9),
        ("xmssmt-shake-40-8-256", "xmssmt-sha2-20-2-256", 21),
        ("xmssmt-shake-60-12-512", "xmssmt-sha2-20-2-256", 32),
    ] {
        let words = &format!("{name} is not supported");
        assert_says!(name.to_uppercase().parse::<Algorithm>(), words);
        let raw = [&[0, 0, 0, 1][..], &[7; 64]].concat();
        let key = VerifyingKey::from_bytes(approved.parse().unwrap(), &raw).unwrap();
        let mut der = key.to_public_key_der().unwrap().into_vec();
        let last = der.len() - 65;
        der[last] = identifier;
        assert_says!(VerifyingKey::from_der(&der), words);
    }
}
