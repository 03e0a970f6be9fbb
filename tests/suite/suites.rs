//! Every back end of this CPU, against the portable one. The feature `emulated` adds the generic
//! code at AVX-512's widths.

use sphincs_core::hash::{Lanes, Node, Places, Secrets};
use sphincs_core::schemes::slh_dsa::Revision;
use sphincs_core::{Address, Kind};

use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::plus::{Function, Variant};
use sphincs_hashes::suites::sphincs256::{ChaChaSecrets, Primitive};
use sphincs_hashes::suites::{gravity, xmss};

fn nodes(count: usize, seed: u8) -> Vec<Node> {
    let mut nodes = vec![Node::default(); count];
    gravity::keystream(&[seed; 32], 0, &mut nodes);
    nodes
}

fn address(kind: Kind, key: u32, step: u32, index: u32) -> Address {
    let mut at = Address::default();
    (at.kind, at.layer, at.tree, at.key, at.step, at.index) =
        (kind, 2, 0x12_3456_789a_bcde, key, step, index);
    at
}

/// The results of runs of every form, with full and partly filled vectors.
fn exercise(lanes: &dyn Lanes, secrets: &dyn Secrets) -> Vec<Vec<u8>> {
    let mut results = Vec::new();
    let mut run = |len: usize, kept: usize, call: &dyn Fn(&mut [Node])| {
        let mut table = nodes(len, len as u8);
        call(&mut table);
        results.push(
            table[..kept].iter().flat_map(|node| &node[..lanes.node_len()]).copied().collect(),
        );
    };
    for (bits, rows) in [(0, 1), (0, 2), (0, 7), (0, 27), (0, 67), (1, 9), (3, 5), (4, 3)] {
        let (count, grid) =
            (rows << bits, |kind| Places::grid(address(kind, 16, 1, 1 << 17), bits));
        run(count, count, &|table| secrets.fill(&grid(Kind::ChainSecret), table));
        run(count, count, &|table| secrets.fill(&grid(Kind::FewTimeSecret), table));
        run(count, count, &|table| lanes.chain(&grid(Kind::Chain), 2..4, table));
        run(count, count, &|table| lanes.chain(&grid(Kind::FewTimeLeaf), 0..1, table));
        run(2 * count, count, &|table| lanes.join(&grid(Kind::FewTimeTree), table));
        run(count, 1 << bits, &|table| lanes.compress(&grid(Kind::ChainEnds), table));

        let list = |kind| {
            (0..count as u32).map(|i| address(kind, i % 5, i % 7, 3 * i)).collect::<Vec<_>>()
        };
        run(count, count, &|table| lanes.chain(&Places::listed(&list(Kind::Chain)), 1..3, table));
        run(2 * count, count, &|table| lanes.join(&Places::listed(&list(Kind::Tree)), table));
    }
    results
}

fn agree(name: &str, results: impl Fn(Cpu) -> Vec<Vec<u8>>) {
    let expected = results(Cpu::limited_to(Backend::Portable).unwrap());
    let present = Backend::all()
        .skip(1)
        .filter_map(|backend| Some((backend.name(), Cpu::limited_to(backend)?)));
    #[cfg(feature = "emulated")]
    let present = present.chain([("emulated 512-bit", Cpu::EMULATED)]);
    for (backend, cpu) in present {
        for (case, (found, expected)) in results(cpu).iter().zip(&expected).enumerate() {
            assert_eq!(found, expected, "{name} on {backend}, case {case}");
        }
        println!("{name}: covered {backend}");
    }
}

#[test]
fn sphincs_256_suites_agree() {
    let masks = nodes(32, 0);
    for primitive in Primitive::ALL {
        agree(primitive.name(), |cpu| {
            exercise(&primitive.hasher(cpu, &masks), &ChaChaSecrets::new(cpu, &[1; 32]))
        });
    }
}

#[test]
fn gravity_suite_agrees() {
    agree("gravity", |cpu| {
        exercise(&gravity::hasher(cpu), &gravity::CounterSecrets::new(cpu, &[1; 32], 7))
    });
}

#[test]
fn xmss_suite_agrees() {
    let seeded = xmss::Seeded::new(&[2; 32]);
    agree("xmss", |cpu| {
        exercise(&seeded.hasher(cpu), &xmss::PrfSecrets::new(cpu, &[1; 32], &[2; 32]))
    });
}

#[test]
fn slh_dsa_and_round_2_suites_agree() {
    let modes = [(Revision::Fips205, false), (Revision::Round2, false), (Revision::Round2, true)];
    let seeds = nodes(2, 0);
    for function in [Function::Sha2, Function::Shake, Function::Haraka] {
        for ((revision, robust), n) in
            modes.into_iter().flat_map(|mode| [16, 24, 32].map(|n| (mode, n)))
        {
            let variant = Variant { function, revision, robust };
            agree(&format!("{variant:?}, n = {n}"), |cpu| {
                variant.with_suite(cpu, &seeds[0][..n], |suite| {
                    variant.with_secrets(cpu, suite, &seeds[1][..n], |secrets| {
                        exercise(suite, secrets)
                    })
                })
            });
        }
    }
}
