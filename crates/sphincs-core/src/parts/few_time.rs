//! What HORST, PORST and FORS share: trees whose leaves are hashed secrets.

use core::slice;

use super::auth_path::{self, AuthPath};
use super::merkle::{Batch, Collect, Leaves, Position, Row, Tree};
use super::secret_trees::Secrets;
use crate::flow::{Sink, Source, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash};

/// The most paths that are climbed side by side.
pub(super) const MAX_PATHS: usize = 16;

/// Leaves that are `F` of a secret.
pub(super) struct HashedSecrets;

impl<K: Secrets> Leaves<K> for HashedSecrets {
    type Hash = K::Hash;
    const GRAIN: u32 = 9;

    fn hash(key: &K) -> &K::Hash {
        key.hypertree().hash
    }

    fn fill(&self, key: &K, batch: Batch, collect: &dyn Collect, workspace: &mut Workspace) {
        let nodes = &mut workspace.scratch[..1 << batch.bits];
        let at = |kind| Addresses::grid(batch.at.to(kind, 0, batch.first), 0);
        key.prf(&at(Kind::FewTimeSecret), nodes);
        collect.secrets(&Row { level: 0, first: batch.first, nodes }, workspace.sink);
        key.hypertree().hash.f_chains(&at(Kind::FewTimeLeaf), 0..1, nodes);
    }
}

/// The tree under `root` of the few-time key at `at`.
pub(super) fn tree<C>(at: Address, root: Position, collect: C) -> Tree<HashedSecrets, C> {
    Tree { at: at.to(Kind::FewTimeTree, 0, 0), root, leaves: HashedSecrets, collect }
}

/// Openings of one size in a row. Each is a leaf's secret, followed by its path.
#[derive(Clone, Copy)]
pub(super) struct Openings {
    pub height: u32,
    pub node_len: usize,
}

impl Openings {
    /// Collects opening number `i`, of `leaf`, if the first starts at `offset`.
    #[inline]
    pub fn collector(self, offset: usize, i: usize, leaf: u32) -> Opening {
        let Self { height, node_len } = self;
        let offset = offset + (i * (height as usize + 1) + 1) * node_len;
        Opening(AuthPath { leaf, height, node_len, offset })
    }

    /// The scratch nodes for each opening that is climbed beside others.
    #[inline(always)]
    pub const fn room(self) -> usize {
        self.height as usize + 3
    }

    /// Reads an opening for each of `leaves`, and hands `take` the node that it leads to.
    /// One at a time, they need no scratch memory.
    #[inline(always)]
    pub fn climb<H: ShortHash<Node = Node> + ?Sized>(
        self,
        hash: &H,
        key: Address,
        leaves: impl ExactSizeIterator<Item = u32>,
        source: &mut impl Source,
        scratch: &mut [Node],
        mut take: impl FnMut(usize, &Node),
    ) {
        if leaves.len() > 1 && scratch.len() >= 2 * self.room() {
            return self.side_by_side(hash, key, leaves, source, scratch, take);
        }
        for (i, leaf) in leaves.enumerate() {
            let at = &mut [key.to(Kind::FewTimeLeaf, 0, leaf)];
            let nodes = &mut [Node::default(); 2];
            self.open(
                hash,
                at,
                nodes,
                #[inline(always)]
                |_, _, node| {
                    source.read_nodes(self.node_len, slice::from_mut(node));
                },
            );
            take(i, &nodes[0]);
        }
    }

    /// Out of line, so that a device does not pay for its frame.
    #[inline(never)]
    fn side_by_side<H: ShortHash<Node = Node> + ?Sized>(
        self,
        hash: &H,
        key: Address,
        mut leaves: impl ExactSizeIterator<Item = u32>,
        source: &mut dyn Source,
        scratch: &mut [Node],
        mut take: impl FnMut(usize, &Node),
    ) {
        let opening_len = self.height as usize + 1;
        let batch = (scratch.len() / self.room()).min(MAX_PATHS);
        let mut at = Address::blanks::<MAX_PATHS>();
        for done in (0..leaves.len()).step_by(batch) {
            let count = leaves.len().min(batch);
            let at = &mut at[..count];
            let (nodes, rest) = scratch.split_at_mut(2 * count);
            let openings = &mut rest[..count * opening_len];
            source.read_nodes(self.node_len, openings);
            for (at, leaf) in at.iter_mut().zip(&mut leaves) {
                *at = key.to(Kind::FewTimeLeaf, 0, leaf);
            }
            self.open(hash, at, nodes, |i, number, node| {
                *node = openings[i * opening_len + number]
            });
            nodes[..count].iter().enumerate().for_each(|(i, node)| take(done + i, node));
        }
    }

    /// Takes the openings of the leaves at `at` to the front of `nodes`, which has twice as many
    /// entries. `fetch(i, number, node)` gets a node of opening `i`.
    #[inline(always)]
    fn open<H: ShortHash<Node = Node> + ?Sized>(
        self,
        hash: &H,
        at: &mut [Address],
        nodes: &mut [Node],
        mut fetch: impl FnMut(usize, usize, &mut Node),
    ) {
        let secrets = &mut nodes[..at.len()];
        for (i, secret) in secrets.iter_mut().enumerate() {
            fetch(i, 0, secret);
        }
        hash.f_chains(&Addresses::listed(at), 0..1, secrets);
        for at in &mut *at {
            at.kind = Kind::FewTimeTree;
        }
        auth_path::climb(
            hash,
            at,
            &[],
            nodes,
            self.height,
            #[inline(always)]
            |i, level, node| {
                fetch(i, 1 + level as usize, node);
            },
        );
    }
}

/// Collects one of the [`Openings`].
pub(super) struct Opening(AuthPath);

impl Collect for Opening {
    #[inline]
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        self.0.nodes(row, sink);
    }

    #[inline]
    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        if let Some(secret) = row.get(self.0.leaf) {
            sink.put(self.0.offset - self.0.node_len, &secret[..self.0.node_len]);
        }
    }
}
