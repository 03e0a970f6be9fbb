//! Layers of trees of Winternitz keys, in which each key signs the root of a tree below
//! (FIPS 205, sections 6 and 7). This is what a verifier needs; `secret_trees` signs.

use core::marker::PhantomData;
use core::slice;

use super::auth_path;
use super::fold::Fold;
use super::winternitz::Winternitz;
use crate::error::Error;
use crate::flow::Source;
use crate::hash::{Address, Kind, Node, Seeds, ShortHash, used};

/// The dimensions of a hypertree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub winternitz: Winternitz,
    /// `d`.
    pub layers: u8,
    /// The height of the trees below the top one (`h'`).
    pub height: u32,
    pub top_height: u32,
    /// Four bytes that lie between a one-time signature and its path, as in LMS. They are not
    /// counted in its length.
    pub type_code: Option<u32>,
}

impl Shape {
    /// Bytes that a layer below the top one adds to a signature.
    #[inline(always)]
    pub const fn layer_len(&self) -> usize {
        self.winternitz.signature_len() + self.height as usize * self.winternitz.node_len
    }

    #[inline(always)]
    pub const fn signature_len(&self) -> usize {
        let extra = (self.top_height - self.height) as usize * self.winternitz.node_len;
        self.layers as usize * self.layer_len() + extra
    }

    /// The fewest scratch nodes for building its trees and signing.
    pub fn min_scratch(&self) -> usize {
        self.winternitz.min_scratch().max(self.winternitz.chains() + self.top_height as usize)
    }

    #[inline(always)]
    pub fn height_of(&self, layer: u8) -> u32 {
        if layer + 1 == self.layers { self.top_height } else { self.height }
    }

    /// The key that has position `index` among all those of `layer`.
    #[inline(always)]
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
}

/// A hypertree with its hash. `F` makes a leaf of the ends of a key's chains.
pub(crate) struct Hypertree<'a, H: ?Sized, F> {
    pub shape: &'a Shape,
    pub hash: &'a H,
    fold: PhantomData<F>,
}

impl<'a, H: ShortHash<Node = Node> + ?Sized, F: Fold<H>> Hypertree<'a, H, F> {
    #[inline(always)]
    pub fn new(shape: &'a Shape, hash: &'a H) -> Self {
        Self { shape, hash, fold: PhantomData }
    }

    /// Reads from each source a signature of its node by its key of the lowest layer, and
    /// replaces the node by the root that the signature leads to. Returns the first key's leaf.
    ///
    /// `nodes` has twice as many entries as `keys`, and the limits of
    /// [`Winternitz::leaves_from_sigs`] apply. It is inlined so that one signature, whose slices have
    /// known lengths, is left with no loop over them and no check of their bounds.
    #[inline(always)]
    pub fn roots_from_sigs(
        &self,
        keys: &mut [Address],
        seeds: Seeds,
        nodes: &mut [Node],
        sources: &mut [impl Source],
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        let Self { shape, hash, .. } = *self;
        let mut leaf = Node::default();
        for layer in 0..shape.layers {
            for at in &mut *keys {
                *at = at.to(Kind::ChainEnds, 0, 0);
            }
            let signed = &mut nodes[..keys.len()];
            (shape
                .winternitz
                .leaves_from_sigs::<H, F>(hash, keys, seeds, signed, sources, scratch))
            .ok_or(Error::WrongLength)?;
            if layer == 0 {
                leaf = nodes[0];
            }
            if let Some(expected) = shape.type_code {
                for source in &mut *sources {
                    Error::check_signature(source.read_u32() == expected)?;
                }
            }

            for at in &mut *keys {
                *at = Address { key: 0, ..at.to(Kind::Tree, 0, at.key) };
            }
            let height = shape.height_of(layer);
            auth_path::climb(
                hash,
                keys,
                seeds,
                nodes,
                height,
                #[inline(always)]
                |i, _, sibling| {
                    sources[i].read_nodes(shape.winternitz.node_len, slice::from_mut(sibling));
                },
            );
            for at in &mut *keys {
                *at = shape.key(layer + 1, at.tree);
            }
        }
        Ok(leaf)
    }

    /// Reads from `source` a signature of `node` by the key at `bottom`, and checks that it leads to
    /// `root`, which is as long as a node. Returns that key's leaf.
    #[inline(always)]
    pub fn leads_to(
        &self,
        bottom: Address,
        node: Node,
        root: &[u8],
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        let nodes = &mut [node; 2];
        let leaf =
            self.roots_from_sigs(&mut [bottom], &[], nodes, slice::from_mut(source), scratch)?;
        Error::check_signature(used(&nodes[0], self.shape.winternitz.node_len) == root)
            .map(|()| leaf)
    }

    /// Likewise, and checks that `source` ends there.
    #[inline(always)]
    pub fn verify(
        &self,
        bottom: Address,
        node: Node,
        root: &[u8],
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        let leaf = self.leads_to(bottom, node, root, source, scratch)?;
        Error::check_signature(source.finish()).map(|()| leaf)
    }
}
