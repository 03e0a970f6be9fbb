//! Other crates' SLH-DSA, with the crate's name in the place of a back end, and two schemes of
//! other kinds for scale. `pqcrypto-sphincsplus` is pre-standard: the same work, with other bytes.

use std::cell::LazyCell;

use criterion::Criterion;
use sphincs::signature::{Keypair, Signer, Verifier};
use sphincs_benches::FOR_SCALE;

use crate::timing::bench;

const MESSAGE: &[u8] = &[0];

fn peer<K, S>(
    criterion: &mut Criterion,
    [algorithm, name]: [&str; 2],
    generate: impl Fn() -> K,
    sign: impl Fn(&K) -> S,
    verify: impl Fn(&K, &S) -> bool,
) {
    let key = LazyCell::new(&generate);
    let signature = LazyCell::new(|| sign(&key));
    bench(criterion, ["keygen", algorithm, name], 1, |b| b.iter(&generate));
    bench(criterion, ["sign", algorithm, name], 1, |b| {
        let key = &*key;
        b.iter(|| sign(key));
    });
    bench(criterion, ["verify", algorithm, name], 1, |b| {
        let signature = &*signature;
        b.iter(|| assert!(verify(&key, signature)));
    });
}

/// A crate with the traits of `signature`.
fn by_traits<K: Keypair + Signer<S>, S>(
    criterion: &mut Criterion,
    names: [&str; 2],
    generate: impl Fn() -> K,
) where
    K::VerifyingKey: Verifier<S>,
{
    let pair = || {
        let key = generate();
        (key.verifying_key(), key)
    };
    peer(
        criterion,
        names,
        pair,
        |(_, key)| key.sign(MESSAGE),
        |(public, _), signature| public.verify(MESSAGE, signature).is_ok(),
    );
}

macro_rules! sets {
    ($criterion:ident; $($name:literal, $n:literal, $rustcrypto:ident, $fips205:ident, $pqcrypto:ident;)*) => { $({
        use fips205::traits::{Signer as _, Verifier as _};
        use pqcrypto_sphincsplus::$pqcrypto as c;

        by_traits::<_, slh_dsa::Signature<slh_dsa::$rustcrypto>>($criterion, [$name, "slh-dsa"], || {
            slh_dsa::SigningKey::<slh_dsa::$rustcrypto>::slh_keygen_internal(&[1; $n], &[2; $n], &[3; $n])
        });
        peer(
            $criterion,
            [$name, "fips205"],
            || fips205::$fips205::try_keygen().unwrap(),
            |(_, key)| key.try_sign(MESSAGE, b"", true).unwrap(),
            |(public, _), signature| public.verify(MESSAGE, signature, b""),
        );
        peer(
            $criterion,
            [$name, "pqcrypto"],
            c::keypair,
            |(_, key)| c::detached_sign(MESSAGE, key),
            |(public, _), signature| c::verify_detached_signature(signature, MESSAGE, public).is_ok(),
        );
    })* };
}

pub fn run(criterion: &mut Criterion) {
    sets! { criterion;
        "slh-dsa-sha2-128s", 16, Sha2_128s, slh_dsa_sha2_128s, sphincssha2128ssimple;
        "slh-dsa-sha2-128f", 16, Sha2_128f, slh_dsa_sha2_128f, sphincssha2128fsimple;
        "slh-dsa-sha2-192s", 24, Sha2_192s, slh_dsa_sha2_192s, sphincssha2192ssimple;
        "slh-dsa-sha2-192f", 24, Sha2_192f, slh_dsa_sha2_192f, sphincssha2192fsimple;
        "slh-dsa-sha2-256s", 32, Sha2_256s, slh_dsa_sha2_256s, sphincssha2256ssimple;
        "slh-dsa-sha2-256f", 32, Sha2_256f, slh_dsa_sha2_256f, sphincssha2256fsimple;
        "slh-dsa-shake-128s", 16, Shake128s, slh_dsa_shake_128s, sphincsshake128ssimple;
        "slh-dsa-shake-128f", 16, Shake128f, slh_dsa_shake_128f, sphincsshake128fsimple;
        "slh-dsa-shake-192s", 24, Shake192s, slh_dsa_shake_192s, sphincsshake192ssimple;
        "slh-dsa-shake-192f", 24, Shake192f, slh_dsa_shake_192f, sphincsshake192fsimple;
        "slh-dsa-shake-256s", 32, Shake256s, slh_dsa_shake_256s, sphincsshake256ssimple;
        "slh-dsa-shake-256f", 32, Shake256f, slh_dsa_shake_256f, sphincsshake256fsimple;
    }
    by_traits::<_, ed25519_dalek::Signature>(criterion, [FOR_SCALE[0].0, "ed25519-dalek"], || {
        ed25519_dalek::SigningKey::from_bytes(std::hint::black_box(&[1; 32]))
    });
    by_traits::<_, ml_dsa::Signature<ml_dsa::MlDsa65>>(
        criterion,
        [FOR_SCALE[1].0, "ml-dsa"],
        || ml_dsa::SigningKey::<ml_dsa::MlDsa65>::from_seed(&[1; 32].into()),
    );
}
