//! Key generation, signing and verifying, on one core. SPHINCS-256 runs on every back end, and the
//! others on the one that detection chooses. Signing keeps no top tree, as with the peers.

use std::cell::LazyCell;

use criterion::Criterion;
use sphincs::hidden::{self, XmssState};
use sphincs::{
    Algorithm, Backend, Options, Runtime, Signature, SigningKey, Standing, VerifyingKey,
};
use sphincs_benches::{MANY, xmss_chacha};
use sphincs_core::{Node, Workspace};

use crate::timing::bench;

/// Signatures that verifying cycles through; a key's number of chain steps varies with each.
const VARIETY: u8 = 4;

fn verify(
    criterion: &mut Criterion,
    [name, backend]: [&str; 2],
    signed: impl FnOnce() -> (VerifyingKey, Vec<Signature>),
) {
    let signed = LazyCell::new(signed);
    let options = &Options::default();
    let messages: Vec<_> = (0..VARIETY).map(|i| [i]).collect();
    let pairs = || messages.iter().map(|message| &message[..]).zip(&signed.1);
    bench(criterion, ["verify", name, backend], VARIETY.into(), |b| {
        let (key, _) = &*signed;
        b.iter(|| {
            pairs().for_each(|(message, signature)| {
                key.verify_with(message, signature, options).unwrap()
            })
        });
    });
    if name.starts_with("slh-dsa") {
        bench(criterion, ["verify-many", name, backend], MANY, |b| {
            let many: Vec<_> = pairs().cycle().take(MANY).collect();
            b.iter(|| assert!(signed.0.verify_many(&many, options).iter().all(Result::is_ok)));
        });
    }
}

fn stateless(criterion: &mut Criterion, algorithm: Algorithm, runtime: &Runtime) {
    let name = &algorithm.to_string();
    let backend = &algorithm.backend(runtime).to_string();
    let generate = || SigningKey::generate_with(algorithm, runtime).unwrap();
    let key = LazyCell::new(generate);
    let sign =
        |key: &SigningKey, i: u8| hidden::sign_uncached(key, &[i], &Options::default()).unwrap();
    bench(criterion, ["keygen", name, backend], 1, |b| b.iter(generate));
    bench(criterion, ["sign", name, backend], 1, |b| {
        let key = &*key;
        b.iter(|| sign(key, 0));
    });
    verify(criterion, [name, backend], || {
        (key.verifying_key(), (0..VARIETY).map(|i| sign(&key, i)).collect())
    });
}

/// The signatures over which XMSS^MT's traversal is averaged: a whole lower tree.
const WALK: usize = 1024;

fn stateful(criterion: &mut Criterion, algorithm: Algorithm, runtime: &Runtime) {
    let name = &algorithm.to_string();
    let backend = &algorithm.backend(runtime).to_string();
    let generate = || XmssState::new(algorithm, &[1; 96], 0, runtime).unwrap();
    let walk = |state: &mut XmssState, count| {
        Vec::from_iter((0..count).map(|i| state.sign(&[i as u8], runtime).unwrap()))
    };
    bench(criterion, ["keygen", name, backend], 1, |b| b.iter(generate));
    bench(criterion, ["sign", name, backend], WALK, |b| {
        b.iter_batched_ref(generate, |state| walk(state, WALK), criterion::BatchSize::PerIteration);
    });
    verify(criterion, [name, backend], || {
        let mut state = generate();
        (state.verifying_key(runtime), walk(&mut state, VARIETY.into()))
    });
}

fn xmss_over_chacha(criterion: &mut Criterion) {
    let backend =
        "sphincs-256-chacha".parse::<Algorithm>().unwrap().backend(&Runtime::default()).to_string();
    let (name, scratch) = ("xmssmt-chacha-20-2", || vec![Node::default(); Workspace::FAST]);
    let generate = || {
        let mut cache = vec![Node::default(); xmss_chacha::SET.cache_len()];
        (xmss_chacha::generate(&mut cache, &mut scratch()).unwrap(), cache)
    };
    let walk = |cache: &mut [Node], count| {
        let (mut signature, mut scratch) = (vec![0; xmss_chacha::SET.signature_len()], scratch());
        (0..count).for_each(|index| {
            xmss_chacha::sign(cache, index, b"m", &mut scratch, &mut &mut signature[..]).unwrap()
        });
        signature
    };
    bench(criterion, ["keygen", name, &backend], 1, |b| b.iter(generate));
    bench(criterion, ["sign", name, &backend], WALK, |b| {
        b.iter_batched_ref(
            generate,
            |(_, cache)| walk(cache, WALK as u64),
            criterion::BatchSize::PerIteration,
        );
    });
    bench(criterion, ["verify", name, &backend], 1, |b| {
        let (root, mut cache) = generate();
        let mut scratch = scratch();
        let signature = walk(&mut cache, 1);
        b.iter(|| xmss_chacha::verify(&root, b"m", &signature, &mut scratch).unwrap());
    });
}

pub fn run(criterion: &mut Criterion) {
    let fastest = &Runtime::default();
    for algorithm in Algorithm::all() {
        let name = algorithm.to_string();
        if name.starts_with("sphincs-256") {
            let runtimes =
                Backend::available().map(|backend| (backend, Runtime::default().backend(backend)));
            for (_, runtime) in
                runtimes.filter(|(backend, runtime)| algorithm.backend(runtime) == *backend)
            {
                stateless(criterion, algorithm, &runtime);
            }
        } else if name == "xmssmt-sha2-20-2-256" {
            stateful(criterion, algorithm, fastest);
        } else if algorithm.standing() == Standing::Superseded {
            // The paper's choice of hash and mode.
            if name.contains("shake256") && name.ends_with("robust") {
                stateless(criterion, algorithm, fastest);
            }
        } else if !algorithm.is_stateful() {
            stateless(criterion, algorithm, fastest);
        }
    }
    xmss_over_chacha(criterion);
}
