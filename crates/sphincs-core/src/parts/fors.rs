//! FORS, the few-time signature of SPHINCS+: one opening in each of several trees
//! (FIPS 205, section 8).

use super::BitOrder;
use super::few_time::{self, Openings};
use super::hypertree::Hypertree;
use super::merkle::{self, Position};
use super::secret_trees::Secrets;
use crate::flow::{Source, Workers};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash};

/// The most trees in a key.
pub(crate) const MAX_TREES: usize = 64;

/// The shape of a FORS key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fors {
    /// `k`.
    pub trees: usize,
    /// `a`.
    pub height: u32,
    pub node_len: usize,
    /// How a digest is cut into leaf numbers.
    pub order: BitOrder,
}

impl Fors {
    fn openings(&self) -> Openings {
        Openings { height: self.height, node_len: self.node_len }
    }

    /// The fewest scratch nodes for signing and verifying.
    pub fn min_scratch(&self) -> usize {
        self.trees + self.openings().min_scratch()
    }

    /// The most that verifying can use.
    pub fn fast_scratch(&self) -> usize {
        self.trees + few_time::MAX_CLIMBERS * self.openings().min_scratch()
    }

    /// The leaf that `digest` opens in each tree. Positions run across all the trees.
    fn leaves(&self, digest: &[u8]) -> [u32; MAX_TREES] {
        let mut leaves = [0; MAX_TREES];
        for (tree, leaf) in self.order.split(digest, self.height).take(self.trees).enumerate() {
            leaves[tree] = (tree as u32) << self.height | leaf;
        }
        leaves
    }

    /// Signs `digest` with the key at `at`, writing from `offset` on. Returns the public key.
    #[inline(never)]
    pub fn sign<K: Secrets>(
        &self,
        key: &K,
        at: Address,
        digest: &[u8],
        offset: usize,
        workers: &mut dyn Workers<K>,
    ) -> Node {
        let leaves = self.leaves(digest);
        let tree = |i: usize| {
            let root = Position { level: self.height, index: i as u32 };
            few_time::tree(at, root, self.openings().collector(offset, i, leaves[i]))
        };
        let roots = &mut [Node::default(); MAX_TREES][..self.trees];
        merkle::build_all(key, workers, self.trees, tree, |i, root, _| roots[i] = root);
        public_key(&key.hypertree(), at, roots)
    }

    /// Reads a signature of `digest` and returns the public key that it leads to.
    #[inline(never)]
    pub fn pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
        &self,
        hypertree: &Hypertree<H>,
        at: Address,
        digest: &[u8],
        source: &mut dyn Source,
        scratch: &mut [Node],
    ) -> Node {
        let (roots, scratch) = scratch.split_at_mut(self.trees);
        let leaves = &self.leaves(digest)[..self.trees];
        let take = |i: usize, root: &Node| roots[i] = *root;
        self.openings().climb(hypertree.hash, at, leaves, source, scratch, take);
        public_key(hypertree, at, roots)
    }
}

fn public_key<H: ?Sized>(hypertree: &Hypertree<H>, at: Address, roots: &mut [Node]) -> Node {
    let at = &Addresses::grid(at.to(Kind::FewTimeRoots, 0, 0), 0);
    (hypertree.compress)(hypertree.hash, at, roots);
    roots[0]
}
