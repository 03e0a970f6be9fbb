//! Layers of trees of Winternitz keys, in which each key signs the root of a tree below
//! (FIPS 205, sections 6 and 7). This is what a verifier needs; `secret_trees` signs.

use super::auth_path;
use super::winternitz::Winternitz;
use crate::error::Error;
use crate::flow::Source;
use crate::hash::{Address, Addresses, Kind, Node, Seeds, ShortHash};

/// The dimensions of a hypertree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub winternitz: Winternitz,
    /// `d`.
    pub layers: u8,
    /// The height of the trees below the top one (`h'`).
    pub height: u32,
    pub top_height: u32,
    /// Whether four bytes lie between a one-time signature and its path, as in LMS. They are not
    /// counted here, and the scheme checks them.
    pub has_type_code: bool,
}

impl Shape {
    /// Bytes that a layer below the top one adds to a signature.
    pub const fn layer_len(&self) -> usize {
        self.winternitz.signature_len() + self.height as usize * self.winternitz.node_len
    }

    pub const fn signature_len(&self) -> usize {
        let extra = (self.top_height - self.height) as usize * self.winternitz.node_len;
        self.layers as usize * self.layer_len() + extra
    }

    /// The fewest scratch nodes for building its trees and signing.
    pub fn min_scratch(&self) -> usize {
        self.winternitz.min_scratch().max(self.winternitz.chains() + self.top_height as usize)
    }

    pub fn height_of(&self, layer: u8) -> u32 {
        if layer + 1 == self.layers { self.top_height } else { self.height }
    }

    /// The key that has position `index` among all those of `layer`.
    #[inline]
    pub fn key(&self, layer: u8, index: u64) -> Address {
        let height = self.height_of(layer);
        let key = (index & ((1 << height) - 1)) as u32;
        Address { layer, tree: index >> height, key, ..Address::default() }
    }

    /// The key of `layer` that a signature passes through if it starts at `bottom`.
    pub fn key_above(&self, bottom: Address, layer: u8) -> Address {
        (1..=layer).fold(bottom, |below, layer| self.key(layer, below.tree))
    }

    #[inline]
    pub fn same(&self, a: &Node, b: &Node) -> bool {
        a[..self.winternitz.node_len] == b[..self.winternitz.node_len]
    }

    /// The verdict on a signature that led to `found`.
    pub fn accept(&self, found: &Node, root: &Node, source: &mut impl Source) -> Result<(), Error> {
        if source.finish() && self.same(found, root) {
            Ok(())
        } else {
            Err(Error::InvalidSignature)
        }
    }
}

/// A hypertree with its hash.
pub(crate) struct Hypertree<'a, H: ?Sized> {
    pub shape: &'a Shape,
    pub hash: &'a H,
    /// Folds each column of a table of chain ends into a leaf: `T_len`, or an L-tree.
    pub compress: fn(&H, &Addresses, &mut [Node]),
}

impl<H: ShortHash<Node = Node> + ?Sized> Hypertree<'_, H> {
    /// Reads from each source a signature of its node by its key of the lowest layer, and
    /// replaces the node by the root that the signature leads to. Returns the first key's leaf.
    ///
    /// The limits of [`Winternitz::ends_from_sigs`] apply.
    #[inline(never)]
    pub fn roots_from_sigs(
        &self,
        keys: &mut [Address],
        seeds: Seeds,
        nodes: &mut [Node],
        sources: &mut [impl Source],
        scratch: &mut [Node],
    ) -> Node {
        let Self { shape, hash, compress } = *self;
        let count = keys.len();
        let mut leaf = Node::default();
        for layer in 0..shape.layers {
            let ends = shape.winternitz.ends_from_sigs(hash, keys, seeds, nodes, sources, scratch);
            keys.iter_mut().for_each(|at| *at = at.to(Kind::ChainEnds, 0, 0));
            compress(hash, &Addresses::columns(keys).under(seeds), ends);
            if layer == 0 {
                leaf = ends[0];
            }
            if shape.has_type_code {
                sources.iter_mut().for_each(|source| source.read(&mut [0; 4]));
            }

            keys.iter_mut().for_each(|at| *at = Address { key: 0, ..at.to(Kind::Tree, 0, at.key) });
            let read_sibling = |i: usize, _, node: &mut Node| {
                sources[i].read_nodes(shape.winternitz.node_len, core::slice::from_mut(node));
            };
            let climbers = &mut scratch[..2 * count];
            auth_path::climb(hash, keys, seeds, climbers, shape.height_of(layer), read_sibling);
            nodes.copy_from_slice(&climbers[..count]);
            keys.iter_mut().for_each(|at| *at = shape.key(layer + 1, at.tree));
        }
        leaf
    }

    /// Reads the rest of `source` as a signature of `node` by the key at `bottom`, and checks that
    /// it leads to `root`. Returns that key's leaf.
    pub fn verify(
        &self,
        bottom: Address,
        node: Node,
        root: &Node,
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        let mut nodes = [node];
        let sources = core::slice::from_mut(source);
        let leaf = self.roots_from_sigs(&mut [bottom], &[], &mut nodes, sources, scratch);
        self.shape.accept(&nodes[0], root, source).map(|()| leaf)
    }
}
