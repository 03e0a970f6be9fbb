use super::hash::{Identifier, Leaves, LmsHash};
use super::keys::{SecretKey, TreeKey};
use super::params::{Level, Params};
use super::tree::{Digest, Lms};
use crate::error::Error;
use crate::flow::{Digesting, Sink, Workers, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, declassify};
use crate::index::Index;
use crate::parts::bds::KnownLeaves;
use crate::parts::hypertree::Hypertree;
use crate::parts::secret_trees::{Secrets, sign_once};
use crate::parts::traversal::{self, Layer, Layered};

/// Chain numbers that no key has. Their secrets are a leaf's randomizer, and then the `SEED` and
/// `I` of the tree that it signs, as in Cisco's hash-sigs and in Bouncy Castle.
const RANDOMIZER: u32 = 0xfffd;
const LOWER_TREE: u32 = 0xfffe;

/// The scheme with a secret key. The caller keeps the index, and the cache that goes with it.
pub struct Signer<H: LmsHash> {
    params: Params,
    /// The caller's signer is that of the top layer, and derives those of lower trees.
    layer: u8,
    identifier: Identifier,
    tree: Lms<H>,
    prf_key: H::PrfKey,
}

impl<H: LmsHash> Signer<H> {
    /// The signer of `key`. `hash` may be that of any tree.
    pub fn new(key: SecretKey, hash: &H) -> Result<Self, Error> {
        let top = key.params.levels().len() as u8 - 1;
        Self::of_tree(key.params, top, *key.identifier(), key.seed, hash)
    }

    fn of_tree(
        params: Params,
        layer: u8,
        identifier: Identifier,
        seed: &[u8],
        hash: &H,
    ) -> Result<Self, Error> {
        let tree = Lms::new(params.level_of(layer), &identifier, hash)?;
        Ok(Self { params, layer, identifier, prf_key: tree.hash.prf_key(seed), tree })
    }

    fn level(&self) -> Level {
        self.tree.level
    }

    /// The leaf of this tree that `index` passes through.
    fn leaf(&self, index: Index) -> u32 {
        self.params.layer(self.layer).leaf(index)
    }

    /// That leaf's secrets, from chain `first` on.
    fn derive<const N: usize>(&self, index: Index, first: u32) -> [Node; N] {
        let at = self.level().key(self.leaf(index)).to(Kind::ChainSecret, 0, first);
        let mut nodes = [Node::default(); N];
        self.prf(&Addresses::grid(at, 0), &mut nodes);
        nodes
    }

    fn leaf_randomizer(&self, index: Index) -> Node {
        let [mut randomizer] = self.derive(index, RANDOMIZER);
        declassify(&self.tree.hash, &mut randomizer);
        randomizer
    }

    /// The tree that it signs.
    fn lower(&self, index: Index) -> Self {
        let [seed, identifier] = self.derive(index, LOWER_TREE);
        let mut identifier: Identifier = identifier.as_chunks().0[0];
        declassify(&self.tree.hash, &mut identifier);
        let seed = &seed[..self.level().node_len()];
        Self::of_tree(self.params, self.layer - 1, identifier, seed, &self.tree.hash)
            .expect("all levels have the function that the top one has")
    }

    /// Writes the cache for `index`, and returns the public root. Key generation is this at index
    /// 0. Parts of the cache that are not yet in use are left as they are.
    pub fn build(&self, index: Index, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        traversal::build(self, index, workers)
    }

    /// Starts on the message to be signed at `index`.
    pub fn digesting(&self, index: Index) -> Digesting<H::HMsg, Digest> {
        let (tree, leaf, randomizer) = self.lowest(index);
        tree.h_msg(leaf, randomizer)
    }

    /// The part of [`digesting`](Self::digesting) that needs a secret: the lowest tree, the leaf
    /// that signs and its randomizer. [`Lms::h_msg`] is the rest.
    pub fn lowest(&self, index: Index) -> (Lms<H>, u32, Node) {
        self.with_tree(0, index, |lowest, at| {
            let tree = Lms::new(lowest.level(), &lowest.identifier, &lowest.tree.hash);
            (tree.expect("it has been made once"), at.key, lowest.leaf_randomizer(index))
        })
    }

    /// Writes the signature of the `digest` that was begun for `index`, from front to back. `cache`
    /// must be that of `index`.
    pub fn sign(
        &self,
        index: Index,
        digest: &Digest,
        cache: &[Node],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        self.check(index, cache.len(), workspace.scratch.len())?;
        Error::check_len(workspace.sink.fits(self.params.signature_len()))?;
        let offset = put(workspace.sink, 0, &[&u32::from(self.layer).to_be_bytes()]);
        self.sign_from_here(index, digest, cache, offset, workspace);
        Ok(())
    }

    /// Writes this tree's part, and then each lower tree's key and part.
    fn sign_from_here(
        &self,
        index: Index,
        digest: &Digest,
        cache: &[Node],
        mut offset: usize,
        workspace: &mut Workspace,
    ) {
        let level = self.level();
        let layer = self.params.layer(self.layer);
        let n = level.node_len();
        let chains_len = level.chains() * n;
        let [tree_type, one_time_type] = level.types();
        let leaf = layer.leaf(index);
        let stored = cache[layer.signature.clone()].split_last();

        let randomizer = stored.map_or(digest.randomizer, |_| self.leaf_randomizer(index));
        let header = [&leaf.to_be_bytes(), &one_time_type, &randomizer[..n]];
        offset = put(workspace.sink, offset, &header);
        match stored {
            Some((_, chains)) => workspace.sink.put(offset, &chains.as_flattened()[..chains_len]),
            None => sign_once(self, level.key(leaf), digest.node, offset, workspace),
        }
        offset = put(workspace.sink, offset + chains_len, &[&tree_type]);
        offset = layer.put_path(cache, n, offset, workspace.sink);

        let Some((root, _)) = stored else { return };
        let lower = self.lower(index);
        offset = put(workspace.sink, offset, &lower.public_key(root).parts());
        lower.sign_from_here(index, digest, cache, offset, workspace);
    }

    fn public_key<'a>(&'a self, root: &'a Node) -> TreeKey<'a> {
        TreeKey::new(self.level(), &self.identifier, root)
    }

    /// Writes the leaves of the top tree, 32 bytes to each, and returns the public root.
    pub fn leaves(&self, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        traversal::leaves(self, workers)
    }

    /// Moves `cache` from `index` to the next one, if there is one. `known` is asked for leaves of the
    /// lowest tree there, which may come from [`leaves`](Self::leaves) if that is the only one, or from
    /// [`Signature::check_made`](super::Signature::check_made).
    pub fn advance(
        &self,
        index: Index,
        known: KnownLeaves,
        cache: &mut [Node],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        traversal::advance(self, index, known, cache, scratch)
    }
}

/// Writes `pieces` from `offset` on, and returns where they end.
fn put(sink: &mut dyn Sink, offset: usize, pieces: &[&[u8]]) -> usize {
    pieces.iter().fold(offset, |offset, piece| {
        sink.put(offset, piece);
        offset + piece.len()
    })
}

impl<H: LmsHash> Secrets for Signer<H> {
    type Hash = H;
    type Fold = Leaves;

    fn hypertree(&self) -> Hypertree<'_, H, Leaves> {
        self.tree.hypertree()
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.tree.hash.prf(&self.prf_key, at, table);
    }
}

impl<H: LmsHash> Layered for Signer<H> {
    fn layers(&self) -> u8 {
        self.params.levels().len() as u8
    }

    fn layer(&self, number: u8) -> Layer {
        self.params.layer(number)
    }

    fn min_scratch(&self) -> usize {
        self.params.min_scratch()
    }

    fn with_tree<R>(&self, layer: u8, index: Index, work: impl FnOnce(&Self, Address) -> R) -> R {
        let mut lower = None;
        for _ in layer..self.layer {
            lower = Some(lower.as_ref().unwrap_or(self).lower(index));
        }
        let tree: &Self = lower.as_ref().unwrap_or(self);
        work(tree, tree.level().key(tree.leaf(index)))
    }

    fn sign_root(&self, layer: u8, index: Index, root: Node, offset: usize, to: &mut Workspace) {
        self.with_tree(layer, index, |upper, at| {
            let mut digesting = upper.tree.h_msg(at.key, upper.leaf_randomizer(index));
            let lower = upper.lower(index);
            lower.public_key(&root).parts().iter().for_each(|part| digesting.update(part));
            sign_once(upper, at, digesting.finish().node, offset, to);
            to.sink.put(offset + upper.level().chains() * size_of::<Node>(), &root);
        });
    }
}
