//! Building a Merkle tree: the recursion of FIPS 205's algorithms 9 and 15, as a loop.
//!
//! The recursion would hash one node at a time, and leave the vector lanes empty. So the tree is cut
//! into subtrees whose leaves fit in the scratch memory. Here the tree has height 3, and the scratch
//! memory holds two leaves:
//!
//! ```text
//! level 3              G
//! level 2        E           F          joined one pair at a time, by `push`
//! level 1     A     B     C     D       the roots of the subtrees
//! level 0    0 1   2 3   4 5   6 7      made, and joined, a whole subtree at a time
//! ```
//!
//! `A` waits on a stack until `B` is there, and they give `E`. `E` waits until `C` and `D` have given `F`.
//! With room for one leaf, this is the `treeHash` of RFC 8391, algorithm 9.

use crate::flow::{Sink, Workspace};
use crate::hash::{Address, Addresses, Node, ShortHash};

/// Where a node is.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// The address of its tree.
    pub tree: Address,
    /// Its height in that tree (`z`). Leaves are at 0.
    pub level: u32,
    /// Its number within that level, from the left (`i`).
    pub index: u32,
}

impl Position {
    /// The node above this one in `level`.
    #[inline(always)]
    pub fn ancestor(self, level: u32) -> Self {
        Self { level, index: self.index >> (level - self.level), ..self }
    }

    /// Node number `i`, from the left, of those beneath this one in `level`.
    #[inline]
    pub fn descendant(self, level: u32, i: u32) -> Self {
        Self { level, index: (self.index << (self.level - level)) + i, ..self }
    }
}

/// Neighbouring nodes of one level.
pub(crate) struct Row<'a> {
    pub first: Position,
    pub nodes: &'a [Node],
}

impl Row<'_> {
    /// The node at `index` of this level, if the row holds it.
    #[inline]
    pub fn get(&self, index: u32) -> Option<&Node> {
        self.nodes.get(index.wrapping_sub(self.first.index) as usize)
    }
}

/// Is shown each node of a tree once, as the tree is built, and writes those that it wants to the
/// sink. This is how a signer gets an authentication path without building each of its nodes anew.
pub(crate) type Collect<'a> = &'a (dyn Fn(&Row, &mut dyn Sink) + Sync);

/// A [`Collect`] that wants no node.
pub(crate) fn ignore(_: &Row, _: &mut dyn Sink) {}

/// How a tree's leaves are made.
pub(crate) struct Leaves<'a> {
    /// `make(first, bits, workspace)` puts the `2^bits` leaves from `first` on at the front of the
    /// scratch memory.
    pub make: &'a dyn Fn(Position, u32, &mut Workspace),
    /// The scratch nodes that it takes for each leaf.
    pub room: usize,
    /// The most `bits` that it is given.
    pub max_bits: u32,
}

/// `H` on each two neighbours of `nodes`, whose first pair holds the node at `first`. Their parents
/// replace the first half of `nodes`.
#[inline(always)]
pub(crate) fn join<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    first: Position,
    nodes: &mut [Node],
) {
    // An address has the level of the two inputs, and the index of their parent.
    let at = first.tree.to(first.tree.kind, first.level, first.index / 2);
    hash.h_level(&Addresses::grid(at, 0), nodes);
}

/// Builds the node at `top` from the `leaves` beneath it.
pub(crate) fn treehash<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    top: Position,
    leaves: &Leaves,
    collect: Collect,
    workspace: &mut Workspace,
) -> Node {
    let bits = subtree_height(top.level, leaves, workspace.scratch.len());
    let levels_above = (top.level - bits) as usize;
    let (scratch, stack) = workspace.scratch.split_at_mut(workspace.scratch.len() - levels_above);
    let workspace = &mut Workspace { scratch, sink: workspace.sink };

    let mut highest = Node::default();
    for i in 0..1 << levels_above {
        // Make the leaves of subtree `i`.
        let subtree = top.descendant(bits, i);
        (leaves.make)(subtree.descendant(0, 0), bits, workspace);
        workspace.sink.progress(1 << bits);

        // Halve them, level by level, until only the subtree's root is left.
        for level in 0..=bits {
            let first = subtree.descendant(level, 0);
            let nodes = &mut workspace.scratch[..1 << (bits - level)];
            collect(&Row { first, nodes }, workspace.sink);
            if level < bits {
                join(hash, first, nodes);
            }
        }
        highest = push(hash, stack, subtree, workspace.scratch[0], collect, workspace.sink);
    }
    // After the last subtree, the highest complete node is the one at `top`.
    highest
}

/// The height of the largest subtrees that fit in `scratch_len` nodes, beside a stack that has a node
/// for each level above them.
fn subtree_height(height: u32, leaves: &Leaves, scratch_len: usize) -> u32 {
    let fits = |bits: &u32| (leaves.room << bits) + (height - bits) as usize <= scratch_len;
    (1..=height.min(leaves.max_bits)).rev().find(fits).unwrap_or(0)
}

/// One step of treehash. Joins `node`, which is at `position`, with the left siblings that wait for
/// it on the `stack`, and returns the highest node that is now complete. `stack[i]` is for a node
/// `i` levels above `position`.
pub(crate) fn push<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    stack: &mut [Node],
    mut position: Position,
    mut node: Node,
    collect: Collect,
    sink: &mut dyn Sink,
) -> Node {
    for left in stack {
        if position.index.is_multiple_of(2) {
            *left = node;
            break;
        }
        let mut pair = [*left, node];
        join(hash, position, &mut pair);
        node = pair[0];
        position = position.ancestor(position.level + 1);
        collect(&Row { first: position, nodes: &[node] }, sink);
    }
    node
}
