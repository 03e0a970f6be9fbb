//! `F` and `H` of SPHINCS-256's primitives, from one call at a time to full width. Whole runs
//! include the masks.

use std::hint::black_box;

use criterion::Criterion;
use sphincs_benches::PRIMITIVES;
use sphincs_core::{Address, Addresses, Node, ShortHash};
use sphincs_hashes::{Backend, Cpu};

use crate::timing::bench;

/// A multiple of every width.
const NODES: usize = 560;

pub fn time(
    criterion: &mut Criterion,
    name: &str,
    backend: &str,
    hash: &dyn ShortHash<Node = Node>,
) {
    let masks = [[1; 32]; 15];
    let pair_of_masks = &[[1; 32]; 2];
    let at = Address::default();
    let grid = &Addresses::grid(at, 0);
    let mut time = |operation, calls, call: &dyn Fn(&mut [Node])| {
        let nodes = &mut [Node::default(); 2 * NODES];
        bench(criterion, [operation, name, backend], calls, |b| b.iter(|| call(black_box(nodes))));
    };
    time("F-single", 1, &|nodes| nodes[0] = hash.f(at, &nodes[0]));
    time("F-x4", 4, &|nodes| {
        nodes.as_chunks_mut().0[0] = hash.f_x4(&[at; 4], &nodes.as_chunks().0[0])
    });
    time("F-x8", 8, &|nodes| {
        nodes.as_chunks_mut().0[0] = hash.f_x8(&[at; 8], &nodes.as_chunks().0[0])
    });
    time("F-full", 15 * NODES, &|nodes| hash.f_chains_masked(grid, 0, &masks, &mut nodes[..NODES]));
    time("H-single", 1, &|nodes| nodes[0] = hash.h(at, &nodes.as_chunks().0[0]));
    time("H-x4", 4, &|nodes| {
        nodes.as_chunks_mut().0[0] = hash.h_x4(&[at; 4], &nodes.as_chunks().0.as_chunks().0[0])
    });
    time("H-x8", 8, &|nodes| hash.h_level_masked(grid, pair_of_masks, &mut nodes[..16]));
    time("H-full", NODES, &|nodes| hash.h_level_masked(grid, pair_of_masks, nodes));
}

pub fn run(criterion: &mut Criterion) {
    for (name, make) in PRIMITIVES {
        for backend in Backend::all() {
            let hash = Cpu::limited_to(backend).map(make);
            if let Some(hash) = hash.filter(|hash| hash.backend() == backend) {
                time(criterion, name, backend.name(), &hash);
            }
        }
    }
}
