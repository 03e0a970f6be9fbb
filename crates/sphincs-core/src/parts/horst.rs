//! HORST, the few-time signature of SPHINCS-256: 32 openings of one tree.
//!
//! The paths stop at level 10, and the signature starts with all 64 nodes of that level.

use super::few_time::{self, Opening, Openings};
use super::fold::Fold;
use super::ltree::{self, LTree};
use super::merkle::{Collect, Position, Row};
use super::secret_trees::Secrets;
use crate::error::Error;
use crate::flow::{Sink, Source, Workers};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash};

const HEIGHT: u32 = 16;
const CUT: u32 = 10;
const CUT_NODES: usize = 1 << (HEIGHT - CUT);
const OPENINGS: Openings = Openings { height: CUT, node_len: 32 };

/// The leaves that a signature opens, in order and with any repeats.
pub(crate) type Subset = [u16; 32];

/// Nodes in a signature.
pub(crate) const NODES: usize = CUT_NODES + 32 * (1 + CUT as usize);

/// The fewest scratch nodes for signing and verifying: one for each opening, and a treehash above
/// the cut.
pub(crate) const MIN_SCRATCH: usize = 32 + ltree::MIN_SCRATCH;

struct Signature<'a> {
    leaves: &'a Subset,
    offset: usize,
}

impl Signature<'_> {
    fn openings(&self) -> impl Iterator<Item = Opening> {
        let offset = self.offset + CUT_NODES * 32;
        self.leaves
            .iter()
            .enumerate()
            .map(move |(i, &leaf)| OPENINGS.collector(offset, i, leaf.into()))
    }
}

impl Collect for Signature<'_> {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        if row.level < CUT {
            self.openings().for_each(|opening| opening.nodes(row, sink));
        } else if row.level == CUT {
            for (position, node) in (row.first as usize..).zip(row.nodes) {
                sink.put(self.offset + 32 * position, node);
            }
        }
    }

    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        self.openings().for_each(|opening| opening.secrets(row, sink));
    }
}

/// Opens `leaves` of the key at `at`, writing from `offset` on. Returns the key's root.
pub(crate) fn sign<K: Secrets>(
    key: &K,
    at: Address,
    leaves: &Subset,
    offset: usize,
    workers: &mut dyn Workers<K>,
) -> Node {
    let root = Position { level: HEIGHT, index: 0 };
    few_time::tree(at, root, Signature { leaves, offset }).build(key, workers)
}

/// Reads a signature and writes the `root` that it leads to.
#[inline(never)]
pub(crate) fn pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: Address,
    leaves: &Subset,
    source: &mut impl Source,
    scratch: &mut [Node],
    root: &mut Node,
) -> Result<(), Error> {
    let (ends, scratch) = scratch.split_at_mut_checked(leaves.len()).ok_or(Error::WrongLength)?;
    let cut = &Addresses::grid(at.to(Kind::FewTimeTree, CUT, 0), 0);
    LTree::column(hash, cut, CUT_NODES, scratch, root, |first, nodes, _| {
        source.read_nodes(32, nodes);
        let row = Row { level: CUT, first: first as u32, nodes };
        for (end, leaf) in ends.iter_mut().zip(leaves) {
            if let Some(node) = row.get(u32::from(*leaf) >> CUT) {
                *end = *node;
            }
        }
    })
    .ok_or(Error::WrongLength)?;
    let mut consistent = true;
    OPENINGS.climb(hash, at, leaves.iter().map(|&leaf| leaf.into()), source, scratch, |i, node| {
        consistent &= ends.get(i) == Some(node);
    });
    Error::check_signature(consistent)
}
