//! HORST, the few-time signature of SPHINCS-256: 32 openings of one tree.
//!
//! The paths stop at level 10, and the signature starts with all 64 nodes of that level.

use super::few_time::{self, HashedSecrets, Opening, Openings};
use super::fold::Fold;
use super::ltree::{self, LTree};
use super::merkle::{Collect, Position, Row, Tree};
use super::secret_trees::Secrets;
use crate::error::Error;
use crate::flow::{Sink, Source, Workers, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash};

const HEIGHT: u32 = 16;
const CUT: u32 = 10;
/// The height of the blocks of leaves that set the order of a streamed signature.
const BLOCK: u32 = 6;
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
    let tree = few_time::tree(at, root, Signature { leaves, offset });
    let workspace = &mut workers.workspace();
    if workspace.scratch.len() < (1 << BLOCK) + (HEIGHT - BLOCK) as usize {
        return build_block_by_block(key, &tree, workspace);
    }
    tree.build(key, workers)
}

/// Collects one node of an opening: its secret is number 0, and its path follows.
struct OneNode {
    opening: Opening,
    number: u32,
}

impl Collect for OneNode {
    fn nodes(&self, row: &Row, sink: &mut dyn Sink) {
        if row.level + 1 == self.number {
            self.opening.nodes(row, sink);
        }
    }

    fn secrets(&self, row: &Row, sink: &mut dyn Sink) {
        if self.number == 0 {
            self.opening.secrets(row, sink);
        }
    }
}

/// Builds `tree` without room for a block, and yet gives its nodes in a streamed signature's order:
/// level by level within each block. So the few that are opened there are made a second time.
fn build_block_by_block<K: Secrets>(
    key: &K,
    tree: &Tree<HashedSecrets, Signature>,
    workspace: &mut Workspace,
) -> Node {
    let (pending, scratch) = workspace.scratch.split_at_mut((HEIGHT - BLOCK) as usize);
    let workspace = &mut Workspace { scratch, sink: workspace.sink };
    let signature = &tree.collect;
    let mut root = Node::default();
    for index in 0..1 << (HEIGHT - BLOCK) {
        for number in 0..=BLOCK {
            let opened =
                signature.leaves.iter().map(|&leaf| u32::from(leaf)).zip(signature.openings());
            for (leaf, opening) in opened.filter(|(leaf, _)| leaf >> BLOCK == index) {
                let level = number.max(1);
                let parent = Position { level, index: leaf >> level };
                few_time::tree(tree.at, parent, OneNode { opening, number })
                    .treehash(key, parent, workspace);
            }
        }
        let block = Position { level: BLOCK, index };
        let node = few_time::tree(tree.at, block, ()).treehash(key, block, workspace);
        signature.nodes(&Row { level: BLOCK, first: index, nodes: &[node] }, workspace.sink);
        root = tree.merge(key, pending, block, node, workspace.sink);
    }
    root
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
