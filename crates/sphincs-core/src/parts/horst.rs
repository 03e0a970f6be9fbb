//! HORST, the few-time signature of SPHINCS-256: 32 openings of one tree.
//!
//! The paths stop at level 10, and the signature starts with all 64 nodes of that level.

use super::few_time::{self, Opening};
use super::merkle::{Row, Site, Watch};
use crate::flow::{Failure, Sink, Source, Workers};
use crate::hash::{Address, Kind, Lanes, Node, Secrets};

const HEIGHT: u32 = 16;
const CUT: u32 = 10;
const CUT_NODES: usize = 1 << (HEIGHT - CUT);
const OPENINGS: usize = 32;

/// Nodes in a signature.
pub const NODES: usize = CUT_NODES + OPENINGS * (1 + CUT as usize);

/// The leaves that a signature opens, in order and with any repeats.
pub type Subset = [u32; OPENINGS];

struct Signature<'a> {
    leaves: &'a Subset,
    offset: usize,
}

impl Signature<'_> {
    fn openings(&self) -> impl Iterator<Item = Opening> {
        let offset = self.offset + CUT_NODES * 32;
        self.leaves.iter().enumerate().map(move |(i, &leaf)| Opening::new(leaf, CUT, 32, offset, i))
    }
}

impl Watch for Signature<'_> {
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

/// Opens `leaves` of the key at `key`, writing from `offset` on. Returns the key's root.
pub fn sign(
    lanes: &dyn Lanes,
    secrets: &dyn Secrets,
    key: Address,
    leaves: &Subset,
    offset: usize,
    workers: &mut dyn Workers,
) -> Node {
    few_time::tree(lanes, secrets, key, (HEIGHT, 0), Signature { leaves, offset }).root(workers)
}

/// Reads a signature and returns the root that it leads to.
pub fn recover_root(
    lanes: &dyn Lanes,
    key: Address,
    leaves: &Subset,
    source: &mut dyn Source,
    scratch: &mut [Node],
) -> Result<Node, Failure> {
    let (cut, scratch) = scratch.split_at_mut(CUT_NODES);
    source.read_nodes(32, cut);
    let mut consistent = true;
    few_time::climb_openings(lanes, key, leaves, CUT, source, scratch, |i, node| {
        consistent &= *node == cut[(leaves[i] >> CUT) as usize];
    });
    let site = Site { lanes, at: key.to(Kind::FewTimeTree, 0, 0) };
    (CUT..HEIGHT).for_each(|level| site.join(level, 0, &mut cut[..1 << (HEIGHT - level)]));
    if consistent { Ok(cut[0]) } else { Err(Failure::Invalid) }
}
