//! Layers of trees of Winternitz keys, in which each key signs the root of a tree below
//! (FIPS 205, sections 6 and 7).

use super::crown::Crown;
use super::merkle::{self, Leaves, Site, Tree, Watch};
use super::path::{self, Path};
use super::winternitz::{MAX_SIDE_BY_SIDE, Winternitz};
use crate::flow::{Desk, Failure, Source, Workers};
use crate::hash::{Address, Kind, Lanes, Node, Secrets};

/// The dimensions of a hypertree.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Its one-time keys.
    pub winternitz: Winternitz,
    /// Its layers (`d`).
    pub layers: u8,
    /// The height of the trees below the top one (`h'`).
    pub height: u32,
    /// The height of the top tree.
    pub top_height: u32,
}

impl Shape {
    /// Bytes that a layer below the top one adds to a signature.
    pub const fn layer_len(&self) -> usize {
        self.winternitz.signature_len() + self.height as usize * self.winternitz.node_len
    }

    /// Bytes in a signature.
    pub const fn signature_len(&self) -> usize {
        let extra = (self.top_height - self.height) as usize * self.winternitz.node_len;
        self.layers as usize * self.layer_len() + extra
    }

    fn height_of(&self, layer: u8) -> u32 {
        if layer + 1 == self.layers { self.top_height } else { self.height }
    }

    /// The key that has position `index` among all those of `layer`.
    pub fn key(&self, layer: u8, index: u64) -> Address {
        let height = self.height_of(layer);
        let key = (index & ((1 << height) - 1)) as u32;
        Address { layer, tree: index >> height, key, ..Address::default() }
    }

    /// The key of `layer` that a signature passes through if it starts at `bottom`.
    pub fn key_above(&self, bottom: Address, layer: u8) -> Address {
        (1..=layer).fold(bottom, |below, layer| self.key(layer, below.tree))
    }

    /// Reads from each source a signature of its node by its key of the lowest layer, and
    /// replaces the node by the root that the signature leads to. The limits of
    /// [`Winternitz::recover_leaves`] apply.
    #[inline(never)]
    pub fn recover_roots(
        &self,
        lanes: &dyn Lanes,
        keys: &mut [Address],
        nodes: &mut [Node],
        sources: &mut [impl Source],
        scratch: &mut [Node],
    ) {
        let count = keys.len();
        for layer in 0..self.layers {
            self.winternitz.recover_leaves(lanes, keys, nodes, sources, scratch);
            let at = &mut Address::blanks::<MAX_SIDE_BY_SIDE>()[..count];
            for (at, key) in at.iter_mut().zip(keys.iter_mut()) {
                *at = Address { key: 0, ..key.to(Kind::Tree, 0, key.key) };
                *key = self.key(layer + 1, key.tree);
            }
            scratch[..count].copy_from_slice(nodes);
            path::climb(
                lanes,
                at,
                &mut scratch[..2 * count],
                self.height_of(layer),
                |i, _, node| {
                    sources[i].read_nodes(self.winternitz.node_len, core::slice::from_mut(node));
                },
            );
            nodes.copy_from_slice(&scratch[..count]);
        }
    }

    /// Reads the rest of `source` as a signature of `node` by the key at `bottom`, and checks that
    /// it leads to `root`.
    pub fn verify(
        &self,
        lanes: &dyn Lanes,
        bottom: Address,
        node: Node,
        root: &Node,
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Failure> {
        let mut nodes = [node];
        self.recover_roots(
            lanes,
            &mut [bottom],
            &mut nodes,
            core::slice::from_mut(source),
            scratch,
        );
        self.accept(&nodes[0], root, source)
    }

    /// The verdict on a signature that led to `found`.
    pub fn accept(
        &self,
        found: &Node,
        root: &Node,
        source: &mut impl Source,
    ) -> Result<(), Failure> {
        if source.finish() && self.same(found, root) { Ok(()) } else { Err(Failure::Invalid) }
    }

    fn same(&self, a: &Node, b: &Node) -> bool {
        a[..self.winternitz.node_len] == b[..self.winternitz.node_len]
    }
}

/// What a signer knows of its top tree.
#[derive(Clone, Copy)]
pub enum Top<'a> {
    /// Only the root.
    Root(&'a Node),
    /// Its upper levels.
    Crown(Crown, &'a [Node]),
}

impl Top<'_> {
    /// The public root.
    pub fn root(&self) -> &Node {
        match self {
            Self::Root(root) => root,
            Self::Crown(crown, nodes) => &nodes[crown.slot(crown.height, 0)],
        }
    }
}

/// A hypertree with its secrets.
#[derive(Clone, Copy)]
pub struct Hypertree<'a> {
    /// Its dimensions.
    pub shape: &'a Shape,
    /// The hash.
    pub lanes: &'a dyn Lanes,
    /// The secrets.
    pub secrets: &'a dyn Secrets,
}

impl Leaves for &Hypertree<'_> {
    const GRAIN: u32 = 3;

    fn room(&self) -> usize {
        self.shape.winternitz.chains()
    }

    fn fill(&self, tree: &Site, first: u32, bits: u32, _: &impl Watch, desk: &mut Desk) {
        let first = Address { key: first, ..tree.at };
        self.shape.winternitz.leaves(self.lanes, self.secrets, first, bits, desk.scratch);
    }
}

impl<'a> Hypertree<'a> {
    /// The tree that holds the key at `key`.
    pub fn tree<W: Watch>(&self, key: Address, watch: W) -> Tree<'a, &Self, W> {
        let site = Site { lanes: self.lanes, at: Address { key: 0, ..key.to(Kind::Tree, 0, 0) } };
        Tree { site, height: self.shape.height_of(key.layer), position: 0, leaves: self, watch }
    }

    /// Builds the top tree and returns the public root.
    pub fn root(&self, watch: impl Watch, workers: &mut dyn Workers) -> Node {
        let mut root = self.tree(self.shape.key(self.shape.layers - 1, 0), watch).root(workers);
        self.lanes.declassify(&mut root);
        root
    }

    /// Signs `node` with the key at `bottom`, writing from `offset` on.
    ///
    /// Fails, after the signature is written, if the secrets do not lead to `top`.
    pub fn sign(
        &self,
        bottom: Address,
        node: Node,
        top: Top,
        offset: usize,
        workers: &mut dyn Workers,
    ) -> Result<(), Failure> {
        let (shape, winternitz) = (self.shape, &self.shape.winternitz);
        let layer_offset = |layer: usize| offset + layer * shape.layer_len();
        let sign = |layer: usize, node, desk: &mut Desk| {
            let key = shape.key_above(bottom, layer as u8);
            winternitz.sign(self.lanes, self.secrets, key, node, layer_offset(layer), desk);
        };
        let tree = |layer: usize| {
            let key = shape.key_above(bottom, layer as u8);
            let offset = layer_offset(layer) + winternitz.signature_len();
            let height = shape.height_of(key.layer);
            self.tree(key, Path { leaf: key.key, height, node_len: winternitz.node_len, offset })
        };

        // A crown leaves only a subtree of the top tree to build.
        let top_layer = usize::from(shape.layers) - 1;
        let whole_trees = top_layer + usize::from(matches!(top, Top::Root(_)));
        let (mut built, mut expected) = (node, *top.root());
        sign(0, node, &mut workers.desk());
        merkle::roots(workers, whole_trees, tree, |layer, root, desk| {
            built = root;
            if layer < top_layer {
                sign(layer + 1, root, desk);
            }
        });
        if let Top::Crown(crown, nodes) = top {
            let tree = tree(top_layer);
            let (path, position) = (tree.watch, tree.watch.leaf >> crown.base);
            built = Tree { height: crown.base, position, ..tree }.root(workers);
            expected = nodes[crown.slot(crown.base, position)];
            crown.put_path(nodes, &path, workers.desk().sink);
        }
        self.lanes.declassify(&mut built);
        self.lanes.declassify(&mut expected);
        if shape.same(&built, &expected) { Ok(()) } else { Err(Failure::DamagedKey) }
    }
}
