//! Makes short runs of each `F` and `H` between calls of `mark`, for `arm-model` to trace.
//!
//! For each it prints `NAME, BACKEND, CALLS`. It then makes a run of one vector, one of `CALLS`
//! calls, and the latter again on the portable back end, each between two marks.

use std::hint::black_box;

use sphincs_benches::PRIMITIVES;
use sphincs_core::{Address, Addresses, Kind, Node, ShortHash};
use sphincs_hashes::slh_dsa::{Sha2, Shake};
use sphincs_hashes::{Backend, Cpu, gravity, xmss_mt};

#[inline(never)]
fn mark() {
    black_box(());
}

/// `backends` gives those of a hash's `F` and `H`.
fn probe<H: ShortHash<Node = Node>>(
    name: &str,
    make: impl Fn(Cpu) -> H,
    backends: fn(&H) -> [Backend; 2],
) {
    let detected = &make(Cpu::detect());
    let portable = &make(Cpu::limited_to(Backend::Portable).expect("every CPU has it"));
    let [f, h] = backends(detected);
    let nodes = &mut [Node::default(); 64];
    for (function, kind, backend, count, steps) in
        [("F", Kind::Chain, f, 2 * detected.width(), 3), ("H", Kind::Tree, h, 24, 1)]
    {
        println!("{name} {function}, {}, {}", backend.name(), count * steps);
        let mut at = Address::default();
        at.kind = kind;
        let at = &Addresses::grid(at, 0);
        for (hash, count, steps) in
            [(detected, count / 2, 1), (detected, count, steps), (portable, count, steps)]
        {
            let hash: &dyn ShortHash<Node = Node> = black_box(hash);
            mark();
            if function == "F" {
                hash.f_chains(at, 0..steps as u32, &mut nodes[..count])
            } else {
                hash.h_level(at, &mut nodes[..2 * count])
            }
            mark();
        }
    }
}

fn main() {
    let seed = &[1; 32];
    for (name, make) in PRIMITIVES {
        probe(&format!("sphincs-256-{name}"), make, |hash| [hash.backend(); 2]);
    }
    probe("gravity", gravity::Haraka::with_cpu, |hash| [hash.backend(); 2]);
    let xmss = |cpu| xmss_mt::Hash::with_cpu(sphincs_core::Function::Sha256, seed, cpu);
    probe("xmssmt", xmss, |hash| [hash.backend(); 2]);
    for (name, n) in [("slh-dsa-sha2-128", 16), ("slh-dsa-sha2-256", 32)] {
        let make = |cpu| Sha2::with_cpu(&seed[..n], cpu).unwrap();
        probe(name, make, |hash| [hash.backend(), hash.h_backend()]);
    }
    let make = |cpu| Shake::with_cpu(&seed[..16], cpu).unwrap();
    probe("slh-dsa-shake-128", make, |hash| [hash.backend(); 2]);
}
