//! PORST, the few-time signature of Gravity-SPHINCS: distinct secrets of one tree, then their
//! octopus.

use super::few_time;
use super::merkle::{Collect, Position, Row};
use super::octopus::{self, HEIGHT, Plan};
use super::secret_trees::Secrets;
use crate::flow::{Sink, Workers};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash};

struct Signature<'a> {
    leaves: &'a [u16],
    octopus: Plan,
    offset: usize,
}

impl Collect for Signature<'_> {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        self.octopus.collect(row, self.offset + 32 * self.leaves.len(), sink);
    }

    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        octopus::collect_sorted(self.leaves, row, self.offset, sink);
    }
}

/// Opens the increasing `leaves` of the key at `at`, writing from `offset` on. Returns its root.
pub(crate) fn sign<K: Secrets>(
    key: &K,
    at: Address,
    leaves: &[u16],
    offset: usize,
    workers: &mut dyn Workers<K>,
) -> Node {
    let signature = Signature { leaves, octopus: Plan::new(leaves), offset };
    few_time::tree(at, Position { level: HEIGHT, index: 0 }, signature).build(key, workers)
}

/// The root that a `signature` of the right length leads to.
pub(crate) fn pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: Address,
    leaves: &[u16],
    signature: &[Node],
    scratch: &mut [Node],
) -> Node {
    let (secrets, octopus) = signature.split_at(leaves.len());
    let nodes = &mut scratch[..leaves.len()];
    nodes.copy_from_slice(secrets);
    hash.f_chains(&Addresses::grid(at.to(Kind::FewTimeLeaf, 0, 0), 0), 0..1, nodes);
    octopus::climb(hash, at.to(Kind::FewTimeTree, 0, 0), leaves, nodes, octopus)
}
