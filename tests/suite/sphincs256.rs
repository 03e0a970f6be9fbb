use sphincs_core::{Address, MessageHash, ShortHash};
use sphincs_hashes::{Backend, Blake512, Cpu};

use crate::support::{PRIMITIVES, bytes, check_vector, is_valid, key, name, runtimes, vectors};

#[test]
fn signatures_match_on_every_back_end() {
    for case in vectors("sphincs-256", "signatures") {
        runtimes(name(&case).parse().unwrap())
            .iter()
            .for_each(|runtime| check_vector(&case, runtime));
    }
}

#[test]
fn primitives_match_on_every_back_end() {
    let cases = vectors("sphincs-256", "primitives");
    for (name, make) in PRIMITIVES {
        let cases = Vec::from_iter(cases.iter().filter(|case| case["hash"] == name));
        assert!(["F", "H"].iter().all(|&call| cases.iter().any(|case| case["function"] == call)));
        for hash in Backend::all().filter_map(Cpu::limited_to).map(make) {
            for case in &cases {
                let output = match bytes(case, "input").as_chunks().0 {
                    [node] => hash.f(Address::default(), node),
                    pair => hash.h(Address::default(), pair.try_into().unwrap()),
                };
                assert_eq!(output[..], bytes(case, "output"), "{name}: {hash:?}");
            }
        }
    }
}

#[test]
fn blake_512_matches_around_its_padding_boundaries() {
    let cases: Vec<_> = vectors("sphincs-256", "primitives")
        .into_iter()
        .filter(|case| case["hash"] == "blake512")
        .collect();
    assert_eq!(cases.len(), 4);
    for case in cases {
        for piece_len in [1, 127, 128, 1000] {
            let mut hash = Blake512::default();
            let mut digest = [0; 64];
            bytes(&case, "input").chunks(piece_len).for_each(|piece| hash.update(piece));
            hash.finish(&mut digest);
            assert_eq!(digest[..], bytes(&case, "output"));
        }
    }
}

#[test]
fn the_spare_bits_of_the_index_must_be_clear() {
    let key = key("sphincs-256-haraka");
    let mut signature = Vec::from(key.sign_with(b"", &Default::default()).unwrap());
    signature[39] |= 0x10;
    assert!(!is_valid(&key.verifying_key(), b"", &signature));
}
