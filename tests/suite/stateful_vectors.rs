//! The answers for LMS and HSS, and for XMSS with the later sets of XMSS^MT.

use std::collections::HashMap;

use serde_json::Value;
use sphincs::hidden::State;
use sphincs::{Algorithm, ErrorKind, Index, Options, Runtime, Signature, VerifyingKey};

use crate::support::{all_cores, assert_matches, bytes, name, runtimes, vectors};

const FILES: [&str; 2] = ["lms", "xmss"];

fn cases(section: &str, wanted: impl Fn(&str) -> bool) -> Vec<Value> {
    let mut cases = FILES.map(|file| vectors(file, section)).concat();
    cases.retain(|case| wanted(name(case)));
    assert!(!cases.is_empty());
    cases
}

fn algorithm(case: &Value) -> Algorithm {
    name(case).parse().unwrap()
}

/// The height of its tallest tree.
fn height(name: &str) -> u32 {
    let parts = Vec::from_iter(name.split('-'));
    let number = |i: usize| parts[i].parse::<u32>().unwrap();
    match parts[0] {
        "xmss" => number(2),
        "xmssmt" => number(2) / number(3),
        _ => {
            parts[3..].iter().filter_map(|part| part.strip_prefix('h')?.parse().ok()).max().unwrap()
        }
    }
}

fn check(wanted: impl Fn(&str) -> bool, runtimes: impl Fn(Algorithm) -> Vec<Runtime>) {
    let keys = cases("keys", &wanted);
    let signatures = FILES.map(|file| vectors(file, "signatures")).concat();
    for case in signatures.iter().filter(|case| wanted(name(case))) {
        for runtime in &runtimes(algorithm(case)) {
            let index = case["index"].as_u64().unwrap();
            let mut state =
                State::new(algorithm(case), &bytes(case, "seed"), index, runtime).unwrap();
            let signature = state.sign(&bytes(case, "message"), runtime).unwrap();
            let public = state.verifying_key(runtime);
            assert_matches(case, &public, &signature, &Options::default());
            let found = public.inspect(&signature).unwrap();
            assert_eq!(found.algorithm, algorithm(case));
            assert_eq!(found.index, Some(Index::from(index)));
            for key in keys.iter().filter(|key| is_same_key(key, case)) {
                assert_eq!(public.as_bytes(), bytes(key, "public_key"), "{}", name(key));
            }
        }
    }
    for case in keys.iter().filter(|key| !signatures.iter().any(|case| is_same_key(key, case))) {
        for runtime in &runtimes(algorithm(case)) {
            let state = State::new(algorithm(case), &bytes(case, "seed"), 0, runtime).unwrap();
            let public = state.verifying_key(runtime);
            assert_eq!(public.as_bytes(), bytes(case, "public_key"), "{}", name(case));
        }
    }
}

fn is_same_key(a: &Value, b: &Value) -> bool {
    a["algorithm"] == b["algorithm"] && a["seed"] == b["seed"]
}

#[test]
fn small_keys_and_signatures_match_on_every_back_end() {
    check(|name| height(name) == 5, runtimes);
}

#[test]
fn keys_and_signatures_of_height_10_match() {
    check(|name| height(name) == 10, |_| vec![all_cores()]);
}

#[test]
#[ignore = "tall trees"]
fn slow_keys_and_signatures_match() {
    check(|name| height(name) > 10, |_| vec![all_cores()]);
}

#[test]
fn others_signatures_verify_and_altered_ones_do_not_on_every_back_end() {
    let options = &Options::default();
    let mut by_back_end = HashMap::<_, Vec<_>>::new();
    for case in cases("verify", |_| true) {
        let Ok(key) = VerifyingKey::from_bytes(algorithm(&case), &bytes(&case, "public_key"))
        else {
            assert_eq!(case["note"], "OID of another set of equal size");
            continue;
        };
        let signature = Signature::from(bytes(&case, "signature"));
        let expected =
            if case["valid"] == true { Ok(()) } else { Err(ErrorKind::InvalidSignature) };
        for runtime in runtimes(key.algorithm()) {
            let key = key.clone().with_runtime(&runtime);
            let message = bytes(&case, "message");
            let verdict = key.verify_with(&message, &signature, options);
            assert_eq!(
                verdict.map_err(|error| error.kind()),
                expected,
                "{}: {}",
                name(&case),
                case["note"]
            );
            let together = by_back_end.entry(key.algorithm().backend(&runtime)).or_default();
            together.push((key, message, signature.clone(), expected));
        }
    }
    for cases in by_back_end.values() {
        let signed =
            cases.iter().map(|(key, message, signature, _)| (key, &message[..], signature));
        let verdicts = sphincs::verify_all(&Vec::from_iter(signed), options);
        let verdicts = verdicts.into_iter().map(|verdict| verdict.map_err(|error| error.kind()));
        assert!(verdicts.eq(cases.iter().map(|case| case.3)));
    }
}
