//! Authentication paths: the siblings of a leaf's ancestors, lowest first.

use super::merkle::{Collect, Row};
use crate::flow::Sink;
use crate::hash::{Address, Addresses, Node, Seeds, ShortHash};

/// Collects the path of one leaf.
#[derive(Clone, Copy)]
pub(crate) struct AuthPath {
    /// The leaf's position.
    pub leaf: u32,
    /// Nodes in the path.
    pub height: u32,
    pub node_len: usize,
    /// Where the path goes.
    pub offset: usize,
}

impl AuthPath {
    /// The position of the path's node in `level`.
    pub fn sibling(&self, level: u32) -> u32 {
        (self.leaf >> level) ^ 1
    }

    /// Writes the path's node of `level`.
    #[inline]
    pub fn put(&self, level: u32, node: &Node, sink: &mut dyn Sink) {
        sink.put(self.offset + level as usize * self.node_len, &node[..self.node_len]);
    }
}

impl Collect for AuthPath {
    #[inline]
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        if let Some(node) = row.get(self.sibling(row.level)).filter(|_| row.level < self.height) {
            self.put(row.level, node, sink);
        }
    }
}

/// Climbs `height` levels from several leaves side by side.
///
/// `at[i].index` is the position of leaf `i`, which is `nodes[i]` and is replaced by its ancestor.
/// `nodes` has twice as many entries as `at`. `sibling(i, level, node)` fetches a node of path `i`.
#[inline(always)]
pub(crate) fn climb<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: &mut [Address],
    seeds: Seeds,
    nodes: &mut [Node],
    height: u32,
    mut sibling: impl FnMut(usize, u32, &mut Node),
) {
    for level in 0..height {
        for (i, at) in at.iter_mut().enumerate().rev() {
            nodes[2 * i] = nodes[i];
            nodes[2 * i + 1] = nodes[i];
            sibling(i, level, &mut nodes[2 * i + 1 - at.index as usize % 2]);
            at.step = level;
            at.index /= 2;
        }
        hash.h_level(&Addresses::listed(at).under(seeds), nodes);
    }
}
