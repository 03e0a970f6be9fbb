//! A hash for unit tests: not secure, but every input and address field changes its output.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Address, Node, ShortHash};

/// Claims to run the given number of lanes.
pub(crate) struct Toy(pub usize);

pub(crate) fn mix(at: Address, nodes: &[Node]) -> Node {
    let mut hasher = DefaultHasher::new();
    (at.kind as u8, at.layer, at.tree, at.key, at.step, at.index, nodes).hash(&mut hasher);
    super::node_from(&hasher.finish().to_le_bytes())
}

impl ShortHash for Toy {
    type Node = Node;

    fn f(&self, at: Address, node: &Node) -> Node {
        mix(at, &[*node])
    }

    fn h(&self, at: Address, pair: &[Node; 2]) -> Node {
        mix(at, pair)
    }

    fn width(&self) -> usize {
        self.0
    }
}
