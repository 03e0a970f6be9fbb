//! FORS, the few-time signature of SPHINCS+: one opening in each of several trees
//! (FIPS 205, section 8).

use super::BitOrder;
use super::few_time::{self, Openings};
use super::fold::Fold;
use super::merkle::{self, Position};
use super::secret_trees::Secrets;
use crate::flow::{Source, Workers};
use crate::hash::{Address, Addresses, InTurn, Kind, Node, ShortHash};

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
    #[inline(always)]
    fn openings(&self) -> Openings {
        Openings { height: self.height, node_len: self.node_len }
    }

    /// The fewest scratch nodes for signing.
    pub fn min_scratch(&self) -> usize {
        self.height as usize + 1
    }

    /// The most that verifying can use.
    pub fn fast_scratch(&self) -> usize {
        self.trees + few_time::MAX_PATHS * self.openings().room()
    }

    /// The leaf that `digest` opens in `tree`. Positions run across all the trees.
    #[inline(always)]
    fn leaf(&self, digest: &[u8], tree: usize) -> u32 {
        (tree as u32) << self.height | self.order.number(digest, self.height, tree)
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
        let tree = |i: usize| {
            let root = Position { level: self.height, index: i as u32 };
            few_time::tree(at, root, self.openings().collector(offset, i, self.leaf(digest, i)))
        };
        let hash = key.hypertree().hash;
        let at = &roots(at);
        let mut public_key = Node::default();
        let make: InTurn = &mut |i, root| *root = tree(i).build(key, workers);
        if K::Fold::in_turn(hash, at, self.trees, make, &mut public_key) {
            return public_key;
        }
        self.fold_table::<K>(hash, at, &mut |roots| {
            merkle::build_all(key, workers, self.trees, tree, |i, root, _| roots[i] = root);
        })
    }

    /// Folds the roots that `build` makes. Out of line, so that a device does not pay for its frame.
    #[inline(never)]
    fn fold_table<K: Secrets>(
        &self,
        hash: &K::Hash,
        at: &Addresses,
        build: &mut dyn FnMut(&mut [Node]),
    ) -> Node {
        let roots = &mut [Node::default(); MAX_TREES][..self.trees];
        build(roots);
        K::Fold::table(hash, at, roots);
        roots[0]
    }

    /// Reads a signature of `digest`, and writes the `public_key` that it leads to, unless `scratch`
    /// is too short.
    #[inline(always)]
    pub fn pk_from_sig<H: ShortHash<Node = Node> + ?Sized, F: Fold<H>>(
        self,
        hash: &H,
        at: Address,
        digest: &[u8],
        source: &mut impl Source,
        scratch: &mut [Node],
        public_key: &mut Node,
    ) -> Option<()> {
        F::column(
            hash,
            &roots(at),
            self.trees,
            scratch,
            public_key,
            #[inline(always)]
            move |first, roots, spare| {
                let leaves = (0..roots.len()).map(move |i| self.leaf(digest, first + i));
                self.openings().climb(hash, at, leaves, source, spare, |i, root| roots[i] = *root);
            },
        )
    }
}

/// The call that folds the roots of the key at `at`.
#[inline(always)]
fn roots(at: Address) -> Addresses<'static> {
    Addresses::grid(at.to(Kind::FewTimeRoots, 0, 0), 0)
}
