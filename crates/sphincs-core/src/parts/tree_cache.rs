//! The upper levels of a tree, kept so that its paths need not be rebuilt.

use super::auth_path::AuthPath;
use super::merkle::{Collect, Row};
use crate::error::Error;
use crate::flow::Sink;
use crate::hash::Node;

/// What a signer knows of its key's top tree: the root, and any number of levels beneath it.
///
/// The lowest level comes first, from left to right, and the root last. Each level spares a
/// signature half of what is left of that tree. None of it is secret.
///
/// It must be the signer's own. Under another root, a signer reveals secrets before it can notice.
#[derive(Clone, Copy, Debug)]
pub struct TreeCache<'a>(&'a [Node]);

impl<'a> TreeCache<'a> {
    /// The nodes that a signer's `build` wrote.
    pub fn new(nodes: &'a [Node]) -> Result<Self, Error> {
        Error::check_len(!nodes.is_empty() && (nodes.len() + 1).is_power_of_two())?;
        Ok(Self(nodes))
    }

    /// The root alone.
    pub fn of_root(root: &'a Node) -> Self {
        Self(core::slice::from_ref(root))
    }

    /// Nodes in a cache with `levels` levels beneath its root, at most 30.
    pub const fn node_count(levels: u32) -> usize {
        (2 << levels) - 1
    }

    /// The levels beneath the root.
    #[inline]
    pub fn levels(&self) -> u32 {
        self.0.len().ilog2()
    }

    /// The public root.
    #[inline]
    pub fn root(&self) -> &'a Node {
        &self.0[self.0.len() - 1]
    }

    /// Its node at `position` of `level`, if the root is at level `height`.
    pub(crate) fn node(&self, height: u32, level: u32, position: u32) -> &'a Node {
        &self.0[CachedLevels { levels: self.levels(), height }.slot(level, position)]
    }

    /// Writes the part of `path` that it holds. The path leads to the root.
    pub(crate) fn put_path(&self, path: &AuthPath, sink: &mut dyn Sink) {
        for level in path.height - self.levels()..path.height {
            path.put(level, self.node(path.height, level, path.sibling(level)), sink);
        }
    }
}

/// Writes a [`TreeCache`], 32 bytes to a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CachedLevels {
    /// The levels beneath the root.
    pub levels: u32,
    /// The level of the root.
    pub height: u32,
}

impl CachedLevels {
    /// Bytes in the cache, if the tree has so many levels.
    pub fn byte_len(&self) -> Result<usize, Error> {
        Error::check_len(self.levels <= self.height)?;
        TreeCache::node_count(self.levels).checked_mul(size_of::<Node>()).ok_or(Error::WrongLength)
    }

    /// Where the node at `position` of `level` is kept.
    fn slot(&self, level: u32, position: u32) -> usize {
        (2 << self.levels) - (2 << (self.height - level)) + position as usize
    }
}

impl Collect for CachedLevels {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        if row.level + self.levels >= self.height {
            sink.put(self.slot(row.level, row.first) * size_of::<Node>(), row.nodes.as_flattened());
        }
    }
}
