//! Whole trees beneath the top one, kept from one signature to the next.

use super::auth_path::AuthPath;
use super::hypertree::Shape;
use super::merkle::{Collect, Row};
use crate::flow::Sink;
use crate::hash::{Address, Node, node_from};

/// Keeps trees of one key that lie beneath its top tree, so that signatures need not build them.
///
/// The trees are numbered from 0, layer by layer from the top, so lower numbers recur more often.
/// They all have the same length, and none of it is secret. A signer checks what it reads, and fails
/// with [`Error::Fault`](crate::Error::Fault) if that is damaged. It cannot tell a tree that was
/// built wrongly: keep what it wrote only if its signature succeeds.
pub trait TreeStore: Sync {
    /// Shows `reader` the `len` bytes of `tree`, if it has them. Otherwise the signer builds that
    /// tree, and writes each of its bytes once.
    fn read(&mut self, tree: u64, len: usize, reader: &mut dyn FnMut(&[u8]));

    /// Takes a piece of `tree`, from any thread. It may ignore it.
    fn write(&self, tree: u64, offset: usize, bytes: &[u8]);
}

/// A leaf's path and the root above it, copied out of a store.
pub(crate) struct Branch {
    pub path: [Node; u32::BITS as usize],
    pub root: Node,
}

/// A tree's place in a [`TreeStore`]. The root comes first, and then each level from left to right.
#[derive(Clone, Copy)]
pub(crate) struct StoredTree {
    number: u64,
    len: usize,
    height: u32,
    node_len: usize,
}

impl StoredTree {
    /// That of the tree which holds the key `at`, beneath the top layer, unless its number or length
    /// is too large for any store.
    pub fn of(shape: &Shape, at: &Address) -> Option<Self> {
        let mut number = at.tree;
        for layers_between in 0..u32::from(shape.layers - 2 - at.layer) {
            let trees = 1u64.checked_shl(shape.top_height + layers_between * shape.height)?;
            number = number.checked_add(trees)?;
        }
        let node_len = shape.winternitz.node_len;
        let len = (1usize.checked_shl(shape.height + 1)? - 1).checked_mul(node_len)?;
        Some(Self { number, len, height: shape.height, node_len })
    }

    fn offset(&self, level: u32, position: u32) -> usize {
        ((1 << (self.height - level)) - 1 + position as usize) * self.node_len
    }

    /// The branch of `path`, if `store` has this tree.
    pub fn branch(&self, path: &AuthPath, store: &mut dyn TreeStore) -> Option<Branch> {
        let mut branch = None;
        store.read(self.number, self.len, &mut |bytes| {
            let node = |level, at| node_from(&bytes[self.offset(level, at)..][..self.node_len]);
            let copy = branch.insert(Branch { path: [[0; _]; _], root: node(self.height, 0) });
            for level in 0..self.height {
                copy.path[level as usize] = node(level, path.sibling(level));
            }
        });
        branch
    }
}

/// Collects a path, and offers the whole tree to a store.
pub(crate) struct Storing<'a> {
    pub path: AuthPath,
    pub place: Option<StoredTree>,
    pub store: &'a dyn TreeStore,
}

impl Collect for Storing<'_> {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        self.path.nodes(row, sink);
        let Some(place) = &self.place else { return };
        for (node, position) in row.nodes.iter().zip(row.first..) {
            let offset = place.offset(row.level, position);
            self.store.write(place.number, offset, &node[..place.node_len]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slh_dsa::Params;

    fn number(shape: &Shape, layer: u8, tree: u64) -> Option<u64> {
        let at = Address { layer, tree, ..Address::default() };
        StoredTree::of(shape, &at).map(|place| place.number)
    }

    #[test]
    fn trees_are_numbered_from_the_top_without_gaps() {
        let shape = &Params::SMALL_128.layout().hypertree;
        assert_eq!(number(shape, 5, 511), Some(511));
        assert_eq!(number(shape, 4, 0), Some(512));
        assert_eq!(number(shape, 3, 7), Some(512 + 512 * 512 + 7));
        let tall_top = &Shape { top_height: 20, ..*shape };
        assert_eq!(number(tall_top, 4, 3), Some((1 << 20) + 3));
    }

    #[test]
    fn a_number_that_would_wrap_has_no_place() {
        let shape = &Params::FAST_256.layout().hypertree;
        assert!(number(shape, 0, 0).is_some());
        assert_eq!(number(shape, 0, u64::MAX), None);
    }
}
