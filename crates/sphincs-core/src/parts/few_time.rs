//! What HORST, PORST and FORS share: trees whose leaves are hashed secrets.

use super::merkle::{Leaves, Row, Site, Tree, Watch};
use super::path::{self, Path};
use crate::flow::{Desk, Sink, Source};
use crate::hash::{Address, Kind, Lanes, Node, Places, Secrets};

/// The most paths that are climbed side by side.
const MAX_CLIMBERS: usize = 16;

/// Leaves that are `F` of a secret.
pub(super) struct HashedSecrets<'a>(&'a dyn Secrets);

impl Leaves for HashedSecrets<'_> {
    const GRAIN: u32 = 9;

    fn fill(&self, tree: &Site, first: u32, bits: u32, watch: &impl Watch, desk: &mut Desk) {
        let nodes = &mut desk.scratch[..1 << bits];
        self.0.fill(&Places::grid(tree.at.to(Kind::FewTimeSecret, 0, first), 0), nodes);
        watch.secrets(&Row { level: 0, first, nodes }, desk.sink);
        tree.lanes.chain(&Places::grid(tree.at.to(Kind::FewTimeLeaf, 0, first), 0), 0..1, nodes);
    }
}

/// Tree number `position` of the few-time key at `key`.
pub(super) fn tree<'a, W>(
    lanes: &'a dyn Lanes,
    secrets: &'a dyn Secrets,
    key: Address,
    (height, position): (u32, u32),
    watch: W,
) -> Tree<'a, HashedSecrets<'a>, W> {
    let site = Site { lanes, at: key.to(Kind::FewTimeTree, 0, 0) };
    Tree { site, height, position, leaves: HashedSecrets(secrets), watch }
}

/// Catches one leaf's secret, and its path, which follows the secret in the signature.
pub(super) struct Opening(Path);

impl Opening {
    /// Opening number `i` of those that start at `offset`.
    pub(super) fn new(leaf: u32, height: u32, node_len: usize, offset: usize, i: usize) -> Self {
        let offset = offset + (i * (height as usize + 1) + 1) * node_len;
        Self(Path { leaf, height, node_len, offset })
    }
}

impl Watch for Opening {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        self.0.nodes(row, sink);
    }

    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        if let Some(secret) = row.get(self.0.leaf) {
            sink.put(self.0.offset - self.0.node_len, &secret[..self.0.node_len]);
        }
    }
}

/// Reads an [`Opening`] for each of `leaves`, and hands `take` the node that it leads to.
#[inline(never)]
pub(super) fn climb_openings(
    lanes: &dyn Lanes,
    key: Address,
    leaves: &[u32],
    height: u32,
    source: &mut dyn Source,
    scratch: &mut [Node],
    mut take: impl FnMut(usize, &Node),
) {
    let opening_len = height as usize + 1;
    let batch = (scratch.len() / (opening_len + 2)).min(MAX_CLIMBERS);
    let mut at = Address::blanks::<MAX_CLIMBERS>();
    for (done, leaves) in leaves.chunks(batch).enumerate() {
        let at = &mut at[..leaves.len()];
        let (nodes, rest) = scratch.split_at_mut(2 * leaves.len());
        let openings = &mut rest[..leaves.len() * opening_len];
        source.read_nodes(lanes.node_len(), openings);
        for (i, &leaf) in leaves.iter().enumerate() {
            (at[i], nodes[i]) = (key.to(Kind::FewTimeLeaf, 0, leaf), openings[i * opening_len]);
        }
        lanes.chain(&Places::listed(at), 0..1, &mut nodes[..leaves.len()]);
        at.iter_mut().for_each(|at| at.kind = Kind::FewTimeTree);
        path::climb(lanes, at, nodes, height, |i, level, node| {
            *node = openings[i * opening_len + 1 + level as usize];
        });
        nodes[..leaves.len()].iter().enumerate().for_each(|(i, node)| take(done * batch + i, node));
    }
}
