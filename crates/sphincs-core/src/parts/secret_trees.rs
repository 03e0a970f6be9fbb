//! The signer's side of a hypertree: building its trees, and signing through them.

use super::auth_path::AuthPath;
use super::chains::{Chains, Part};
use super::fold::Fold;
use super::hypertree::{Hypertree, Shape};
use super::merkle::{self, Batch, Collect, Leaves, Position, Tree};
use super::tree_cache::{CachedLevels, TreeCache};
use super::tree_store::{StoredTree, Storing, TreeStore};
use crate::error::Error;
use crate::flow::{Sink, Workers, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash, declassify};

/// What each scheme's signer gives the shared parts.
pub(crate) trait Secrets: Sized {
    type Hash: ShortHash<Node = Node> + ?Sized;
    type Fold: Fold<Self::Hash>;

    fn hypertree(&self) -> Hypertree<'_, Self::Hash, Self::Fold>;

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
        let Hypertree { shape, hash, .. } = key.hypertree();
        let rows = shape.winternitz.chains();
        let first = Address { key: batch.first, ..*batch.at };
        let at = |kind, row: usize| Addresses::grid(first.to(kind, 0, row as u32), batch.bits);
        let fill = |row, window: &mut [Node], _: &mut [Node]| {
            key.prf(&at(Kind::ChainSecret, row), window);
            hash.f_chains(&at(Kind::Chain, row), 0..shape.winternitz.chain_len(), window);
        };
        let ends = &at(Kind::ChainEnds, 0);
        if let Some(table) = workspace.scratch.get_mut(..rows << batch.bits) {
            fill(0, table, &mut []);
            K::Fold::table(hash, ends, table);
        } else {
            let mut leaf = Node::default();
            K::Fold::column(hash, ends, rows, workspace.scratch, &mut leaf, fill)
                .expect("the signer has checked its scratch memory");
            workspace.scratch[0] = leaf;
        }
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
    min_scratch: usize,
    workers: &mut dyn Workers<K>,
) -> Result<Node, Error> {
    let shape = key.hypertree().shape;
    let cache = CachedLevels { levels, height: shape.top_height };
    workers.workspace().check(min_scratch, cache.byte_len()?)?;
    Ok(public_root(key, tree(shape, shape.key(shape.layers - 1, 0), cache).build(key, workers)))
}

/// The top tree's `root`, which is public, followed by zeros.
pub(crate) fn public_root(key: &impl Secrets, mut root: Node) -> Node {
    let Hypertree { shape, hash, .. } = key.hypertree();
    declassify(hash, &mut root);
    root[shape.winternitz.node_len..].fill(0);
    root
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
    let (digits, scratch) = (winternitz.digits_in(&node, workspace.scratch))
        .expect("the signer has checked its scratch memory");
    let width =
        if digits.len() <= scratch.len() { digits.len() } else { 1 << scratch.len().ilog2() };
    for (number, digits) in digits.chunks(width).enumerate() {
        let first = number * width;
        let window = &mut scratch[..digits.len()];
        key.prf(&Addresses::grid(at.to(Kind::ChainSecret, 0, first as u32), 0), window);
        Chains { keys: &[at], seeds: &[], first, digits, part: Part::Front }.advance(hash, window);
        for (i, node) in (first..).zip(&*window) {
            workspace.sink.put(offset + i * winternitz.node_len, &node[..winternitz.node_len]);
        }
    }
}

/// The trees that one signature passes through.
pub(crate) struct Route<'a, K> {
    pub key: &'a K,
    /// The one-time key of the lowest layer.
    pub bottom: Address,
    /// Where that layer goes in the signature.
    pub offset: usize,
}

impl<K: Secrets> Route<'_, K> {
    /// Signs `node` through every layer.
    ///
    /// Fails, after some or all of the signature is written, if the secrets do not lead to `top`, or
    /// if that or a tree of the `store` is damaged.
    #[inline]
    pub fn sign(
        &self,
        node: Node,
        top: TreeCache,
        store: Option<&mut dyn TreeStore>,
        workers: &mut dyn Workers<K>,
    ) -> Result<(), Error> {
        self.sign_layer(0, node, &mut workers.workspace());
        let shape = self.shape();
        if let Some(store) = store {
            self.through_store(store, workers)?;
            return self.through_top(top, workers);
        }

        // Without cached levels, the top tree is built with the others if it is as high as they are.
        let top_layer = self.top_layer();
        let top_is_plain = top.levels() == 0 && shape.top_height == shape.height;
        let count = top_layer + usize::from(top_is_plain);
        let mut built = node;
        merkle::build_all(self.key, workers, count, self.trees(), |layer, root, workspace| {
            built = root;
            if layer < top_layer {
                self.sign_layer(layer + 1, root, workspace);
            }
        });
        if !top_is_plain {
            return self.through_top(top, workers);
        }
        self.compare(built, *top.root(), Error::DamagedKey)
    }

    /// Signs the root of each tree beneath the top one, and builds only those that `store` lacks.
    #[inline(never)]
    fn through_store(
        &self,
        store: &mut dyn TreeStore,
        workers: &mut dyn Workers<K>,
    ) -> Result<(), Error> {
        let shape = self.shape();
        let tree_of = &self.trees();
        let mut missing = [0; u8::MAX as usize];
        let mut count = 0;
        for layer in 0..self.top_layer() {
            let tree = &tree_of(layer);
            let place = StoredTree::of(shape, &tree.at);
            let Some(branch) = place.and_then(|place| place.branch(&tree.collect, store)) else {
                missing[count] = layer as u8;
                count += 1;
                continue;
            };
            // The leaf comes from the secrets, so no other tree can pass for this one.
            let workspace = &mut workers.workspace();
            let start = Position { level: 0, index: tree.collect.leaf };
            let leaf = tree.treehash(self.key, start, workspace);
            let sibling = &|level| branch.path[level as usize];
            let root = self.climb(tree, 0, leaf, sibling, workspace.sink);
            self.compare(root, branch.root, Error::Fault)?;
            self.sign_layer(layer + 1, root, workspace);
        }

        let store = &*store;
        let storing = |i: usize| {
            let Tree { at, root, leaves, collect: path } = tree_of(missing[i].into());
            let collect = Storing { path, place: StoredTree::of(shape, &at), store };
            Tree { at, root, leaves, collect }
        };
        merkle::build_all(self.key, workers, count, storing, |i, root, workspace| {
            self.sign_layer(usize::from(missing[i]) + 1, root, workspace);
        });
        Ok(())
    }

    /// Writes the top tree's path. Cached levels leave only a subtree of it to build.
    #[inline(never)]
    fn through_top(&self, top: TreeCache, workers: &mut dyn Workers<K>) -> Result<(), Error> {
        let shape = self.shape();
        let mut subtree = self.trees()(self.top_layer());
        let path = subtree.collect;
        let level = shape.top_height - top.levels();
        subtree.root = Position { level, index: path.leaf >> level };
        let built = subtree.build(self.key, workers);

        let cached = *top.node(shape.top_height, level, subtree.root.index);
        let sibling = &|level| *top.node(shape.top_height, level, path.sibling(level));
        let root = self.climb(&subtree, level, cached, sibling, workers.workspace().sink);
        self.compare(root, *top.root(), Error::Fault)?;
        self.compare(built, cached, Error::DamagedKey)
    }

    /// The root above `node`, which is the ancestor in `level` of the leaf that signs. The rest of
    /// that leaf's path is written from the very copies that are hashed.
    fn climb(
        &self,
        tree: &Tree<OneTimeKeys, AuthPath>,
        level: u32,
        mut node: Node,
        sibling: &dyn Fn(u32) -> Node,
        sink: &mut dyn Sink,
    ) -> Node {
        let path = &tree.collect;
        for level in level..path.height {
            let position = path.sibling(level);
            let side = position as usize % 2;
            let mut pair = [node; 2];
            pair[side] = sibling(level);
            path.put(level, &pair[side], sink);
            merkle::join(self.key.hypertree().hash, tree.at, level, position & !1, &mut pair);
            node = pair[0];
        }
        node
    }

    /// Fails with `error` unless two nodes, which are public, are the same.
    fn compare(&self, mut found: Node, mut expected: Node, error: Error) -> Result<(), Error> {
        let Hypertree { shape, hash, .. } = self.key.hypertree();
        declassify(hash, &mut found);
        declassify(hash, &mut expected);
        if shape.same(&found, &expected) { Ok(()) } else { Err(error) }
    }

    fn sign_layer(&self, layer: usize, node: Node, workspace: &mut Workspace) {
        let shape = self.shape();
        let at = shape.key_above(self.bottom, layer as u8);
        sign_once(self.key, at, node, self.offset + layer * shape.layer_len(), workspace);
    }

    /// Gives each layer's tree. Threads share it, so it does not hold the key.
    fn trees(&self) -> impl Fn(usize) -> Tree<OneTimeKeys, AuthPath> + Sync {
        let shape = self.shape();
        let Self { bottom, offset, .. } = self;
        move |layer| {
            let at = shape.key_above(*bottom, layer as u8);
            let path = AuthPath {
                leaf: at.key,
                height: shape.height_of(at.layer),
                node_len: shape.winternitz.node_len,
                offset: offset + layer * shape.layer_len() + shape.winternitz.signature_len(),
            };
            tree(shape, at, path)
        }
    }

    fn shape(&self) -> &Shape {
        self.key.hypertree().shape
    }

    fn top_layer(&self) -> usize {
        usize::from(self.shape().layers) - 1
    }
}
