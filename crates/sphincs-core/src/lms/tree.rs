//! One tree (RFC 8554, sections 4 and 5).

use super::hash::{Identifier, Leaves, LmsHash};
use super::params::Level;
use super::part::Part;
use crate::error::Error;
use crate::flow::{Digesting, Slice, Source};
use crate::hash::{Node, node_from};
use crate::parts::claim::{self, Claim};
use crate::parts::hypertree::{Hypertree, Shape};

/// A message's digest under one leaf of one tree, `Q`.
#[derive(Clone)]
pub struct Digest {
    pub(super) randomizer: Node,
    pub(super) node: Node,
}

/// The scheme in one tree. [`Signature`](super::Signature) verifies through all of a key's; this
/// lets the parts of many signatures share lanes.
pub struct Lms<H> {
    pub(super) level: Level,
    shape: Shape,
    pub(super) hash: H,
}

impl<H: LmsHash> Lms<H> {
    /// The tree that made `part`. `hash` may be that of any tree.
    pub fn of(part: &Part, hash: &H) -> Result<Self, Error> {
        Self::new(part.level(), part.key.identifier, hash)
    }

    #[inline(always)]
    pub(super) fn new(level: Level, identifier: &Identifier, hash: &H) -> Result<Self, Error> {
        let hash = hash.for_tree(level.function(), identifier);
        let hash = hash.ok_or(Error::Params("the hash must have their function"))?;
        Ok(Self { level, shape: level.shape(), hash })
    }

    #[inline(always)]
    pub(super) fn hypertree(&self) -> Hypertree<'_, H, Leaves> {
        Hypertree::new(&self.shape, &self.hash)
    }

    /// Starts on a message that `leaf` signs under `randomizer`.
    pub fn h_msg(&self, leaf: u32, randomizer: Node) -> Digesting<H::HMsg, Digest> {
        let hash = self.hash.h_msg(leaf, &randomizer[..self.level.node_len()]);
        let digest = Digest { randomizer, node: Node::default() };
        Digesting::new(hash, digest, |digest| &mut digest.node)
    }

    /// Starts on what `part`, which is of this tree, signs.
    pub(super) fn digesting(&self, part: &Part) -> Digesting<H::HMsg, Digest> {
        self.h_msg(part.leaf, node_from(part.randomizer))
    }

    /// Reads the chains and the path with which `leaf` signs `digest`, and checks that they lead to
    /// `root`. Returns that leaf's node.
    #[inline(always)]
    pub(super) fn verify(
        &self,
        leaf: u32,
        digest: &Node,
        root: &[u8],
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        self.hypertree().leads_to(self.level.key(leaf), *digest, root, source, scratch)
    }

    /// The claim of `part`, which is of this tree, in a signature of `message`. That signature is
    /// valid only if the claims of all its parts hold.
    pub fn claim<'a>(&'a self, part: &Part<'a>, message: &[u8]) -> Claim<'a> {
        let digest = self.digesting(part).finish_with(part.lower_key.unwrap_or(message));
        Claim {
            seed: self.hash.seed(),
            bottom: self.level.key(part.leaf),
            node: digest.node,
            root: node_from(part.key.root),
            rest: Slice::new(part.rest),
        }
    }

    /// Finishes `claims` of this tree's level side by side. `verdict` learns in order which of them
    /// hold.
    pub fn verify_claims(
        &self,
        claims: &[Claim],
        scratch: &mut [Node],
        mut verdict: impl FnMut(Result<(), Error>),
    ) -> Result<(), Error> {
        claim::verify_all(&self.hypertree(), claims, scratch, &mut verdict)
    }
}
