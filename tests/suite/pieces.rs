//! `signer` and `verifier` give what the one-shot calls do, wherever a message is cut.

use std::io::Write;
use std::thread;

use sphincs::{ErrorKind, Options, Prehash, Runtime, Signing, StatefulKey, Verifying};
use sphincs_tests::{FROZEN_KEYS, MESSAGE, Memory, frozen, frozen_public_key};

use crate::support::{assert_says, is_valid, key};

const _: fn() = || {
    fn is_shareable_writer<T: Send + Sync + Write + 'static>() {}
    is_shareable_writer::<Signing>();
    is_shareable_writer::<Verifying>();
};

#[test]
fn every_family_verifies_in_pieces_and_refuses_a_change() {
    for stem in FROZEN_KEYS {
        let start = || {
            let public = frozen_public_key(stem);
            public.verifier(&frozen(&format!("{stem}.sig")).into(), &Options::default()).unwrap()
        };
        for len in [1, 7, MESSAGE.len()] {
            let mut verifying = start();
            verifying.update(b"");
            MESSAGE.chunks(len).for_each(|piece| verifying.write_all(piece).unwrap());
            thread::spawn(|| verifying.finish()).join().unwrap().unwrap();
        }
        let mut verifying = start();
        verifying.update(&MESSAGE[1..]);
        assert_eq!(verifying.finish().unwrap_err().kind(), ErrorKind::InvalidSignature, "{stem}");
    }
}

#[test]
fn a_signer_outlives_its_key_and_options_and_signs_as_they_do() {
    let message = Vec::from_iter((0..1000).map(|i| (i % 251) as u8));
    let plain = Options::default().deterministic();
    let prehashed = Prehash::all().map(|hash| ("slh-dsa-sha2-128f", plain.prehash(hash), "why"));
    let others = [("hash-slh-dsa-shake-128f", plain.redundant(), "why"), ("gravity-s", plain, "")];
    for (name, options, context) in prehashed.chain(others) {
        let mut signing = key(name).signer(&options.context(&Vec::from(context))).unwrap();
        message.chunks(137).for_each(|piece| signing.update(piece));
        let signature = thread::spawn(|| signing.finish()).join().unwrap().unwrap();
        let options = &options.context(context.as_bytes());
        assert_eq!(signature, key(name).sign_with(&message, options).unwrap(), "{name}");

        let mut verifying = key(name).verifying_key().verifier(&signature, options).unwrap();
        message.chunks(64).for_each(|piece| verifying.update(piece));
        verifying.finish().unwrap();
    }
}

#[test]
fn a_signer_is_hedged_unless_told_otherwise() {
    let key = key("hash-slh-dsa-sha2-128f");
    let sign = || key.signer(&Options::default()).unwrap().finish().unwrap();
    assert_ne!(sign(), sign());
}

#[test]
fn what_cannot_work_in_pieces_is_refused_at_the_start() {
    let options = &Options::default();
    let slh_dsa = key("slh-dsa-sha2-128f");
    assert_says!(slh_dsa.signer(options), "twice, so signing it in pieces needs a pre-hash");
    assert_says!(key("sphincs-256-haraka").signer(options), "twice, and has no pre-hash");
    assert_says!(key("gravity-s").signer(&options.context(b"why")), "takes no context");
    assert_says!(slh_dsa.verifying_key().verifier(&vec![0; 9].into(), options), "wrong length");
}

#[test]
fn each_stateful_signer_has_its_index_stored_before_any_piece() {
    let mut store = Memory(frozen("xmss-mt.key"));
    let mut key = StatefulKey::open(&mut store, &Runtime::default()).unwrap();
    let public = key.verifying_key();
    let [first, dropped, third] = [(); 3].map(|()| key.signer(&Options::default()).unwrap());
    drop(dropped);
    let reopened = StatefulKey::open(&mut store, &Runtime::default()).unwrap();
    assert_eq!(reopened.remaining(), (1 << 20) - 33);
    for (mut signing, index) in [(third, 32), (first, 30)] {
        MESSAGE.chunks(3).for_each(|piece| signing.update(piece));
        let signature = signing.finish().unwrap();
        assert_eq!(signature.as_bytes()[..3], [0, 0, index]);
        assert!(is_valid(&public, MESSAGE, signature.as_bytes()));
    }
}
