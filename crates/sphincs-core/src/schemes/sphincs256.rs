//! SPHINCS-256 (Bernstein et al., "SPHINCS: practical stateless hash-based signatures").

use core::array;

use crate::flow::tagged::Layout;
use crate::flow::{Failure, Message, Prefixed, Source, Workers, two_passes};
use crate::hash::{Address, Kind, Lanes, Node, Secrets, ShortHash};
use crate::parts::hypertree::{Hypertree, Shape, Top};
use crate::parts::winternitz::Winternitz;
use crate::parts::{BitOrder, horst};

/// Bytes in a secret key: the seed `S`, the masks `Q` and the randomizer's key `P`.
pub const SECRET_KEY_LEN: usize = 32 + 32 * MASKS + 32;
/// Bytes in a public key: the masks and the root.
pub const PUBLIC_KEY_LEN: usize = 32 * MASKS + 32;
/// Masks in a key.
pub const MASKS: usize = 32;

/// Twelve layers of trees of height 5.
pub const SHAPE: Shape = Shape {
    winternitz: Winternitz {
        node_len: 32,
        digit_bits: 4,
        message_order: BitOrder::LowFirst,
        checksum_order: BitOrder::LowFirst,
    },
    layers: 12,
    height: 5,
    top_height: 5,
};

/// A signature: `R`, the index `j`, HORST, then the hypertree.
pub const LAYOUT: Layout =
    Layout { header_len: 40, few_time_nodes: horst::NODES, hypertree: SHAPE };

const INDEX_BITS: u32 = 60;

/// The hash of long inputs, with a 64-byte result.
pub type LongHash = fn(&mut dyn Message) -> Result<[u8; 64], Failure>;

/// The scheme under one key's masks.
pub struct Sphincs256<'a> {
    /// `F` and `H`, which apply the masks as [`chain_mask`] and [`join_masks`] say.
    pub lanes: &'a dyn Lanes,
    /// The masks.
    pub masks: &'a [Node],
    /// The hash for messages.
    pub long_hash: LongHash,
}

impl Sphincs256<'_> {
    /// The hypertree under these secrets.
    pub fn hypertree<'a>(&'a self, secrets: &'a dyn Secrets) -> Hypertree<'a> {
        Hypertree { shape: &SHAPE, lanes: self.lanes, secrets }
    }

    /// The HORST leaves that sign `message`.
    fn subset(
        &self,
        randomizer: &[u8],
        root: &Node,
        message: &mut dyn Message,
    ) -> Result<horst::Subset, Failure> {
        let prefix = [randomizer, self.masks.as_flattened(), root];
        let digest = (self.long_hash)(&mut Prefixed(&prefix, message))?;
        Ok(array::from_fn(|i| u16::from_le_bytes(digest.as_chunks().0[i]).into()))
    }

    /// Signs `message`. Nothing is written unless both passes over it agree.
    pub fn sign(
        &self,
        secrets: &dyn Secrets,
        prf_key: &Node,
        top: Top,
        message: &mut dyn Message,
        workers: &mut dyn Workers,
    ) -> Result<(), Failure> {
        let randomize = |message: &mut dyn Message| {
            let random = (self.long_hash)(&mut Prefixed(&[prf_key], message))?;
            let mut header = [0; LAYOUT.header_len];
            header[..32].copy_from_slice(&random[16..48]);
            header[32..].copy_from_slice(&random[..8]);
            header[39] &= (1 << (INDEX_BITS - 56)) - 1;
            self.lanes.declassify(&mut header);
            Ok(header)
        };
        let mut leaves = horst::Subset::default();
        let header = two_passes(message, randomize, |header, message| {
            self.subset(&header[..32], top.root(), message).map(|subset| leaves = subset)
        })?;

        workers.desk().sink.put(0, &header);
        let key = SHAPE.key(0, index(&header));
        let root = horst::sign(self.lanes, secrets, key, &leaves, header.len(), workers);
        self.hypertree(secrets).sign(key, root, top, LAYOUT.hypertree_offset(), workers)
    }

    /// Checks the signature in `source`.
    pub fn verify(
        &self,
        root: &Node,
        message: &mut dyn Message,
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Failure> {
        let mut header = [0; LAYOUT.header_len];
        source.read(&mut header);
        if index(&header) >> INDEX_BITS != 0 {
            return Err(Failure::Invalid);
        }
        let key = SHAPE.key(0, index(&header));
        let leaves = self.subset(&header[..32], root, message)?;
        let node = horst::recover_root(self.lanes, key, &leaves, source, scratch)?;
        SHAPE.verify(self.lanes, key, node, root, source, scratch)
    }
}

fn index(header: &[u8; LAYOUT.header_len]) -> u64 {
    u64::from_le_bytes(header.as_chunks().0[4])
}

/// The number of the mask that `F` XORs into its input, if any.
#[inline(always)]
pub fn chain_mask(at: Address) -> Option<usize> {
    (at.kind == Kind::Chain).then_some(at.step as usize)
}

/// The number of the mask that `H` XORs into its left input. The right one takes the next.
#[inline(always)]
pub fn join_masks(at: Address) -> usize {
    // Trees of Winternitz keys go on where the L-tree's seven levels stop.
    2 * (at.step as usize + if at.kind == Kind::Tree { 7 } else { 0 })
}

/// Any primitive under a key's masks.
pub struct Masked<'a, H: ?Sized> {
    /// The bare `F` and `H`.
    pub hash: &'a H,
    /// The masks.
    pub masks: &'a [Node],
}

impl<H: ?Sized> Masked<'_, H> {
    fn xor(&self, node: &Node, mask: usize) -> Node {
        array::from_fn(|i| node[i] ^ self.masks[mask][i])
    }

    fn node(&self, at: Address, node: &Node) -> Node {
        chain_mask(at).map_or(*node, |mask| self.xor(node, mask))
    }

    fn pair(&self, at: Address, pair: &[Node; 2]) -> [Node; 2] {
        array::from_fn(|side| self.xor(&pair[side], join_masks(at) + side))
    }
}

impl<H: ShortHash<Node = Node> + ?Sized> ShortHash for Masked<'_, H> {
    type Node = Node;

    fn f(&self, at: Address, node: &Node) -> Node {
        self.hash.f(at, &self.node(at, node))
    }

    fn h(&self, at: Address, pair: &[Node; 2]) -> Node {
        self.hash.h(at, &self.pair(at, pair))
    }

    fn f_x4(&self, at: &[Address; 4], nodes: &[Node; 4]) -> [Node; 4] {
        self.hash.f_x4(at, &array::from_fn(|i| self.node(at[i], &nodes[i])))
    }

    fn f_x8(&self, at: &[Address; 8], nodes: &[Node; 8]) -> [Node; 8] {
        self.hash.f_x8(at, &array::from_fn(|i| self.node(at[i], &nodes[i])))
    }

    fn h_x4(&self, at: &[Address; 4], pairs: &[[Node; 2]; 4]) -> [Node; 4] {
        self.hash.h_x4(at, &array::from_fn(|i| self.pair(at[i], &pairs[i])))
    }
}

impl<H: ShortHash<Node = Node> + Sync + ?Sized> Lanes for Masked<'_, H> {}
