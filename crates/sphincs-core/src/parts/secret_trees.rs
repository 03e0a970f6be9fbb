//! The signer's side of a hypertree: building its trees, and signing through them.

use super::auth_path::AuthPath;
use super::hypertree::{Hypertree, Shape};
use super::merkle::{self, Batch, Collect, Leaves, Position, Tree};
use super::tree_cache::{CachedLevels, TreeCache};
use crate::error::Error;
use crate::flow::{Workers, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash, declassify};

/// What each scheme's signer gives the shared parts.
pub(crate) trait Secrets: Sized {
    type Hash: ShortHash<Node = Node> + ?Sized;

    fn hypertree(&self) -> Hypertree<'_, Self::Hash>;

    /// Fills a table with the secrets of a grid of addresses, which starts at an even index.
    fn prf(&self, at: &Addresses, table: &mut [Node]);
}

/// Leaves that are Winternitz public keys.
pub(crate) struct OneTimeKeys;

impl<K: Secrets> Leaves<K> for OneTimeKeys {
    type Hash = K::Hash;
    const GRAIN: u32 = 3;
    /// Sixteen keys fill the widest vectors, and a `PRF` need take no more columns.
    const MAX_BITS: u32 = 4;

    fn hash(key: &K) -> &K::Hash {
        key.hypertree().hash
    }

    fn room(key: &K) -> usize {
        key.hypertree().shape.winternitz.chains()
    }

    fn fill(&self, key: &K, batch: Batch, _: &dyn Collect, workspace: &mut Workspace) {
        let Hypertree { shape, hash, compress } = key.hypertree();
        let table = &mut workspace.scratch[..shape.winternitz.chains() << batch.bits];
        let first = Address { key: batch.first, ..*batch.at };
        let at = |kind| Addresses::grid(first.to(kind, 0, 0), batch.bits);
        key.prf(&at(Kind::ChainSecret), table);
        hash.f_chains(&at(Kind::Chain), 0..shape.winternitz.chain_len(), table);
        compress(hash, &at(Kind::ChainEnds), table);
    }
}

/// The tree that holds the one-time key at `at`.
pub(crate) fn tree<C>(shape: &Shape, at: Address, collect: C) -> Tree<OneTimeKeys, C> {
    let root = Position { level: shape.height_of(at.layer), index: 0 };
    Tree { at: Address { key: 0, ..at.to(Kind::Tree, 0, 0) }, root, leaves: OneTimeKeys, collect }
}

/// Builds the top tree, writes its [`TreeCache`] of `levels` levels, and returns the public root.
pub(crate) fn build_top<K: Secrets>(
    key: &K,
    levels: u32,
    workers: &mut dyn Workers<K>,
) -> Result<Node, Error> {
    let Hypertree { shape, hash, .. } = key.hypertree();
    let cache = CachedLevels { levels, height: shape.top_height };
    workers.workspace().check(shape.min_scratch(), cache.byte_len()?)?;
    let mut root = tree(shape, shape.key(shape.layers - 1, 0), cache).build(key, workers);
    declassify(hash, &mut root);
    root[shape.winternitz.node_len..].fill(0);
    Ok(root)
}

/// Signs `node` with the one-time key at `at`, writing from `offset` on, in order.
#[inline(never)]
pub(crate) fn sign_once<K: Secrets>(
    key: &K,
    at: Address,
    mut node: Node,
    offset: usize,
    workspace: &mut Workspace,
) {
    let Hypertree { shape, hash, .. } = key.hypertree();
    let winternitz = &shape.winternitz;
    declassify(hash, &mut node[..winternitz.node_len]);
    let (nodes, spare) = workspace.scratch.split_at_mut(winternitz.chains());
    key.prf(&Addresses::grid(at.to(Kind::ChainSecret, 0, 0), 0), nodes);
    winternitz.sign(hash, at, &node, nodes, spare);
    for (i, node) in nodes.iter().enumerate() {
        workspace.sink.put(offset + i * winternitz.node_len, &node[..winternitz.node_len]);
    }
}

/// Signs `node` with the key at `bottom` and those above it, writing from `offset` on.
///
/// Fails, after the signature is written, if the secrets do not lead to `top`.
pub(crate) fn sign<K: Secrets>(
    key: &K,
    bottom: Address,
    node: Node,
    top: TreeCache,
    offset: usize,
    workers: &mut dyn Workers<K>,
) -> Result<(), Error> {
    let Hypertree { shape, hash, .. } = key.hypertree();
    let layer_offset = |layer: usize| offset + layer * shape.layer_len();
    let sign_layer = |layer: usize, node, workspace: &mut Workspace| {
        sign_once(key, shape.key_above(bottom, layer as u8), node, layer_offset(layer), workspace);
    };
    let tree_of = |layer: usize| {
        let at = shape.key_above(bottom, layer as u8);
        let path = AuthPath {
            leaf: at.key,
            height: shape.height_of(at.layer),
            node_len: shape.winternitz.node_len,
            offset: layer_offset(layer) + shape.winternitz.signature_len(),
        };
        tree(shape, at, path)
    };

    // Cached levels leave only a subtree of the top tree to build. Without any, it is built with
    // the others if it is as high as they are.
    let top_layer = usize::from(shape.layers) - 1;
    let top_is_plain = top.levels() == 0 && shape.top_height == shape.height;
    let mut built = node;
    let mut expected = *top.root();
    sign_layer(0, node, &mut workers.workspace());
    let whole_trees = top_layer + usize::from(top_is_plain);
    merkle::build_all(key, workers, whole_trees, tree_of, |layer, root, workspace| {
        built = root;
        if layer < top_layer {
            sign_layer(layer + 1, root, workspace);
        }
    });
    if !top_is_plain {
        let mut subtree = tree_of(top_layer);
        let path = subtree.collect;
        let level = shape.top_height - top.levels();
        subtree.root = Position { level, index: path.leaf >> level };
        built = subtree.build(key, workers);
        expected = *top.node(shape.top_height, level, subtree.root.index);
        top.put_path(&path, workers.workspace().sink);
    }
    declassify(hash, &mut built);
    declassify(hash, &mut expected);
    if shape.same(&built, &expected) { Ok(()) } else { Err(Error::DamagedKey) }
}
