//! Gravity-SPHINCS (Aumasson and Endignoux), as the authors' code has it, with compact signatures.
//!
//! The cached tree and the highest layer of subtrees together are the hypertree's top tree, and
//! the cache is that tree's crown. Layers count from the bottom here; the suite turns them round.

use crate::flow::{Failure, Slice, Source, Workers};
use crate::hash::{Address, Kind, Lanes, Node, Secrets};
use crate::parts::crown::Crown;
use crate::parts::hypertree::{Hypertree, Shape, Top};
use crate::parts::merkle::{Site, Tree};
use crate::parts::octopus::MAX_LEAVES;
use crate::parts::winternitz::Winternitz;
use crate::parts::{BitOrder, porst};

const SUBTREE_HEIGHT: u32 = 5;

/// Scratch nodes that hold any PORST signature.
pub const VERIFY_SCRATCH: usize = 32 + 352;

/// One of the scheme's parameter sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// Secrets that a signature reveals (`k`).
    pub revealed: usize,
    /// Layers of Winternitz keys (`d`).
    pub layers: u8,
    /// The height of the cached tree (`c`).
    pub cache_height: u32,
    /// A key may make two to this power signatures.
    pub signatures_log2: u32,
}

impl Instance {
    /// The hypertree.
    pub const fn shape(&self) -> Shape {
        let winternitz = Winternitz {
            node_len: 32,
            digit_bits: 4,
            message_order: BitOrder::HighFirst,
            checksum_order: BitOrder::LowFirst,
        };
        let top_height = SUBTREE_HEIGHT + self.cache_height;
        Shape { winternitz, layers: self.layers, height: SUBTREE_HEIGHT, top_height }
    }

    /// The cache, as a crown of the top tree.
    pub const fn crown(&self) -> Crown {
        Crown { base: SUBTREE_HEIGHT, height: SUBTREE_HEIGHT + self.cache_height }
    }

    /// Bytes in a signature whose octopus has `octopus` nodes.
    pub const fn signature_len(&self, octopus: usize) -> usize {
        32 * (1 + self.revealed + octopus) + self.shape().signature_len()
    }

    /// The fewest and the most nodes in an octopus: for neighbouring leaves, and for leaves that
    /// are spread evenly.
    pub fn octopus_range(&self) -> core::ops::RangeInclusive<usize> {
        let count = |leaf: fn(u16) -> u16| {
            let mut leaves: [u16; MAX_LEAVES] = core::array::from_fn(|i| leaf(i as u16));
            leaves[..self.revealed].sort_unstable();
            crate::parts::octopus::node_count(&leaves[..self.revealed])
        };
        count(|i| i)..=count(u16::reverse_bits)
    }
}

/// The PORST key and leaves that sign a digest.
pub struct Selection {
    randomizer: Node,
    key: Address,
    leaves: [u16; MAX_LEAVES],
}

/// Fills nodes with the keystream of a key, from a given node on.
pub type Keystream = fn(&Node, u32, &mut [Node]);

/// The scheme.
pub struct Gravity<'a> {
    /// Its parameters.
    pub instance: Instance,
    /// `F` and `H`, which ignore addresses.
    pub lanes: &'a dyn Lanes,
    /// The generator from which leaves are drawn.
    pub keystream: Keystream,
}

impl Gravity<'_> {
    /// `H`.
    pub fn join(&self, left: &Node, right: &Node) -> Node {
        self.lanes.h(Address::default(), &[*left, *right])
    }

    /// Writes the crown of the tree over `leaves`, whose number is a power of two.
    pub fn tree_over(&self, leaves: &[Node], workers: &mut dyn Workers) -> Node {
        let site =
            Site { lanes: self.lanes, at: Address { kind: Kind::Tree, ..Address::default() } };
        let height = leaves.len().ilog2();
        Tree { site, height, position: 0, leaves, watch: Crown { base: 0, height } }.root(workers)
    }

    fn select(&self, randomizer: Node, digest: &Node) -> Selection {
        let (stream_key, mut stream) = (self.join(&randomizer, digest), [Node::default(); 6]);
        (self.keystream)(&stream_key, 0, &mut stream);
        let total_height =
            SUBTREE_HEIGHT * u32::from(self.instance.layers) + self.instance.cache_height;
        let index =
            u64::from_be_bytes(stream[0].as_chunks().0[3]) & u64::MAX >> (64 - total_height);

        let (mut leaves, mut count) = ([0; MAX_LEAVES], 0);
        for node in 1.. {
            if node % stream.len() == 0 {
                (self.keystream)(&stream_key, node as u32, &mut stream);
            }
            for &[_, _, high, low] in stream[node % stream.len()].as_chunks().0 {
                let leaf = u16::from_be_bytes([high, low]);
                if count < self.instance.revealed && !leaves[..count].contains(&leaf) {
                    leaves[count] = leaf;
                    count += 1;
                }
            }
            if count == self.instance.revealed {
                break;
            }
        }
        leaves[..count].sort_unstable();
        Selection { randomizer, key: self.instance.shape().key(0, index), leaves }
    }

    fn leaves<'s>(&self, selection: &'s Selection) -> &'s [u16] {
        &selection.leaves[..self.instance.revealed]
    }

    /// The first step of signing `digest`, which fixes the signature's length.
    pub fn prepare(&self, salt: &Node, digest: &Node) -> Selection {
        let mut randomizer = self.join(salt, digest);
        self.lanes.declassify(&mut randomizer);
        self.select(randomizer, digest)
    }

    /// Bytes in the signature.
    pub fn signature_len(&self, selection: &Selection) -> usize {
        self.instance
            .signature_len(porst::node_count(self.leaves(selection)) - self.instance.revealed)
    }

    /// Writes the signature. Fails afterwards if the secrets do not lead to the `cache`.
    pub fn sign(
        &self,
        secrets: &dyn Secrets,
        cache: &[Node],
        selection: &Selection,
        workers: &mut dyn Workers,
    ) -> Result<(), Failure> {
        let (shape, lanes) = (&self.instance.shape(), self.lanes);
        workers.desk().sink.put(0, &selection.randomizer);
        let root = porst::sign(lanes, secrets, selection.key, self.leaves(selection), 32, workers);
        let offset = self.signature_len(selection) - shape.signature_len();
        let top = Top::Crown(self.instance.crown(), cache);
        Hypertree { shape, lanes, secrets }.sign(selection.key, root, top, offset, workers)
    }

    /// Checks a compact signature of `digest`.
    pub fn verify(
        &self,
        root: &Node,
        digest: &Node,
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<(), Failure> {
        let (source, mut randomizer) = (&mut Slice::new(signature), Node::default());
        source.read(&mut randomizer);
        let selection = self.select(randomizer, digest);
        if signature.len() != self.signature_len(&selection) {
            return Err(Failure::Invalid);
        }
        let node = porst::recover_root(
            self.lanes,
            selection.key,
            self.leaves(&selection),
            source,
            scratch,
        );
        self.instance.shape().verify(self.lanes, selection.key, node, root, source, scratch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn octopus_sizes_span_the_known_ranges() {
        let range = |revealed| {
            Instance { revealed, layers: 1, cache_height: 10, signatures_log2: 10 }.octopus_range()
        };
        assert_eq!([24, 32, 28].map(range), [12..=272, 11..=352, 12..=312]);
    }
}
