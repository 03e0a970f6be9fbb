//! Merkle trees, built by treehash a batch of leaves at a time.
//!
//! A batch is as large as the scratch memory allows, and is hashed row by row with every lane
//! busy. With room for one leaf this is the classic treehash.
//!
//! A [`Tree`] is plain data, which any thread may have. The key that hashes it, `K`, is handed to
//! each job by the [`Workers`].

use core::borrow::Borrow;

use crate::flow::{Job, Sink, Workers, Workspace};
use crate::hash::{Address, Addresses, Node, ShortHash};

/// A tree is shared between threads in at most `2^MAX_SPLIT` subtrees.
const MAX_SPLIT: u32 = 8;

/// Neighbouring nodes of one level.
pub(crate) struct Row<'a> {
    /// Their level; leaves are at 0.
    pub level: u32,
    /// The position of the first in its level.
    pub first: u32,
    pub nodes: &'a [Node],
}

impl Row<'_> {
    /// The node at `position` of this level, if the row holds it.
    #[inline]
    pub fn get(&self, position: u32) -> Option<&Node> {
        self.nodes.get(position.wrapping_sub(self.first) as usize)
    }
}

/// Picks out the nodes that are wanted as a tree goes by. It sees each node once.
pub(crate) trait Collect: Sync {
    /// Sees nodes of the tree.
    fn nodes(&self, row: &Row, sink: &mut dyn Sink);

    /// Sees the secrets under the leaves of a few-time key.
    fn secrets(&self, _row: &Row, _sink: &mut dyn Sink) {}
}

impl Collect for () {
    fn nodes(&self, _row: &Row, _sink: &mut dyn Sink) {}
}

/// The `2^bits` neighbouring leaves from position `first` on, in the tree at `at`.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub at: &'a Address,
    pub first: u32,
    pub bits: u32,
}

/// Makes a tree's leaves from the key `K`.
pub(crate) trait Leaves<K>: Sync {
    type Hash: ShortHash<Node = Node> + ?Sized;

    /// The height of the smallest subtree that is worth a thread's while.
    const GRAIN: u32;

    /// A batch has at most two to this power leaves.
    const MAX_BITS: u32 = 10;

    /// The hash of the tree's inner nodes.
    fn hash(key: &K) -> &Self::Hash;

    /// Scratch nodes for each leaf of a batch. A lone leaf gets what there is.
    fn room(_key: &K) -> usize {
        1
    }

    /// Puts the leaves of `batch` at the front of the scratch memory.
    fn fill(&self, key: &K, batch: Batch, collect: &dyn Collect, workspace: &mut Workspace);
}

/// Joins neighbours of `level`, from position `first` on, into the first half of `nodes`.
pub(crate) fn join<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    tree: Address,
    level: u32,
    first: u32,
    nodes: &mut [Node],
) {
    hash.h_level(&parents(tree, level, first), nodes);
}

#[inline]
fn parents(tree: Address, level: u32, first: u32) -> Addresses<'static> {
    Addresses::grid(tree.to(tree.kind, level, first / 2), 0)
}

/// Where a node is in its tree.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub level: u32,
    pub index: u32,
}

/// A tree, or one of its subtrees.
pub(crate) struct Tree<L, C> {
    /// The address of every node, but for its step and index.
    pub at: Address,
    pub root: Position,
    pub leaves: L,
    pub collect: C,
}

impl<L, C: Collect> Tree<L, C> {
    /// Builds the tree, and returns its root.
    pub fn build<K>(&self, key: &K, workers: &mut dyn Workers<K>) -> Node
    where
        L: Leaves<K>,
    {
        let mut root = Node::default();
        build_all(key, workers, 1, |_| self, |_, node, _| root = node);
        root
    }

    /// Builds the node at `top`.
    pub fn treehash<K>(&self, key: &K, top: Position, workspace: &mut Workspace) -> Node
    where
        L: Leaves<K>,
    {
        let fill = &|batch: Batch, workspace: &mut Workspace| {
            self.leaves.fill(key, batch, &self.collect, workspace)
        };
        let h_level = &|at: &Addresses, table: &mut [Node]| L::hash(key).h_level(at, table);
        let fits = |bits: &u32| {
            (L::room(key) << bits) + (top.level - bits) as usize <= workspace.scratch.len()
        };
        let bits = (1..=top.level.min(L::MAX_BITS)).rev().find(fits).unwrap_or(0);
        let levels = Levels { at: &self.at, h_level, collect: &self.collect };
        let room = workspace.scratch.len() - (top.level - bits) as usize;
        levels.treehash(top, bits, room, fill, workspace)
    }

    /// One step of treehash: joins `node` with the left siblings that wait for it, and returns
    /// the highest node that is now complete. `pending[i]` waits `i` levels above `position`.
    pub fn merge<K>(
        &self,
        key: &K,
        pending: &mut [Node],
        position: Position,
        node: Node,
        sink: &mut dyn Sink,
    ) -> Node
    where
        L: Leaves<K>,
    {
        let h_level = &|at: &Addresses, table: &mut [Node]| L::hash(key).h_level(at, table);
        Levels { at: &self.at, h_level, collect: &self.collect }
            .merge(pending, position, node, sink)
    }
}

/// A tree's inner nodes. Behind these references, treehash is compiled once for all hashes.
struct Levels<'a> {
    at: &'a Address,
    h_level: &'a dyn Fn(&Addresses, &mut [Node]),
    collect: &'a dyn Collect,
}

impl Levels<'_> {
    fn join(&self, level: u32, first: u32, nodes: &mut [Node]) {
        (self.h_level)(&parents(*self.at, level, first), nodes);
    }

    /// Takes `2^bits` leaves at a time, in the first `room` scratch nodes.
    fn treehash(
        &self,
        top: Position,
        bits: u32,
        room: usize,
        fill: &dyn Fn(Batch, &mut Workspace),
        workspace: &mut Workspace,
    ) -> Node {
        let height = top.level;
        let (scratch, pending) = workspace.scratch.split_at_mut(room);
        let pending = &mut pending[..(height - bits) as usize];
        let workspace = &mut Workspace { scratch, sink: workspace.sink };

        let mut root = Node::default();
        for number in 0..1 << (height - bits) {
            let first = (top.index << height) + (number << bits);
            fill(Batch { at: self.at, first, bits }, workspace);
            workspace.sink.progress(1 << bits);
            for level in 0..=bits {
                let nodes = &mut workspace.scratch[..1 << (bits - level)];
                self.collect.nodes(&Row { level, first: first >> level, nodes }, workspace.sink);
                if level < bits {
                    self.join(level, first >> level, nodes);
                }
            }
            let position = Position { level: bits, index: first >> bits };
            root = self.merge(pending, position, workspace.scratch[0], workspace.sink);
        }
        root
    }

    fn merge(
        &self,
        pending: &mut [Node],
        position: Position,
        mut node: Node,
        sink: &mut dyn Sink,
    ) -> Node {
        let Position { mut level, mut index } = position;
        for left in pending {
            if index.is_multiple_of(2) {
                *left = node;
                break;
            }
            let mut pair = [*left, node];
            self.join(level, index - 1, &mut pair);
            node = pair[0];
            level += 1;
            index /= 2;
            self.collect.nodes(&Row { level, first: index, nodes: &[node] }, sink);
        }
        node
    }
}

/// Builds `count` trees of one height, and hands their roots to `take` in order.
pub(crate) fn build_all<K, L: Leaves<K>, C: Collect, T: Borrow<Tree<L, C>>>(
    key: &K,
    workers: &mut dyn Workers<K>,
    count: usize,
    tree: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, Node, &mut Workspace),
) {
    if count == 0 {
        return;
    }
    let height = tree(0).borrow().root.level;
    let wanted = workers.wanted_jobs().div_ceil(count).next_power_of_two().ilog2();
    let split = wanted.min(height.saturating_sub(L::GRAIN)).min(MAX_SPLIT);
    let last = (1 << split) - 1;
    // Each tree is cut into `2^split` jobs.
    let piece = move |root: Position, job: usize| Position {
        level: root.level - split,
        index: (root.index << split) + (job & last) as u32,
    };
    let build = |key: &K, job: usize, workspace: &mut Workspace| {
        let tree = tree(job >> split);
        tree.borrow().treehash(key, piece(tree.borrow().root, job), workspace)
    };
    if split == 0 {
        return workers.map(key, count, &build, &mut take);
    }
    map_with_stack(key, workers, count << split, &build, &mut |job, node, pending, workspace| {
        let tree = tree(job >> split);
        let tree = tree.borrow();
        let pending = &mut pending[..split as usize];
        let node = tree.merge(key, pending, piece(tree.root, job), node, workspace.sink);
        if job & last == last {
            take(job >> split, node, workspace);
        }
    });
}

/// Like a [`Take`](crate::Take), with a treehash stack that lasts from one result to the next.
type Merge<'a> = dyn FnMut(usize, Node, &mut [Node], &mut Workspace) + 'a;

/// Kept out of line so that a device, which has one thread, does not pay for this frame.
#[inline(never)]
fn map_with_stack<K>(
    key: &K,
    workers: &mut dyn Workers<K>,
    count: usize,
    job: &Job<K>,
    merge: &mut Merge,
) {
    let pending = &mut [Node::default(); MAX_SPLIT as usize];
    workers.map(key, count, job, &mut |i, node, workspace| merge(i, node, pending, workspace));
}
