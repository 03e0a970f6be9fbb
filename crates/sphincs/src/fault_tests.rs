//! Signs with a hash that flips one bit.

use crate::algorithm::Algorithm;
use crate::algorithm::glitch::{GLITCH, RUNS};
use crate::error::{Error, ErrorKind};
use crate::hidden;
use crate::keys::{Options, SigningKey};
use crate::runtime::Runtime;
use crate::stateful::FileStore;

/// The result of `work` with a glitch in that run of calls, and how many runs it made.
fn with_glitch<R>(run: Option<usize>, work: impl FnOnce() -> R) -> (R, usize) {
    RUNS.set(0);
    GLITCH.set(run);
    let result = work();
    GLITCH.set(None);
    (result, RUNS.get())
}

/// Checks that `sign` computes twice, and releases nothing if a glitch hits either computation
/// anywhere. Returns what the glitches lead to without that defence.
fn glitches<T: PartialEq>(mut sign: impl FnMut(&Options) -> Result<T, Error>) -> Vec<T> {
    let plain = Options::default().deterministic();
    let (sound, runs) = with_glitch(None, || sign(&plain).unwrap());
    let (confirmed, twice) = with_glitch(None, || sign(&plain.redundant()).unwrap());
    assert!(confirmed == sound && twice == 2 * runs);

    let mut faults = [0; 2];
    for run in 0..twice {
        let error = with_glitch(Some(run), || sign(&plain.redundant())).0.err();
        // A glitch in the top tree also misses the public root.
        match error.map(|error| error.kind()) {
            Some(ErrorKind::Fault) => faults[run / runs] += 1,
            other => assert_eq!(other, Some(ErrorKind::DamagedKey), "run {run} of {twice}"),
        }
    }
    assert!(faults[0] > 0 && faults[0] == faults[1]);
    let results = (0..runs).filter_map(|run| with_glitch(Some(run), || sign(&plain)).0.ok());
    results.filter(|result| *result != sound).collect()
}

fn key(algorithm: Algorithm) -> SigningKey {
    let seed = Vec::from_iter((0..algorithm.seed_len()).map(|i| i as u8));
    SigningKey::from_seed(algorithm, &seed, &Runtime::default()).unwrap()
}

#[test]
fn a_glitch_that_verifying_would_miss_releases_no_signature() {
    let names = ["slh-dsa-sha2-128f", "sphincs-plus-haraka-128f-simple", "sphincs-256-haraka"];
    let algorithms = names.map(|name| name.parse().unwrap()).into_iter();
    for key in algorithms.chain([hidden::small_gravity()]).map(key) {
        let faulty = glitches(|options| key.sign_with(b"m", options));
        let public = key.verifying_key();
        let verifies = |signature| public.verify_with(b"m", signature, &Options::default()).is_ok();
        assert!(faulty.iter().any(verifies), "{}", key.algorithm());
    }
}

#[test]
fn a_glitch_releases_no_batch() {
    let key = key(hidden::small_gravity());
    let faulty = glitches(|options| {
        let mut batch = key.batch()?;
        batch.push(&b"m"[..])?;
        Ok(batch.sign_with(options)?.signature(0))
    });
    assert!(!faulty.is_empty());
}

#[test]
fn a_glitch_while_a_stateful_key_advances_stores_and_releases_nothing() {
    // The last leaf of a tree, after which the layer above signs the next tree's root.
    let algorithm = hidden::small_xmss(4, 2);
    let state = hidden::XmssState::new(algorithm, &[7; 96], 3, &Runtime::default()).unwrap();
    let before = state.encode();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("key");
    let faulty = glitches(|options| {
        std::fs::write(&path, before.as_bytes()).unwrap();
        let mut key = hidden::open_as(algorithm, FileStore::new(&path)).unwrap();
        let signature = key.sign_with(b"m", options);
        let after = std::fs::read_to_string(&path).unwrap();
        assert_eq!(signature.is_err(), after == *before);
        Ok((signature?, after))
    });
    // Without the defence, a wrong state is stored beside a sound signature.
    let public = state.verifying_key(&Runtime::default());
    let verifies = |signature| public.verify_with(b"m", signature, &Options::default()).is_ok();
    assert!(!faulty.is_empty() && faulty.iter().all(|(signature, _)| verifies(signature)));
}
