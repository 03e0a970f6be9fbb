//! Key generation, signing and verifying, on one core. SPHINCS-256 runs on every back end, and the
//! others on the one that detection chooses. Signing keeps no top tree, as with the peers.

use sphincs::hidden::{self, XmssState};
use sphincs::{
    Algorithm, Backend, Error, Options, Runtime, Signature, SigningKey, Standing, VerifyingKey,
};
use sphincs_benches::{MANY, xmss_chacha};
use sphincs_core::{Node, Workspace};

use crate::signed::Signed;
use crate::suite::{Lazy, Suite, keep, lazy};

/// The one stateful set that is timed.
pub const XMSS_MT: &str = "xmssmt-sha2-20-2-256";
/// The signatures over which XMSS^MT's traversal is averaged: a whole lower tree.
pub const WALK: usize = 1024;

type Pair<'a> = (&'a [u8], &'a Signature);
type Verify = fn(&VerifyingKey, &[Pair], &Options) -> Vec<Result<(), Error>>;

/// The ways to verify [`MANY`] signatures at once. The report gives each `verify-*` a column.
const IN_BULK: &[(&str, Verify)] =
    &[("verify-many", |key, pairs, options| key.verify_many(pairs, options))];

fn verify(
    suite: &mut Suite,
    [name, backend]: [&str; 2],
    signed: Lazy<(VerifyingKey, Signed<Signature>)>,
) {
    suite.add_using(["verify", name, backend], MANY, signed, |(key, signed)| {
        let options = &Options::default();
        signed
            .verify_each(|message, signature| key.verify_with(message, signature, options).is_ok())
    });
    for (operation, verify) in IN_BULK {
        suite.add_using([operation, name, backend], MANY, signed, |(key, signed)| {
            let verdicts = verify(key, &Vec::from_iter(signed.pairs()), &Options::default());
            assert_eq!(verdicts.iter().flatten().count(), MANY);
        });
    }
}

/// The same key in every run, so that runs verify the same signatures.
pub fn fixed_key(algorithm: Algorithm, runtime: &Runtime) -> SigningKey {
    let seed = Vec::from_iter((0..algorithm.seed_len()).map(|i| i as u8));
    SigningKey::from_seed(algorithm, &seed, runtime).unwrap()
}

pub fn signed_by(key: &SigningKey) -> (VerifyingKey, Signed<Signature>) {
    let options = &Options::default().deterministic();
    (key.verifying_key(), Signed::by(|message| key.sign_with(message, options).unwrap()))
}

fn stateless(suite: &mut Suite, algorithm: Algorithm, runtime: &'static Runtime) {
    let name = &algorithm.to_string();
    let backend = &algorithm.backend(runtime).to_string();
    let key = lazy(move || fixed_key(algorithm, runtime));
    suite.add(["keygen", name, backend], 1, move || {
        SigningKey::generate_with(algorithm, runtime).unwrap()
    });
    suite.add_using(["sign", name, backend], 1, key, |key| {
        hidden::sign_uncached(key, &[0], &Options::default()).unwrap()
    });
    verify(suite, [name, backend], lazy(|| signed_by(key)));
}

fn stateful(suite: &mut Suite, algorithm: Algorithm, runtime: &'static Runtime) {
    let name = &algorithm.to_string();
    let backend = &algorithm.backend(runtime).to_string();
    let generate = move || XmssState::new(algorithm, &[1; 96], 0, runtime).unwrap();
    suite.add(["keygen", name, backend], 1, generate);
    suite.add_consuming(["sign", name, backend], WALK, generate, |state| {
        (0..WALK).for_each(|i| drop(state.sign(&[i as u8], runtime).unwrap()))
    });
    let signed = lazy(move || {
        let mut state = generate();
        (state.verifying_key(runtime), Signed::by(|message| state.sign(message, runtime).unwrap()))
    });
    verify(suite, [name, backend], signed);
}

fn xmss_over_chacha(suite: &mut Suite) {
    let name = "xmssmt-chacha-20-2";
    let chacha: Algorithm = "sphincs-256-chacha".parse().unwrap();
    let backend = &chacha.backend(&Runtime::default()).to_string();
    let scratch = || vec![Node::default(); Workspace::FAST];
    let generate = move || {
        let mut cache = vec![Node::default(); xmss_chacha::SET.cache_len()];
        (xmss_chacha::generate(&mut cache, &mut scratch()).unwrap(), cache)
    };
    // The root, and a function that signs at each index in turn.
    let signer = move || {
        let (root, mut cache) = generate();
        let mut scratch = scratch();
        let mut indices = 0..;
        (root, move |message: &[u8]| {
            let mut signature = vec![0; xmss_chacha::SET.signature_len()];
            let index = indices.next().unwrap();
            let sink = &mut &mut signature[..];
            xmss_chacha::sign(&mut cache, index, message, &mut scratch, sink).unwrap();
            signature
        })
    };
    suite.add(["keygen", name, backend], 1, generate);
    suite.add_consuming(["sign", name, backend], WALK, signer, |(_, sign)| {
        (0..WALK).for_each(|i| drop(sign(&[i as u8])))
    });
    let signed = lazy(move || {
        let (root, sign) = signer();
        (root, Signed::by(sign))
    });
    let mut scratch = scratch();
    suite.add_using(["verify", name, backend], MANY, signed, move |(root, signed)| {
        signed.verify_each(|message, signature| {
            xmss_chacha::verify(root, message, signature, &mut scratch).is_ok()
        })
    });
}

pub fn add(suite: &mut Suite) {
    let fastest = keep(Runtime::default());
    for algorithm in Algorithm::all() {
        let name = algorithm.to_string();
        if name.starts_with("sphincs-256") {
            for backend in Backend::available() {
                let runtime = Runtime::default().backend(backend);
                if algorithm.backend(&runtime) == backend {
                    stateless(suite, algorithm, keep(runtime));
                }
            }
        } else if name == XMSS_MT {
            stateful(suite, algorithm, fastest);
        } else if algorithm.standing() == Standing::Superseded {
            // The paper's choice of hash and mode.
            if name.contains("shake256") && name.ends_with("robust") {
                stateless(suite, algorithm, fastest);
            }
        } else if !algorithm.is_stateful() {
            stateless(suite, algorithm, fastest);
        }
    }
    xmss_over_chacha(suite);
}
