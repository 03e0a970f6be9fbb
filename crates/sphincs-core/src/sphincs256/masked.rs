use core::ops::Range;
use core::slice;

use crate::hash::{Address, Addresses, Kind, Lanes, Node, ShortHash, xor_into};

/// A primitive under SPHINCS-256's masks.
///
/// A chain takes the mask of its step, and a tree two for each level. Trees of Winternitz keys go
/// on where the L-tree's seven levels stop. A call panics if it needs more masks than there are.
pub struct Masked<'a, H: ?Sized> {
    /// The bare `F` and `H`.
    pub hash: &'a H,
    /// The masks.
    pub masks: &'a [Node],
}

impl<H: ?Sized> Masked<'_, H> {
    fn of_level(&self, at: Address) -> &[Node; 2] {
        &self.masks.as_chunks().0[at.step as usize + if at.kind == Kind::Tree { 7 } else { 0 }]
    }

    fn mask_node(&self, at: Address, step: u32, node: &mut Node) {
        xor_into(node, &self.masks[at.step.wrapping_add(step) as usize]);
    }
}

/// Whether the calls of a run all take the same masks.
#[inline]
fn are_in_step(at: &Addresses) -> bool {
    at.list().iter().all(|listed| listed.step == at.first().step)
}

impl<H: ShortHash<Node = Node> + ?Sized> ShortHash for Masked<'_, H> {
    type Node = Node;

    fn f(&self, at: Address, node: &Node) -> Node {
        let mut node = *node;
        self.f_chains(&Addresses::grid(at, 0), 0..1, slice::from_mut(&mut node));
        node
    }

    fn h(&self, at: Address, pair: &[Node; 2]) -> Node {
        let mut pair = *pair;
        self.h_level(&Addresses::grid(at, 0), &mut pair);
        pair[0]
    }

    fn lanes(&self) -> Lanes {
        // The schedule for slow hashes puts every lane at a step of its own.
        Lanes { is_slow: false, ..self.hash.lanes() }
    }

    fn f_chains(&self, at: &Addresses, steps: Range<u32>, nodes: &mut [Node]) {
        if at.first().kind != Kind::Chain {
            self.hash.f_chains(at, steps, nodes);
        } else if are_in_step(at) {
            let first = at.first().step.wrapping_add(steps.start) as usize;
            self.hash.f_chains_masked(at, steps.start, &self.masks[first..][..steps.len()], nodes);
        } else {
            for step in steps {
                for (&at, node) in at.list().iter().zip(&mut *nodes) {
                    self.mask_node(at, step, node);
                }
                self.hash.f_chains(at, step..step + 1, nodes);
            }
        }
    }

    fn h_level(&self, at: &Addresses, table: &mut [Node]) {
        if are_in_step(at) {
            return self.hash.h_level_masked(at, self.of_level(at.first()), table);
        }
        for (i, node) in table.iter_mut().enumerate() {
            xor_into(node, &self.of_level(at.get(i / 2))[i % 2]);
        }
        self.hash.h_level(at, table);
    }

    #[cfg(feature = "test-hooks")]
    fn declassify(&self, bytes: &mut [u8]) {
        self.hash.declassify(bytes);
    }
}
