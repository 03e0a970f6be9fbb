use core::ops::Range;
use core::slice;

use crate::hash::{Address, Addresses, Kind, Node, Schedule, ShortHash, of_call, xor_into};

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

/// The left and the right mask for the call of `H` at `at`.
#[inline]
fn of_level(masks: &[Node], at: Address) -> &[Node; 2] {
    &masks.as_chunks().0[at.step as usize + if at.kind == Kind::Tree { 7 } else { 0 }]
}

/// Whether the calls of a run all take the same masks.
#[inline]
fn are_alike(at: &Addresses) -> bool {
    let is_in_step = |listed: &Address| listed.step == at.first().step;
    at.seeds().is_empty() && (at.column_bits() > 0 || at.list().iter().all(is_in_step))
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

    fn width(&self) -> usize {
        self.hash.width()
    }

    fn seed(&self) -> Option<&[Node]> {
        Some(self.masks)
    }

    fn f_chains(&self, at: &Addresses, steps: Range<u32>, nodes: &mut [Node]) {
        let bare = &at.under(&[]);
        if at.first().kind != Kind::Chain {
            self.hash.f_chains(bare, steps, nodes);
        } else if are_alike(at) {
            let first = at.first().step.wrapping_add(steps.start) as usize;
            self.hash.f_chains_masked(at, steps.start, &self.masks[first..][..steps.len()], nodes);
        } else {
            for step in steps {
                for (i, node) in nodes.iter_mut().enumerate() {
                    let masks = of_call(at.seeds(), i).unwrap_or(self.masks);
                    xor_into(node, &masks[at.get(i).step.wrapping_add(step) as usize]);
                }
                self.hash.f_chains(bare, step..step + 1, nodes);
            }
        }
    }

    fn f_uneven(&self, at: &Addresses, schedule: &Schedule, nodes: &mut [Node]) {
        let masks = if at.seeds().is_empty() { slice::from_ref(&self.masks) } else { at.seeds() };
        self.hash.f_uneven_masked(&at.under(&[]), schedule, masks, nodes);
    }

    fn h_level(&self, at: &Addresses, table: &mut [Node]) {
        if are_alike(at) {
            return self.hash.h_level_masked(at, of_level(self.masks, at.first()), table);
        }
        for i in 0..table.len() / 2 {
            let masks = of_level(of_call(at.seeds(), i).unwrap_or(self.masks), at.get(i));
            for (position, mask) in at.pair(i).into_iter().zip(masks) {
                xor_into(&mut table[position], mask);
            }
        }
        self.hash.h_level(&at.under(&[]), table);
    }

    #[cfg(feature = "test-hooks")]
    fn declassify(&self, bytes: &mut [u8]) {
        self.hash.declassify(bytes);
    }
}
