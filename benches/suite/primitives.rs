//! `F` and `H` of SPHINCS-256's primitives, masks included, from one call at a time to full width.

use std::hint::black_box;

use criterion::Criterion;
use sphincs_core::hash::{Lanes, Node, Places};
use sphincs_core::{Address, ShortHash};
use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::sphincs256::Primitive;

use crate::bench;

/// A multiple of every width.
const NODES: usize = 560;

pub fn run(criterion: &mut Criterion) {
    let (masks, at) = ([[1; 32]; 32], Address::default());
    let grid = &Places::grid(at, 0);
    for (primitive, backend) in Primitive::ALL
        .into_iter()
        .flat_map(|primitive| Backend::all().map(move |backend| (primitive, backend)))
    {
        let hasher = Cpu::limited_to(backend).map(|cpu| primitive.hasher(cpu, &masks));
        let Some(hash) = hasher.filter(|hash| hash.backend() == backend) else { continue };
        let mut time = |operation, calls, call: &dyn Fn(&mut [Node])| {
            let nodes = &mut [Node::default(); 2 * NODES];
            bench(criterion, [operation, primitive.name(), backend.name()], calls, |b| {
                b.iter(|| call(black_box(nodes)))
            });
        };
        time("F-single", 1, &|nodes| nodes[0] = hash.f(at, &nodes[0]));
        time("F-x4", 4, &|nodes| {
            nodes.as_chunks_mut().0[0] = hash.f_x4(&[at; 4], &nodes.as_chunks().0[0])
        });
        time("F-x8", 8, &|nodes| {
            nodes.as_chunks_mut().0[0] = hash.f_x8(&[at; 8], &nodes.as_chunks().0[0])
        });
        time("F-full", 15 * NODES, &|nodes| hash.chain(grid, 0..15, &mut nodes[..NODES]));
        time("H-single", 1, &|nodes| nodes[0] = hash.h(at, &nodes.as_chunks().0[0]));
        time("H-x4", 4, &|nodes| {
            nodes.as_chunks_mut().0[0] = hash.h_x4(&[at; 4], &nodes.as_chunks().0.as_chunks().0[0])
        });
        time("H-x8", 8, &|nodes| hash.join(grid, &mut nodes[..16]));
        time("H-full", NODES, &|nodes| hash.join(grid, nodes));
    }
}
