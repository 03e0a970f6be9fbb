//! HORST, the few-time signature of SPHINCS-256: 32 openings of one tree.
//!
//! The paths stop at level 10, and the signature starts with all 64 nodes of that level.

use super::few_time::{self, Opening, Openings};
use super::merkle::{self, Collect, Position, Row};
use super::secret_trees::Secrets;
use crate::error::Error;
use crate::flow::{Sink, Source, Workers};
use crate::hash::{Address, Kind, Node, ShortHash};

const HEIGHT: u32 = 16;
const CUT: u32 = 10;
const CUT_NODES: usize = 1 << (HEIGHT - CUT);
const OPENINGS: Openings = Openings { height: CUT, node_len: 32 };

/// The leaves that a signature opens, in order and with any repeats.
pub(crate) type Subset = [u32; 32];

/// Nodes in a signature.
pub(crate) const NODES: usize = CUT_NODES + 32 * (1 + CUT as usize);

/// The fewest scratch nodes for signing and verifying.
pub(crate) const MIN_SCRATCH: usize = CUT_NODES + OPENINGS.min_scratch();

struct Signature<'a> {
    leaves: &'a Subset,
    offset: usize,
}

impl Signature<'_> {
    fn openings(&self) -> impl Iterator<Item = Opening> {
        let offset = self.offset + CUT_NODES * 32;
        self.leaves.iter().enumerate().map(move |(i, &leaf)| OPENINGS.collector(offset, i, leaf))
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

/// Reads a signature and returns the root that it leads to.
pub(crate) fn pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: Address,
    leaves: &Subset,
    source: &mut dyn Source,
    scratch: &mut [Node],
) -> Result<Node, Error> {
    let (cut, scratch) = scratch.split_at_mut(CUT_NODES);
    source.read_nodes(32, cut);
    let mut consistent = true;
    OPENINGS.climb(hash, at, leaves, source, scratch, |i, node| {
        consistent &= *node == cut[(leaves[i] >> CUT) as usize];
    });
    let tree = at.to(Kind::FewTimeTree, 0, 0);
    for level in CUT..HEIGHT {
        merkle::join(hash, tree, level, 0, &mut cut[..1 << (HEIGHT - level)]);
    }
    if consistent { Ok(cut[0]) } else { Err(Error::InvalidSignature) }
}
