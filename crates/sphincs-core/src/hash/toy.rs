//! A hash for unit tests: not secure, but every input and address field changes its output.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Address, Lanes, Node, Places, Secrets, ShortHash};

/// Claims to run the given number of lanes.
pub(crate) struct Toy(pub usize);

fn mix(at: Address, nodes: &[Node]) -> Node {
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
}

impl Lanes for Toy {
    fn width(&self) -> usize {
        self.0
    }

    fn max_leftovers(&self) -> usize {
        1
    }
}

impl Secrets for Toy {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        for (i, node) in table.iter_mut().enumerate() {
            *node = mix(at.address(i), &[]);
        }
    }
}
