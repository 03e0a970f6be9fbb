use std::collections::HashMap;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::Value;
use sphincs::{ErrorKind, Options, Signature, Signer, SigningKey, VerifyingKey};
use sphincs_core::{Address, ShortHash};
use sphincs_hashes::gravity::Haraka;
use sphincs_hashes::{Backend, Cpu};

use crate::support::{
    all_cores, assert_matches, assert_says, bytes, is_valid, key, name, seeded, sha256, vectors,
};

fn check_instance(algorithm: &str) {
    let mut keys = HashMap::new();
    let mut key_of = |case: &Value| {
        let make = |seed: &Vec<u8>| {
            SigningKey::from_bytes(algorithm.parse().unwrap(), seed, &all_cores()).unwrap()
        };
        keys.entry(bytes(case, "seed")).or_insert_with_key(make).clone()
    };
    for case in vectors("gravity", "signatures").iter().filter(|case| name(case) == algorithm) {
        let key = key_of(case);
        let signature = key.sign(&bytes(case, "message"));
        assert_matches(case, &key.verifying_key(), &signature, &Options::default());
        let padded = signature.to_padded(key.algorithm()).unwrap();
        assert_eq!(case["padded_sha256"], sha256(&padded));
        assert_eq!(Signature::from_padded(key.algorithm(), &padded).unwrap(), signature);
    }
    for case in vectors("gravity", "batches").iter().filter(|case| name(case) == algorithm) {
        let message = |i: usize| {
            case["messages"][i]
                .as_str()
                .map_or((i as u32).to_be_bytes().to_vec(), |text| hex::decode(text).unwrap())
        };
        let key = key_of(case);
        let mut batch = key.batch().unwrap();
        (0..case["count"].as_u64().unwrap() as usize)
            .for_each(|i| assert_eq!(batch.push(&message(i)[..]).unwrap(), i));
        let signed = batch.sign().unwrap();
        for entry in case["signatures"].as_array().unwrap() {
            let index = entry["index"].as_u64().unwrap() as usize;
            let signature = signed.signature(index).unwrap();
            assert_eq!(entry["signature_sha256"], sha256(&signature));
            key.verifying_key().verify_batched(&message(index)[..], &signature).unwrap();
        }
    }
    assert!(!keys.is_empty());
}

#[test]
fn small_vectors_match() {
    check_instance("gravity-s");
}

#[test]
#[ignore = "minutes of key generation without AES instructions"]
fn slow_vectors_match() {
    ["gravity-m", "gravity-l"].into_iter().for_each(check_instance);
}

#[test]
fn primitives_match() {
    for hash in Backend::all().filter_map(Cpu::limited_to).map(Haraka::with_cpu) {
        for case in vectors("gravity", "primitives").iter().filter(|case| case["function"] != "G") {
            let output = match bytes(case, "input").as_chunks().0 {
                [node] => hash.f(Address::default(), node),
                pair => hash.h(Address::default(), pair.try_into().unwrap()),
            };
            assert_eq!(output[..], bytes(case, "output"));
        }
    }
}

/// Two batches, each with the signatures of its messages: the bytes 0 to 4, and 0, 1, 2, 3, 9.
static BATCHES: LazyLock<(VerifyingKey, [Vec<Vec<u8>>; 2])> = LazyLock::new(|| {
    let key = key("gravity-s");
    let sign = |messages: [u8; 5]| {
        let mut batch = key.batch().unwrap();
        let positions = messages.map(|message| batch.push(&[message][..]).unwrap());
        let signed = batch.sign().unwrap();
        positions.map(|position| signed.signature(position).unwrap().into()).to_vec()
    };
    (key.verifying_key(), [[0, 1, 2, 3, 4], [0, 1, 2, 3, 9]].map(sign))
});

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn truncated_extended_reordered_and_crossed_signatures_are_refused(position in 0..4usize, a: Index, b: Index) {
        let (key, [ours, theirs]) = &*BATCHES;
        let accepts = |signature: &[u8]| key.verify_batched(&[position as u8][..], &signature.into()).is_ok();
        let signature = &ours[position];
        let prefix_len = 8 + 3 * 32;
        prop_assert!(accepts(signature));
        prop_assert!(!accepts(&signature[..a.index(signature.len())]));
        prop_assert!(!accepts(&[signature, &signature[..=a.index(64)]].concat()));
        prop_assert!(!accepts(&ours[position + 1]));
        prop_assert!(!accepts(&[&signature[..prefix_len], &theirs[position][prefix_len..]].concat()));
        prop_assert!(!is_valid(key, &[position as u8], signature) && !is_valid(key, &[position as u8], &signature[prefix_len..]));

        let mut reordered = signature.clone();
        let nodes = reordered[8..].as_chunks_mut::<32>().0;
        nodes.swap(a.index(nodes.len()), b.index(nodes.len()));
        prop_assert_eq!(accepts(&reordered), reordered == *signature);
    }
}

#[test]
fn the_first_message_does_not_verify_at_a_filler_position() {
    let (key, [signatures, _]) = &*BATCHES;
    let mut moved = signatures[4].clone();
    moved[7] = 5;
    moved[8..40].copy_from_slice(&hex::decode(sha256([4])).unwrap());
    assert!(key.verify_batched(&[0][..], &moved.into()).is_err());
}

#[test]
fn a_large_batch_hands_out_signatures_on_demand() {
    let key = key("gravity-s");
    assert_says!(key.batch().unwrap().sign(), "at least one");
    let mut batch = key.batch().unwrap();
    (0..100_000u32).for_each(|i| _ = batch.push(&i.to_be_bytes()[..]).unwrap());
    let signed = batch.sign().unwrap();
    for i in [0, 65_536, 99_999u32] {
        key.verifying_key()
            .verify_batched(&i.to_be_bytes()[..], &signed.signature(i as usize).unwrap())
            .unwrap();
    }
    assert!(signed.signature(100_000).is_none());
}

#[test]
fn the_padded_form_is_strict() {
    let key = key("gravity-s");
    let padded = key.sign(b"").to_padded(key.algorithm()).unwrap();
    let count = 32 * (1 + 24 + 16 * 24);
    for position in [count - 1, count + 3, count + 15] {
        let mut changed = padded.clone();
        changed[position] = 0xff;
        assert_says!(Signature::from_padded(key.algorithm(), &changed), "padding");
    }
    assert_says!(Signature::from_padded(key.algorithm(), &padded[1..]), "wrong length");
    assert!(!is_valid(&key.verifying_key(), b"", &padded));
}

#[test]
fn a_damaged_cache_is_named() {
    let mut der = key("gravity-s").to_der();
    *der.last_mut().unwrap() ^= 1;
    let error = SigningKey::from_der(&der).unwrap_err();
    assert!(
        error.kind() == ErrorKind::DamagedKey && error.to_string().contains("cache"),
        "{error}"
    );
}
