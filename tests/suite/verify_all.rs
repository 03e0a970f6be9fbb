//! Signatures that share lanes and threads get the verdicts that they would get alone.

use sphincs::hidden::{self, State};
use sphincs::{
    Algorithm, ErrorKind, Options, Prehash, Runtime, Signature, SigningKey, VerifyingKey,
};

use crate::support::{runtimes, seed};

#[derive(Clone)]
struct Case {
    key: VerifyingKey,
    message: Vec<u8>,
    signature: Signature,
}

/// A valid case for each of `count` keys.
fn signed(algorithm: Algorithm, count: u8, options: &Options) -> Vec<Case> {
    let runtime = &Runtime::default();
    let case = |variety: u8| {
        let seed = &seed(algorithm, variety);
        let message = vec![variety; variety.into()];
        if algorithm.is_stateful() {
            let mut state = State::new(algorithm, seed, 0, runtime).unwrap();
            // Each key signs at another index.
            let signatures = (0..=variety).map(|_| state.sign(&message, runtime).unwrap());
            let signature = Vec::from_iter(signatures).pop().unwrap();
            return Case { key: state.verifying_key(runtime), message, signature };
        }
        let key = SigningKey::from_seed(algorithm, seed, runtime).unwrap();
        let signature = key.sign_with(&message, options).unwrap();
        Case { key: key.verifying_key(), message, signature }
    };
    (0..count).map(case).collect()
}

/// Copies of `case` that are not valid, each in another way.
fn spoiled(case: &Case, other: &VerifyingKey) -> Vec<Case> {
    let with_key = |key: VerifyingKey| Case { key, ..case.clone() };
    let with_signature = |bytes: &[u8]| Case { signature: bytes.into(), ..case.clone() };
    let flipped = |bytes: &[u8], from_end: usize| {
        let mut bytes = bytes.to_vec();
        *bytes.iter_mut().nth_back(from_end).unwrap() ^= 1;
        bytes
    };
    let changed_key = |from_end| {
        let bytes = flipped(case.key.as_bytes(), from_end);
        with_key(VerifyingKey::from_bytes(case.key.algorithm(), &bytes).unwrap())
    };
    let signature = case.signature.as_bytes();
    vec![
        with_key(other.clone()),
        changed_key(0),
        changed_key(case.key.as_bytes().len() * 2 / 3),
        with_signature(&flipped(signature, 0)),
        with_signature(&flipped(signature, signature.len() / 2)),
        with_signature(&signature[1..]),
        with_signature(&[]),
        Case { message: b"other".into(), ..case.clone() },
    ]
}

/// The kind of each case's error, when all are checked in one call.
fn verdicts(cases: &[Case], options: &Options) -> Vec<Option<ErrorKind>> {
    let all = cases.iter().map(|case| (&case.key, &case.message[..], &case.signature));
    let results = sphincs::verify_all(&Vec::from_iter(all), options);
    results.into_iter().map(|result| result.err().map(|error| error.kind())).collect()
}

fn on(runtime: &Runtime, cases: &[Case]) -> Vec<Case> {
    let moved = |case: &Case| Case { key: case.key.clone().with_runtime(runtime), ..case.clone() };
    cases.iter().map(moved).collect()
}

fn algorithms() -> Vec<Algorithm> {
    let names = [
        "slh-dsa-sha2-128f",
        "slh-dsa-sha2-192f",
        "slh-dsa-shake-128f",
        "sphincs-plus-haraka-128f-robust",
        "sphincs-plus-sha256-128f-robust",
        "sphincs-plus-shake256-128f-robust",
        "sphincs-256-chacha",
        "sphincs-256-haraka",
    ];
    let small = [hidden::small_gravity(), hidden::small_xmss(6, 2)];
    names.map(|name| name.parse().unwrap()).into_iter().chain(small).collect()
}

#[test]
fn keys_that_share_lanes_keep_their_own_verdicts() {
    const KEYS: usize = 19;
    let options = &Options::default();
    for algorithm in algorithms() {
        let mut cases = signed(algorithm, KEYS as u8, options);
        cases.extend(spoiled(&cases[3], &cases[4].key));
        let expected = (0..cases.len()).map(|i| (i >= KEYS).then_some(ErrorKind::InvalidSignature));
        let expected = Vec::from_iter(expected);
        for runtime in runtimes(algorithm) {
            let cases = on(&runtime, &cases);
            for start in [0, 12, 17, KEYS] {
                assert_eq!(verdicts(&cases[start..], options), expected[start..], "{algorithm}");
            }
        }
    }
}

#[test]
fn mixed_algorithms_come_back_in_order_on_any_threads() {
    let options = &Options::default();
    let keys = algorithms().into_iter().map(|algorithm| signed(algorithm, 3, options));
    let keys = Vec::from_iter(keys);
    let mut cases = Vec::from_iter((0..3).flat_map(|i| keys.iter().map(move |of| of[i].clone())));
    for case in cases.iter_mut().step_by(7) {
        case.message.push(0);
    }
    let expected = (0..cases.len()).map(|i| (i % 7 == 0).then_some(ErrorKind::InvalidSignature));
    let expected = Vec::from_iter(expected);
    for threads in [1, 2, 5] {
        assert_eq!(verdicts(&on(&Runtime::default().threads(threads), &cases), options), expected);
    }
    assert_eq!(verdicts(&[], options), []);
}

#[test]
fn an_option_that_one_algorithm_lacks_fails_only_its_signatures() {
    let options = &Options::default().context(b"all").prehash(Prehash::Sha2_512);
    let mut cases = signed("slh-dsa-sha2-128f".parse().unwrap(), 2, options);
    cases.insert(1, signed(hidden::small_gravity(), 1, &Options::default()).remove(0));
    assert_eq!(verdicts(&cases, options), [None, Some(ErrorKind::InvalidInput), None]);
}
