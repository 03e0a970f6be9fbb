//! PORST, the few-time signature of Gravity-SPHINCS: distinct secrets of one tree, then their
//! octopus.

use super::few_time;
use super::merkle::{Row, Site, Watch};
use super::octopus::{self, HEIGHT, MAX_LEAVES, Plan};
use crate::flow::{Sink, Source, Workers};
use crate::hash::{Address, Kind, Lanes, Node, Places, Secrets};

/// Nodes in the signature that opens the increasing `leaves`.
pub fn node_count(leaves: &[u16]) -> usize {
    leaves.len() + octopus::node_count(leaves)
}

struct Signature<'a> {
    leaves: &'a [u16],
    octopus: Plan,
    offset: usize,
}

impl Watch for Signature<'_> {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        self.octopus.catch(row, self.offset + 32 * self.leaves.len(), sink);
    }

    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        octopus::catch_sorted(self.leaves, row, self.offset, sink);
    }
}

/// Opens `leaves` of the key at `key`, writing from `offset` on. Returns the key's root.
pub fn sign(
    lanes: &dyn Lanes,
    secrets: &dyn Secrets,
    key: Address,
    leaves: &[u16],
    offset: usize,
    workers: &mut dyn Workers,
) -> Node {
    let signature = Signature { leaves, octopus: Plan::new(leaves), offset };
    few_time::tree(lanes, secrets, key, (HEIGHT, 0), signature).root(workers)
}

/// Reads a signature and returns the root that it leads to.
pub fn recover_root(
    lanes: &dyn Lanes,
    key: Address,
    leaves: &[u16],
    source: &mut dyn Source,
    scratch: &mut [Node],
) -> Node {
    debug_assert!(leaves.len() <= MAX_LEAVES);
    let signature = &mut scratch[..node_count(leaves)];
    source.read_nodes(32, signature);
    let (nodes, octopus) = signature.split_at_mut(leaves.len());
    lanes.chain(&Places::grid(key.to(Kind::FewTimeLeaf, 0, 0), 0), 0..1, nodes);
    octopus::climb(&Site { lanes, at: key.to(Kind::FewTimeTree, 0, 0) }, leaves, nodes, octopus)
}
