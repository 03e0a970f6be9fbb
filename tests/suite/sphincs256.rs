use sphincs_core::hash::{Node, node_from};
use sphincs_core::{Address, Kind, ShortHash};
use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::sphincs256::{Primitive, blake512};

use crate::support::{bytes, check_vector, is_valid, key, name, runtimes, vectors};

#[test]
fn signatures_match_on_every_back_end() {
    for case in vectors("sphincs-256", "signatures") {
        runtimes(name(&case).parse().unwrap())
            .iter()
            .for_each(|runtime| check_vector(&case, runtime));
    }
}

#[test]
fn primitives_match_singly_and_in_groups() {
    let (masks, mut at) = ([Node::default(); 32], Address::default());
    at.kind = Kind::FewTimeTree;
    let cases = vectors("sphincs-256", "primitives");
    for (primitive, cpu) in Backend::all()
        .filter_map(Cpu::limited_to)
        .flat_map(|cpu| Primitive::ALL.map(|it| (it, cpu)))
    {
        let hash = primitive.hasher(cpu, &masks);
        let [f, h] = ["F", "H"].map(|function| {
            let case = cases
                .iter()
                .find(|case| case["hash"] == primitive.name() && case["function"] == function)
                .unwrap();
            (bytes(case, "input"), node_from(&bytes(case, "output")))
        });
        let (node, pair) = (node_from(&f.0), [node_from(&h.0[..32]), node_from(&h.0[32..])]);
        assert_eq!((hash.f(at, &node), hash.h(at, &pair)), (f.1, h.1));
        assert_eq!(
            (hash.f_x4(&[at; 4], &[node; 4]), hash.f_x8(&[at; 8], &[node; 8])),
            ([f.1; 4], [f.1; 8])
        );
        assert_eq!(hash.h_x4(&[at; 4], &[pair; 4]), [h.1; 4]);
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
        assert_eq!(blake512(&mut &bytes(&case, "input")[..]).unwrap()[..], bytes(&case, "output"));
    }
}

#[test]
fn the_spare_bits_of_the_index_must_be_clear() {
    let key = key("sphincs-256-haraka");
    let mut signature = Vec::from(key.sign_with(b"", &Default::default()).unwrap());
    signature[39] |= 0x10;
    assert!(!is_valid(&key.verifying_key(), b"", &signature));
}
