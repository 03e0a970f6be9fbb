//! Makes short runs of each `F` and `H` between calls of `mark`, for `arm-model` to trace.
//!
//! For each it prints `NAME, BACKEND, CALLS`. It then makes a run of one vector, one of `CALLS`
//! calls, and the latter again on the portable back end, each between two marks.

use std::hint::black_box;

use sphincs_core::hash::{Lanes, Node, Places};
use sphincs_core::{Address, Kind};
use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::plus::{Function, Variant};
use sphincs_hashes::suites::sphincs256::Primitive;
use sphincs_hashes::suites::{gravity, xmss};

#[inline(never)]
fn mark() {
    black_box(());
}

/// Runs its second argument with a suite on the first.
type WithLanes<'a> = &'a dyn Fn(Cpu, &mut dyn FnMut(&dyn Lanes));

fn probe(name: &str, backends: [Backend; 2], with_lanes: WithLanes) {
    let (detected, portable) =
        (Cpu::detect(), Cpu::limited_to(Backend::Portable).expect("every CPU has it"));
    let (mut width, mut at, nodes) = (0, Address::default(), &mut [Node::default(); 64]);
    with_lanes(detected, &mut |lanes| width = lanes.width());
    for (function, kind, backend, count, steps) in
        [("F", Kind::Chain, backends[0], 2 * width, 3), ("H", Kind::Tree, backends[1], 24, 1)]
    {
        println!("{name} {function}, {}, {}", backend.name(), count * steps);
        at.kind = kind;
        for (cpu, count, steps) in [
            (detected, count / 2, 1),
            (detected, count, steps as u32),
            (portable, count, steps as u32),
        ] {
            with_lanes(cpu, &mut |lanes| {
                let (at, lanes) = (&Places::grid(at, 0), black_box(lanes));
                mark();
                if function == "F" {
                    lanes.chain(at, 0..steps, &mut nodes[..count])
                } else {
                    lanes.join(at, &mut nodes[..2 * count])
                }
                mark();
            });
        }
    }
}

fn main() {
    let (cpu, masks, seeded) = (Cpu::detect(), &[[1; 32]; 32], xmss::Seeded::new(&[1; 32]));
    for primitive in Primitive::ALL {
        let name = format!("sphincs-256-{}", primitive.name());
        probe(&name, [primitive.hasher(cpu, masks).backend(); 2], &|cpu, work| {
            work(&primitive.hasher(cpu, masks))
        });
    }
    probe("gravity", [gravity::hasher(cpu).backend(); 2], &|cpu, work| work(&gravity::hasher(cpu)));
    probe("xmssmt", [seeded.hasher(cpu).backend(); 2], &|cpu, work| work(&seeded.hasher(cpu)));
    for (name, function, n) in [
        ("sha2-128", Function::Sha2, 16),
        ("sha2-256", Function::Sha2, 32),
        ("shake-128", Function::Shake, 16),
    ] {
        let variant = Variant::fips_205(function);
        let backends = [variant.backend(cpu), variant.compress_backend(cpu, n)];
        probe(&format!("slh-dsa-{name}"), backends, &|cpu, work| {
            variant.with_suite(cpu, &masks[0][..n], |suite| work(suite))
        });
    }
}
