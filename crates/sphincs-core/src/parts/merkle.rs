//! Merkle trees, built by treehash a batch of leaves at a time.
//!
//! A batch is as large as the scratch memory allows, and is hashed row by row with every lane
//! busy. With room for one leaf this is the classic treehash.

use core::borrow::Borrow;

use crate::flow::{Desk, Sink, Workers};
use crate::hash::{Address, Lanes, Node, Places};

/// A tree is shared between threads in at most `2^MAX_SPLIT` subtrees.
const MAX_SPLIT: u32 = 8;

/// Neighbouring nodes of one level.
pub struct Row<'a> {
    /// Their level; leaves are at 0.
    pub level: u32,
    /// The position of the first in its level.
    pub first: u32,
    /// The nodes.
    pub nodes: &'a [Node],
}

impl Row<'_> {
    /// The node at `position` of this level, if the row holds it.
    pub fn get(&self, position: u32) -> Option<&Node> {
        self.nodes.get(position.wrapping_sub(self.first) as usize)
    }
}

/// Picks out the nodes that are wanted as a tree goes by. It sees each node once.
pub trait Watch: Sync {
    /// Sees nodes of the tree.
    fn nodes(&self, row: &Row, sink: &mut dyn Sink);

    /// Sees the secrets under the leaves of a few-time key.
    fn secrets(&self, _row: &Row, _sink: &mut dyn Sink) {}
}

impl Watch for () {
    fn nodes(&self, _row: &Row, _sink: &mut dyn Sink) {}
}

/// Makes a tree's leaves.
pub trait Leaves: Sync {
    /// The height of the smallest subtree that is worth a thread's while.
    const GRAIN: u32;

    /// Scratch nodes needed for each leaf of a batch.
    fn room(&self) -> usize {
        1
    }

    /// Puts `2^bits` leaves, from `first` on, at the front of the scratch memory.
    fn fill(&self, tree: &Site, first: u32, bits: u32, watch: &impl Watch, desk: &mut Desk);
}

/// Leaves that are already known.
impl Leaves for &[Node] {
    const GRAIN: u32 = 10;

    fn fill(&self, _: &Site, first: u32, bits: u32, _: &impl Watch, desk: &mut Desk) {
        desk.scratch[..1 << bits].copy_from_slice(&self[first as usize..][..1 << bits]);
    }
}

/// How the inner nodes of a tree are hashed.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// The hash.
    pub lanes: &'a dyn Lanes,
    /// The address of every node, but for its step and index.
    pub at: Address,
}

impl Site<'_> {
    /// Joins neighbours of `level`, from position `first` on, into the first half of `nodes`.
    pub fn join(&self, level: u32, first: u32, nodes: &mut [Node]) {
        self.lanes.join(&Places::grid(self.at.to(self.at.kind, level, first / 2), 0), nodes);
    }
}

/// A tree, or one of its subtrees.
pub struct Tree<'a, L, W> {
    /// How it is hashed.
    pub site: Site<'a>,
    /// The level of its root.
    pub height: u32,
    /// The position of its root in that level.
    pub position: u32,
    /// Its leaves.
    pub leaves: L,
    /// Who sees its nodes.
    pub watch: W,
}

impl<L: Leaves, W: Watch> Tree<'_, L, W> {
    /// Builds the tree.
    pub fn root(&self, workers: &mut dyn Workers) -> Node {
        let mut root = Node::default();
        roots(workers, 1, |_| self, |_, node, _| root = node);
        root
    }

    /// Builds the node at `position` of level `height`.
    pub fn subtree(&self, height: u32, position: u32, desk: &mut Desk) -> Node {
        let fits = |bits: &u32| {
            (self.leaves.room() << bits) + (height - bits) as usize <= desk.scratch.len()
        };
        let bits = (1..=height.min(10)).rev().find(fits).unwrap_or(0);
        let (scratch, pending) = desk.scratch.split_at_mut(self.leaves.room() << bits);
        let desk = &mut Desk { scratch, sink: desk.sink };

        let mut root = Node::default();
        for batch in 0..1 << (height - bits) {
            let first = (position << height) + (batch << bits);
            self.leaves.fill(&self.site, first, bits, &self.watch, desk);
            desk.sink.progress(1 << bits);
            for level in 0..=bits {
                let nodes = &mut desk.scratch[..1 << (bits - level)];
                self.watch.nodes(&Row { level, first: first >> level, nodes }, desk.sink);
                if level < bits {
                    self.site.join(level, first >> level, nodes);
                }
            }
            let pending = &mut pending[..(height - bits) as usize];
            root = self.merge(pending, bits, first >> bits, desk.scratch[0], desk.sink);
        }
        root
    }

    /// One step of treehash: joins `node` with the left siblings that wait for it, and returns
    /// the highest node that is now complete. `pending[i]` waits at `level + i`.
    pub fn merge(
        &self,
        pending: &mut [Node],
        mut level: u32,
        mut position: u32,
        mut node: Node,
        sink: &mut dyn Sink,
    ) -> Node {
        for left in pending {
            if position.is_multiple_of(2) {
                *left = node;
                break;
            }
            let mut pair = [*left, node];
            self.site.join(level, position - 1, &mut pair);
            (level, position, node) = (level + 1, position / 2, pair[0]);
            self.watch.nodes(&Row { level, first: position, nodes: &[node] }, sink);
        }
        node
    }
}

/// Builds `count` trees of one height, and hands their roots to `take` in order.
pub fn roots<'a, L: Leaves, W: Watch, T: Borrow<Tree<'a, L, W>>>(
    workers: &mut dyn Workers,
    count: usize,
    tree: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, Node, &mut Desk),
) {
    if count == 0 {
        return;
    }
    let height = tree(0).borrow().height;
    let wanted = workers.appetite().div_ceil(count).next_power_of_two().ilog2();
    let split = wanted.min(height.saturating_sub(L::GRAIN)).min(MAX_SPLIT);
    if split > 0 {
        return roots_in_pieces(workers, count, split, tree, take);
    }
    let whole = |i, desk: &mut Desk| {
        let tree = tree(i);
        tree.borrow().subtree(height, tree.borrow().position, desk)
    };
    workers.map(count, &whole, &mut take);
}

/// [`roots`], with each tree cut into `2^split` jobs. Kept out of line so that a device, which has
/// one thread, does not pay for this frame.
#[inline(never)]
fn roots_in_pieces<'a, L: Leaves, W: Watch, T: Borrow<Tree<'a, L, W>>>(
    workers: &mut dyn Workers,
    count: usize,
    split: u32,
    tree: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, Node, &mut Desk),
) {
    let (level, last) = (tree(0).borrow().height - split, (1 << split) - 1);
    let position = |tree: &Tree<L, W>, job: usize| (tree.position << split) + (job & last) as u32;
    let pending = &mut [Node::default(); MAX_SPLIT as usize][..split as usize];
    workers.map(
        count << split,
        &|job, desk| {
            let tree = tree(job >> split);
            tree.borrow().subtree(level, position(tree.borrow(), job), desk)
        },
        &mut |job, node, desk| {
            let tree = tree(job >> split);
            let node =
                tree.borrow().merge(pending, level, position(tree.borrow(), job), node, desk.sink);
            if job & last == last {
                take(job >> split, node, desk);
            }
        },
    );
}
