//! `F` and `H` of SPHINCS-256's primitives, from one call at a time to full width. Whole runs
//! include the masks.

use std::hint::black_box;

use sphincs_benches::PRIMITIVES;
use sphincs_core::{Address, Addresses, Node, ShortHash};
use sphincs_hashes::{Backend, Cpu};

use crate::suite::{Suite, keep};

/// A multiple of every width.
const NODES: usize = 560;

fn on_nodes(suite: &mut Suite, name: [&str; 3], calls: usize, run: impl Fn(&mut [Node]) + 'static) {
    let mut nodes = vec![Node::default(); 2 * NODES];
    suite.add(name, calls, move || run(black_box(&mut nodes)));
}

pub fn add_one(
    suite: &mut Suite,
    name: &str,
    backend: &str,
    hash: &'static dyn ShortHash<Node = Node>,
) {
    let at = Address::default();
    let grid = keep(Addresses::grid(at, 0));
    let masks = &[[1; 32]; 15];
    let pair_of_masks = &[[1; 32]; 2];
    let named = |operation| [operation, name, backend];
    on_nodes(suite, named("F-single"), 1, move |nodes| nodes[0] = hash.f(at, &nodes[0]));
    on_nodes(suite, named("F-x4"), 4, move |nodes| {
        nodes.as_chunks_mut().0[0] = hash.f_x4(&[at; 4], &nodes.as_chunks().0[0])
    });
    on_nodes(suite, named("F-x8"), 8, move |nodes| {
        nodes.as_chunks_mut().0[0] = hash.f_x8(&[at; 8], &nodes.as_chunks().0[0])
    });
    on_nodes(suite, named("F-full"), 15 * NODES, |nodes| {
        hash.f_chains_masked(grid, 0, masks, &mut nodes[..NODES])
    });
    on_nodes(suite, named("H-single"), 1, move |nodes| {
        nodes[0] = hash.h(at, &nodes.as_chunks().0[0])
    });
    on_nodes(suite, named("H-x4"), 4, move |nodes| {
        nodes.as_chunks_mut().0[0] = hash.h_x4(&[at; 4], &nodes.as_chunks().0.as_chunks().0[0])
    });
    on_nodes(suite, named("H-x8"), 8, |nodes| {
        hash.h_level_masked(grid, pair_of_masks, &mut nodes[..16])
    });
    on_nodes(suite, named("H-full"), NODES, |nodes| {
        hash.h_level_masked(grid, pair_of_masks, nodes)
    });
}

pub fn add(suite: &mut Suite) {
    for (name, make) in PRIMITIVES {
        for backend in Backend::all() {
            let hash = Cpu::limited_to(backend).map(make);
            if let Some(hash) = hash.filter(|hash| hash.backend() == backend) {
                add_one(suite, name, backend.name(), keep(hash));
            }
        }
    }
}
