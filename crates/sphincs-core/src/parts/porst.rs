//! PORST, the few-time signature of Gravity-SPHINCS: distinct secrets of one tree, then their
//! octopus.

use super::few_time;
use super::merkle::{self, Batch, Collect, Leaves, Row, Tree};
use super::octopus::{self, HEIGHT, Plan, Position};
use super::secret_trees::Secrets;
use crate::flow::{Discard, Sink, Workers, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash};

const ROOT: merkle::Position = merkle::Position { level: HEIGHT, index: 0 };

/// Collects the signature that opens the increasing `leaves`, from `offset` on.
pub(crate) struct Opening<'a> {
    pub leaves: &'a [Position],
    pub octopus: Plan<'a>,
    pub offset: usize,
}

impl Collect for &Opening<'_> {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        self.octopus.collect(row, self.offset + 32 * self.leaves.len(), sink);
    }

    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        octopus::collect_sorted(self.leaves, row, self.offset, sink);
    }
}

/// Writes an `opening` of the key at `at`. Returns its root.
pub(crate) fn sign<K: Secrets>(
    key: &K,
    at: Address,
    opening: &Opening,
    workers: &mut dyn Workers<K>,
) -> Node {
    few_time::tree(at, ROOT, opening).build(key, workers)
}

/// The root that a `signature` of the right length leads to. `leaves` is used up.
pub(crate) fn pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: Address,
    leaves: &mut [Position],
    signature: &[Node],
    scratch: &mut [Node],
) -> Node {
    let (secrets, octopus) = signature.split_at(leaves.len());
    let nodes = &mut scratch[..leaves.len()];
    nodes.copy_from_slice(secrets);
    hash.f_chains(&Addresses::grid(at.to(Kind::FewTimeLeaf, 0, 0), 0), 0..1, nodes);
    octopus::climb(hash, at.to(Kind::FewTimeTree, 0, 0), leaves, scratch, octopus)
}

/// Leaves that are PORST public keys.
pub(crate) struct PublicKeys;

/// The tree of `height` whose leaves are the public keys of all PORST keys.
pub(crate) fn tree_of_keys<C>(height: u32, collect: C) -> Tree<PublicKeys, C> {
    let at = Address { kind: Kind::Tree, ..Address::default() };
    Tree { at, root: merkle::Position { level: height, index: 0 }, leaves: PublicKeys, collect }
}

impl<K: Secrets> Leaves<K> for PublicKeys {
    type Hash = K::Hash;
    const GRAIN: u32 = 0;
    const MAX_BITS: u32 = 0;

    fn hash(key: &K) -> &K::Hash {
        key.hypertree().hash
    }

    fn fill(&self, key: &K, batch: Batch, _: &dyn Collect, workspace: &mut Workspace) {
        let at = key.hypertree().shape.key(0, batch.first.into());
        // Its own leaves are not the tree's, and so count as no progress.
        let inner = &mut Workspace { scratch: workspace.scratch, sink: &mut Discard };
        workspace.scratch[0] = few_time::tree(at, ROOT, ()).treehash(key, ROOT, inner);
    }
}
