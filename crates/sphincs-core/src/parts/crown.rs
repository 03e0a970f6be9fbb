//! The upper levels of a tree, kept so that its paths need not be rebuilt.

use super::merkle::{Row, Watch};
use super::path::Path;
use crate::flow::Sink;
use crate::hash::Node;

/// The layout of a crown: level `base` from left to right, then each level above, to the root.
/// As a [`Watch`] it writes the crown, 32 bytes to a node.
#[derive(Clone, Copy, Debug)]
pub struct Crown {
    /// The lowest level kept.
    pub base: u32,
    /// The level of the root.
    pub height: u32,
}

impl Crown {
    /// Nodes in the crown.
    pub const fn node_count(&self) -> usize {
        (2 << (self.height - self.base)) - 1
    }

    /// Where the node at `position` of `level` is kept.
    pub fn slot(&self, level: u32, position: u32) -> usize {
        self.node_count() + 1 - (2 << (self.height - level)) + position as usize
    }

    /// Writes the part of `path` that the crown's `nodes` hold.
    pub fn put_path(&self, nodes: &[Node], path: &Path, sink: &mut dyn Sink) {
        for level in self.base..self.height {
            path.put(level, &nodes[self.slot(level, path.sibling(level))], sink);
        }
    }
}

impl Watch for Crown {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        if row.level >= self.base {
            sink.put(self.slot(row.level, row.first) * size_of::<Node>(), row.nodes.as_flattened());
        }
    }
}
