//! One round of `benches/wasm`: a line for each algorithm, operation and crate, with its best time.

#![cfg(target_family = "wasm")]

use std::hint::black_box;

use slh_dsa::signature::{Signer, Verifier};
use slh_dsa::{ParameterSet, Sha2_128f, Sha2_128s, Sha2_256f, Shake128f, Shake128s, Shake256f};
use sphincs::{Algorithm, Options, Runtime, Signature, SigningKey, hidden};
use sphincs_wasm::{now, print};

/// How long each benchmark is repeated. The engine optimises its code meanwhile.
const MILLISECONDS: f64 = 250.0;

/// The work of verifying depends on the message.
const MESSAGES: [&[u8]; 4] = [b"one", b"two", b"three", b"four"];

/// Prints the best milliseconds for each of the `count` operations that `work` does.
fn time<R>(name: [&str; 3], count: usize, work: impl Fn() -> R) {
    let end = now() + MILLISECONDS;
    let mut best = f64::INFINITY;
    while now() < end {
        let start = now();
        black_box(work());
        best = best.min(now() - start);
    }
    print(&format!("{} {}", name.join(" "), best / count as f64));
}

/// Returns the key, and its signatures of [`MESSAGES`].
fn ours(name: &str) -> (SigningKey, [Signature; 4]) {
    let algorithm: Algorithm = name.parse().unwrap();
    let seed = vec![1; algorithm.seed_len()];
    let key = SigningKey::from_seed(algorithm, &seed, &Runtime::default()).unwrap();
    let options = &Options::default().deterministic();
    let signatures = MESSAGES.map(|message| key.sign_with(message, options).unwrap());
    time([name, "sign", "sphincs"], 1, || {
        hidden::sign_uncached(&key, MESSAGES[0], options).unwrap()
    });
    let public = key.verifying_key();
    time([name, "verify", "sphincs"], MESSAGES.len(), || {
        for (message, signature) in MESSAGES.iter().zip(&signatures) {
            public.verify_with(message, signature, options).unwrap();
        }
    });
    (key, signatures)
}

/// The peer has the same key, and must make and accept the same signatures.
fn both<P: ParameterSet>(name: &str) {
    let (key, signatures) = ours(name);
    let signatures =
        signatures.map(|ours| slh_dsa::Signature::<P>::try_from(ours.as_bytes()).unwrap());
    let public = slh_dsa::VerifyingKey::<P>::try_from(key.verifying_key().as_bytes()).unwrap();
    let key = slh_dsa::SigningKey::<P>::try_from(&key.to_bytes()[..]).unwrap();
    time([name, "sign", "slh-dsa"], 1, || assert!(key.sign(MESSAGES[0]) == signatures[0]));
    time([name, "verify", "slh-dsa"], MESSAGES.len(), || {
        for (message, signature) in MESSAGES.iter().zip(&signatures) {
            public.verify(message, signature).unwrap();
        }
    });
}

#[allow(unsafe_code)]
// SAFETY: a library has no other `main`.
#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    both::<Sha2_128f>("slh-dsa-sha2-128f");
    both::<Sha2_128s>("slh-dsa-sha2-128s");
    both::<Sha2_256f>("slh-dsa-sha2-256f");
    both::<Shake128f>("slh-dsa-shake-128f");
    both::<Shake128s>("slh-dsa-shake-128s");
    both::<Shake256f>("slh-dsa-shake-256f");
    ours("sphincs-256-chacha");
    0
}
