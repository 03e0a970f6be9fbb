//! Leaves that the caller of a stateful signer holds, which spare the signer their chains.

use super::functions::Secrets;
use super::treehash::{Position, ignore};
use super::xmss::xmss_node;
use crate::flow::{Discard, Workspace};
use crate::hash::Node;

/// A memory for the leaves of a key's lowest layer. A closure can serve: it answers `get`, and ignores `keep`.
///
/// Leaves are numbered from the first of the current tree, and on into the next tree. A wrong leaf
/// damages the traversal state.
pub trait LeafCache {
    /// The leaf of that `number`. It may always answer `None`.
    fn get(&self, number: u32) -> Option<Node>;

    /// Is shown each leaf that the signer had to compute. Most are asked for again.
    fn keep(&self, _number: u32, _leaf: &Node) {}
}

impl<F: Fn(u32) -> Option<Node>> LeafCache for F {
    fn get(&self, number: u32) -> Option<Node> {
        self(number)
    }
}

/// The leaves that a caller has. `&|_| None` has none.
pub type KnownLeaves<'a> = &'a dyn LeafCache;

/// The leaf at `position`. It comes from `known`, if that has leaf `number`. Otherwise it is built, and
/// offered to `known`.
pub(crate) fn known_or_built(
    key: &impl Secrets,
    position: Position,
    number: u32,
    known: KnownLeaves,
    scratch: &mut [Node],
) -> Node {
    known.get(number).unwrap_or_else(|| {
        let leaf =
            xmss_node(key, position, &ignore, &mut Workspace { scratch, sink: &mut Discard });
        known.keep(number, &leaf);
        leaf
    })
}
