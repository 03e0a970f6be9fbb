//! Every built-in hash on every back end of this CPU: it conforms, and equals the portable one. The
//! feature `emulated` adds the generic code at AVX-512's widths.

use std::collections::HashSet;

use sphincs_core::gravity::GravityHash;
use sphincs_core::lms::LmsHash;
use sphincs_core::slh_dsa::SlhDsaHash;
use sphincs_core::sphincs256::{Masked, Sphincs256Hash};
use sphincs_core::xmss_mt::XmssHash;
use sphincs_core::{Address, Addresses, Function, Kind, Node, ShortHash, conformance};
use sphincs_hashes::slh_dsa::{Haraka, Mode, Sha2, Shake};
use sphincs_hashes::{Backend, Blake, Cpu, gravity, lms, xmss_mt};

use crate::support::PRIMITIVES;

type Results = Vec<Vec<Node>>;

/// Bits of columns, and rows, for full and partly filled vectors.
const TABLES: [(u32, usize); 8] =
    [(0, 1), (0, 2), (0, 7), (0, 27), (0, 67), (1, 9), (3, 5), (4, 3)];

fn nodes(count: usize, seed: u8) -> Vec<Node> {
    let mut nodes = vec![Node::default(); count];
    gravity::Haraka::new().keystream(&[seed; 32], 0, &mut nodes);
    nodes
}

fn grid(kind: Kind, column_bits: u32) -> Addresses<'static> {
    let mut at = Address::default();
    at.kind = kind;
    at.layer = 2;
    at.tree = 0x12_3456_789a_bcde;
    at.key = 16;
    at.step = 1;
    at.index = 1 << 17;
    Addresses::grid(at, column_bits)
}

/// What `call` leaves in tables of each size: all of them, or only their first rows.
fn tables(kind: Kind, whole: bool, call: impl Fn(&Addresses, &mut [Node])) -> Results {
    let run = |(bits, rows): (u32, usize)| {
        let mut table = nodes(rows << bits, rows as u8);
        call(&grid(kind, bits), &mut table);
        table.truncate(if whole { rows << bits } else { 1 << bits });
        table
    };
    TABLES.map(run).to_vec()
}

/// Whether to check conformance on `cpu`. That is slow under an emulator, so `SPHINCS_CONFORM` can
/// list the only back ends that need it.
fn must_conform(cpu: Cpu) -> bool {
    let Ok(names) = std::env::var("SPHINCS_CONFORM") else { return true };
    names.split(' ').any(|name| {
        let backend = Backend::all().find(|backend| backend.name() == name);
        cpu == backend
            .and_then(Cpu::limited_to)
            .expect("SPHINCS_CONFORM names this CPU's back ends")
    })
}

/// Checks the batched methods against the single calls, and returns some of those with the secrets.
fn exercise(
    cpu: Cpu,
    hash: &dyn ShortHash<Node = Node>,
    prf: impl Fn(&Addresses, &mut [Node]),
) -> Results {
    if must_conform(cpu) {
        conformance::check(hash).unwrap_or_else(|mismatch| panic!("{mismatch}"));
    }
    let singly = |at: &Addresses, table: &mut [Node]| {
        for (i, node) in table.iter_mut().enumerate() {
            *node = hash.h(at.get(i), &[hash.f(at.get(i), node), *node]);
        }
    };
    let kinds = [Kind::Chain, Kind::ChainEnds, Kind::Tree, Kind::FewTimeLeaf, Kind::FewTimeTree];
    let calls = kinds.map(|kind| tables(kind, true, singly));
    let secrets = [Kind::ChainSecret, Kind::FewTimeSecret].map(|kind| tables(kind, true, &prf));
    [calls.concat(), secrets.concat()].concat()
}

fn agree(name: &str, results: impl Fn(Cpu) -> Results) {
    println!("{name} on portable");
    let expected = results(Cpu::limited_to(Backend::Portable).unwrap());
    let present = Backend::all()
        .skip(1)
        .filter_map(|backend| Some((backend.name(), Cpu::limited_to(backend)?)));
    #[cfg(feature = "emulated")]
    let present = present.chain([("emulated 512-bit", Cpu::EMULATED)]);
    // Two back ends that help each other allow the same instructions.
    let mut seen = HashSet::new();
    for (backend, cpu) in present.filter(|&(_, cpu)| seen.insert(cpu)) {
        println!("{name} on {backend}");
        for (case, (found, expected)) in results(cpu).iter().zip(&expected).enumerate() {
            assert_eq!(found, expected, "{name} on {backend}, case {case}");
        }
    }
}

#[test]
fn sphincs_256_primitives_conform_and_agree_with_and_without_masks() {
    let masks = &nodes(32, 0).try_into().unwrap();
    for (name, primitive) in PRIMITIVES {
        agree(name, |cpu| {
            let hash = &primitive(cpu);
            let prf = |at: &Addresses, table: &mut _| Blake::with_cpu(cpu).prf(&[1; 32], at, table);
            [exercise(cpu, hash, prf), exercise(cpu, &Masked { hash, masks }, prf)].concat()
        });
    }
}

#[test]
fn secrets_leave_avx_512_only_beside_narrow_aes() {
    let cpu = Cpu::detect();
    let best = Blake::with_cpu(cpu).backend();
    let narrow = if best == Backend::Avx512 { Backend::Avx2 } else { best };
    assert_eq!(Blake::beside(Backend::AesNi, cpu).backend(), narrow);
    assert_eq!(Blake::beside(Backend::VaesAvx512, cpu).backend(), best);
}

#[test]
fn gravitys_hash_conforms_and_agrees() {
    agree("gravity", |cpu| {
        let hash = gravity::Haraka::with_cpu(cpu);
        exercise(cpu, &hash, |at, table| hash.prf(&hash.prf_key(&[1; 32], 7, 5), at, table))
    });
}

#[test]
fn xmss_hash_conforms_and_agrees() {
    for function in Function::ALL {
        agree(&format!("xmss, {function:?}"), |cpu| {
            let hash = xmss_mt::Hash::with_cpu(function, &nodes(1, 2)[0], cpu);
            let key = hash.prf_key(&nodes(1, 1)[0][..function.node_len()]);
            exercise(cpu, &hash, |at, table| hash.prf(&key, at, table))
        });
    }
}

#[test]
fn lms_hash_conforms_and_agrees() {
    for function in Function::ALL {
        agree(&format!("lms, {function:?}"), |cpu| {
            let hash = lms::Hash::with_cpu(function, &nodes(1, 2)[0].as_chunks().0[0], cpu);
            let key = hash.prf_key(&nodes(1, 1)[0][..function.node_len()]);
            let leaves = tables(Kind::ChainEnds, false, |at, table| hash.leaves(at, table));
            [exercise(cpu, &hash, |at, table| hash.prf(&key, at, table)), leaves].concat()
        });
    }
}

fn agree_at_each_length<H: SlhDsaHash>(name: &str, hash: impl Fn(&[u8], Cpu) -> H) {
    let seeds = nodes(2, 0);
    for n in [16, 24, 32] {
        agree(&format!("{name}, n = {n}"), |cpu| {
            let hash = hash(&seeds[0][..n], cpu);
            let key = hash.prf_key(&seeds[1][..n]);
            let folded = tables(Kind::ChainEnds, false, |at, table| hash.t_len(at, table));
            [exercise(cpu, &hash, |at, table| hash.prf(&key, at, table)), folded].concat()
        });
    }
}

#[test]
fn slh_dsa_hashes_conform_and_agree() {
    agree_at_each_length("sha2", |seed, cpu| Sha2::with_cpu(seed, cpu).unwrap());
    agree_at_each_length("shake", |seed, cpu| Shake::with_cpu(seed, cpu).unwrap());
}

#[test]
fn round_2_hashes_conform_and_agree() {
    for mode in [Mode::Simple, Mode::Robust] {
        let name = |hash| format!("{hash}, {mode:?}");
        agree_at_each_length(&name("sha256"), |seed, cpu| Sha2::round_2(mode, seed, cpu).unwrap());
        agree_at_each_length(&name("shake256"), |seed, cpu| {
            Shake::round_2(mode, seed, cpu).unwrap()
        });
        agree_at_each_length(&name("haraka"), |seed, cpu| {
            Haraka::round_2(mode, seed, cpu).unwrap()
        });
    }
}
