//! Signatures of other kinds, with the crate's name in the place of a back end.

use std::hint::black_box;

use fn_dsa::{
    DOMAIN_NONE, FN_DSA_LOGN_1024, HASH_ID_RAW, KeyPairGenerator, KeyPairGenerator1024, SigningKey,
    SigningKey1024, VerifyingKey, VerifyingKey1024,
};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use sphincs::signature::{Keypair, Signer, Verifier};
use sphincs_benches::{FOR_SCALE, MANY};

use crate::peers::{signer, verifier};
use crate::signed::{MESSAGES, Signed};
use crate::suite::Suite;

/// The keys that Falcon's key generation is timed on, since it repeats until it is lucky.
const FALCON_KEYS: u64 = 16;

/// A crate with the traits of `signature`. ML-DSA's signing time varies with the message too.
fn by_traits<K, S>(suite: &mut Suite, names: [&str; 2], generate: fn() -> K)
where
    K: Keypair<VerifyingKey: Verifier<S>> + Signer<S> + 'static,
    S: 'static,
{
    let key = signer(suite, names, MANY, generate, |key, message| key.sign(message));
    let signed = move || (key.verifying_key(), Signed::by(|message| key.sign(message)));
    verifier(suite, names, signed, |key, message, sig| key.verify(message, sig).is_ok());
}

struct Falcon {
    secret: Vec<u8>,
    public: Vec<u8>,
}

impl Falcon {
    fn generate(seed: u64) -> Self {
        let mut secret = vec![0; fn_dsa::sign_key_size(FN_DSA_LOGN_1024)];
        let mut public = vec![0; fn_dsa::vrfy_key_size(FN_DSA_LOGN_1024)];
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        KeyPairGenerator1024::default().keygen(FN_DSA_LOGN_1024, random, &mut secret, &mut public);
        Self { secret, public }
    }

    fn signer(&self) -> impl FnMut(&[u8]) -> Vec<u8> + use<> {
        let mut key = SigningKey1024::decode(&self.secret).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        move |message| {
            let mut signature = vec![0; FOR_SCALE[2].1];
            key.sign(&mut random, &DOMAIN_NONE, &HASH_ID_RAW, message, &mut signature).unwrap();
            signature
        }
    }
}

fn falcon(suite: &mut Suite, [algorithm, name]: [&str; 2]) {
    suite.add(["keygen", algorithm, name], FALCON_KEYS as usize, || {
        Vec::from_iter((0..FALCON_KEYS).map(Falcon::generate))
    });
    let ready = || Falcon::generate(0).signer();
    suite.add_consuming(["sign", algorithm, name], MANY, ready, |sign| {
        Vec::from_iter(MESSAGES.iter().map(|message| sign(message)))
    });
    let signed = || {
        let keys = Falcon::generate(0);
        (VerifyingKey1024::decode(&keys.public).unwrap(), Signed::by(keys.signer()))
    };
    verifier(suite, [algorithm, name], signed, |key, message, signature| {
        key.verify(signature, &DOMAIN_NONE, &HASH_ID_RAW, message)
    });
}

pub fn add(suite: &mut Suite) {
    by_traits::<_, ed25519_dalek::Signature>(suite, [FOR_SCALE[0].0, "ed25519-dalek"], || {
        ed25519_dalek::SigningKey::from_bytes(black_box(&[1; 32]))
    });
    by_traits::<_, ml_dsa::Signature<ml_dsa::MlDsa65>>(suite, [FOR_SCALE[1].0, "ml-dsa"], || {
        ml_dsa::SigningKey::<ml_dsa::MlDsa65>::from_seed(&[1; 32].into())
    });
    falcon(suite, [FOR_SCALE[2].0, "fn-dsa"]);
}
