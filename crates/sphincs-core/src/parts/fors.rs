//! FORS, the few-time signature of SPHINCS+: one opening in each of several trees
//! (FIPS 205, section 8).

use super::few_time::{self, Opening};
use super::{BitOrder, merkle};
use crate::flow::{Source, Workers};
use crate::hash::{Address, Kind, Lanes, Node, Places, Secrets};

/// The most trees in a key.
pub const MAX_TREES: usize = 64;

/// The shape of a FORS key.
#[derive(Clone, Copy, Debug)]
pub struct Fors {
    /// Its trees (`k`).
    pub trees: usize,
    /// Their height (`a`).
    pub height: u32,
    /// How a digest is cut into leaf numbers.
    pub order: BitOrder,
}

impl Fors {
    /// Nodes in a signature.
    pub const fn nodes(&self) -> usize {
        self.trees * (1 + self.height as usize)
    }

    /// The leaf that `digest` opens in each tree. Positions run across all the trees.
    fn leaves(&self, digest: &[u8]) -> [u32; MAX_TREES] {
        let mut leaves = [0; MAX_TREES];
        for (tree, leaf) in self.order.split(digest, self.height).take(self.trees).enumerate() {
            leaves[tree] = (tree as u32) << self.height | leaf;
        }
        leaves
    }

    fn public_key(&self, lanes: &dyn Lanes, key: Address, roots: &mut [Node]) -> Node {
        lanes
            .compress(&Places::grid(key.to(Kind::FewTimeRoots, 0, 0), 0), &mut roots[..self.trees]);
        roots[0]
    }

    /// Signs `digest` with the key at `key`, writing from `offset` on. Returns the public key.
    #[inline(never)]
    pub fn sign(
        &self,
        lanes: &dyn Lanes,
        secrets: &dyn Secrets,
        key: Address,
        digest: &[u8],
        offset: usize,
        workers: &mut dyn Workers,
    ) -> Node {
        let (leaves, mut roots) = (self.leaves(digest), [Node::default(); MAX_TREES]);
        let tree = |i: usize| {
            let opening = Opening::new(leaves[i], self.height, lanes.node_len(), offset, i);
            few_time::tree(lanes, secrets, key, (self.height, i as u32), opening)
        };
        merkle::roots(workers, self.trees, tree, |i, root, _| roots[i] = root);
        self.public_key(lanes, key, &mut roots)
    }

    /// Reads a signature of `digest` and returns the public key that it leads to.
    #[inline(never)]
    pub fn recover_key(
        &self,
        lanes: &dyn Lanes,
        key: Address,
        digest: &[u8],
        source: &mut dyn Source,
        scratch: &mut [Node],
    ) -> Node {
        let (roots, scratch) = scratch.split_at_mut(self.trees);
        let leaves = &self.leaves(digest)[..self.trees];
        few_time::climb_openings(lanes, key, leaves, self.height, source, scratch, |i, root| {
            roots[i] = *root;
        });
        self.public_key(lanes, key, roots)
    }
}
