use core::mem;

use super::params::Params;
use crate::error::Error;
use crate::flow::{Digesting, Slice};
use crate::hash::{Address, Addresses, MessageHash, Node, ShortHash};
use crate::parts::auth_path;
use crate::parts::claim::{self, Claim};
use crate::parts::hypertree::{Hypertree, Shape};
use crate::parts::ltree::LTree;
use crate::parts::octopus::{self, HEIGHT, Position};
use crate::parts::porst;

/// What Gravity-SPHINCS asks of a hash besides `F` and `H`, which must ignore their addresses.
pub trait GravityHash: ShortHash<Node = Node> {
    /// A key's seed, in the form that [`prf`](Self::prf) wants.
    type PrfKey;
    /// The state of the hash of messages, which gives a node.
    type HMsg: MessageHash;

    /// Prepares the `seed` of a key whose hypertree has `layers` layers of trees of `height`.
    fn prf_key(&self, seed: &Node, layers: u8, height: u32) -> Self::PrfKey;

    /// Fills a table with the secrets of a grid of addresses.
    fn prf(&self, key: &Self::PrfKey, at: &Addresses, table: &mut [Node]);

    /// Starts the hash of a message.
    fn h_msg(&self) -> Self::HMsg;

    /// Fills `nodes` with the keystream of a public `key`, from node `first` on.
    fn keystream(&self, key: &Node, first: u32, nodes: &mut [Node]);
}

/// A view of a public key, which is the root.
#[derive(Clone, Copy, Debug)]
pub struct PublicKey<'a>(pub &'a Node);

/// A message's digest.
///
/// It cannot be made from bytes: whoever can have a digest of their choice signed gets a batch
/// signed.
#[derive(Clone, Copy, Debug)]
pub struct Digest(pub(super) Node);

impl Digest {
    /// The leaf that stands for the message in a [`BatchTree`](super::BatchTree).
    pub fn leaf(&self) -> Node {
        self.0
    }
}

/// The PORST key that signs a digest, and the length of that signature.
pub(super) struct Selection {
    pub key: Address,
    pub signature_len: usize,
}

/// The scheme.
pub struct Gravity<'a, H: ?Sized> {
    pub(super) params: Params,
    pub(super) shape: Shape,
    pub(super) hash: &'a H,
}

impl<'a, H: GravityHash + ?Sized> Gravity<'a, H> {
    /// The scheme with `params`, over `hash`.
    pub fn new(params: Params, hash: &'a H) -> Self {
        Self { params, shape: params.shape(), hash }
    }

    pub(super) fn hypertree(&self) -> Hypertree<'_, H, LTree> {
        Hypertree::new(&self.shape, self.hash)
    }

    pub(super) fn join(&self, left: &Node, right: &Node) -> Node {
        self.hash.h(Address::default(), &[*left, *right])
    }

    /// Chooses the key, and fills `leaves` with the distinct ones that it opens, in increasing order.
    // Out of line, so that its set of bits is gone before anything is signed.
    #[inline(never)]
    pub(super) fn select(
        &self,
        randomizer: &Node,
        digest: &Digest,
        leaves: &mut [Position],
    ) -> Selection {
        let stream_key = self.join(randomizer, &digest.0);
        let mut stream = [Node::default(); 6];
        self.hash.keystream(&stream_key, 0, &mut stream);
        let index_mask = u64::MAX.unbounded_shr(64 - self.params.total_height());
        let key = self.shape.key(0, u64::from_be_bytes(stream[0].as_chunks().0[3]) & index_mask);

        let mut taken = [0u8; (1 << HEIGHT) / 8];
        let mut count = 0;
        for node in 1.. {
            if node % stream.len() == 0 {
                self.hash.keystream(&stream_key, node as u32, &mut stream);
            }
            for &[_, _, high, low] in stream[node % stream.len()].as_chunks().0 {
                let leaf = u16::from_be_bytes([high, low]);
                let bits = &mut taken[usize::from(leaf / 8)];
                if count < leaves.len() && *bits >> (leaf % 8) & 1 == 0 {
                    *bits |= 1 << (leaf % 8);
                    leaves[count] = leaf.to_ne_bytes();
                    count += 1;
                }
            }
            if count == leaves.len() {
                break;
            }
        }
        leaves.sort_unstable_by_key(|&leaf| octopus::number(leaf));
        Selection { key, signature_len: self.params.signature_len(octopus::node_count(leaves)) }
    }

    /// The node that `leaf` leads to from position `index`, through `height` levels.
    pub(super) fn climb(
        &self,
        leaf: Node,
        index: u32,
        height: u32,
        mut sibling: impl FnMut(u32) -> Node,
    ) -> Node {
        let at = &mut [Address { index, ..Address::default() }];
        let mut pair = [leaf; 2];
        auth_path::climb(self.hash, at, &[], &mut pair, height, |_, level, node| {
            *node = sibling(level)
        });
        pair[0]
    }

    /// Starts on a message, to sign or to verify.
    pub fn digesting(&self) -> Digesting<H::HMsg, Digest> {
        Digesting::new(self.hash.h_msg(), Digest(Node::default()), |digest| &mut digest.0)
    }

    /// Checks a `signature` of `digest`.
    pub fn verify(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let Claim { bottom, node, mut rest, .. } = self.claim(key, digest, signature, scratch)?;
        self.hypertree().verify(bottom, node, key.0, &mut rest, scratch).map(drop)
    }

    /// Like [`verify`](Self::verify), but leaves the hypertree to
    /// [`verify_claims`](Self::verify_claims).
    pub fn claim<'s>(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &'s [u8],
        scratch: &mut [Node],
    ) -> Result<Claim<'s>, Error> {
        Error::check_len(scratch.len() >= self.params.min_scratch())?;
        let (randomizer, rest) = signature.split_first_chunk().ok_or(Error::InvalidSignature)?;
        let (leaves, scratch) = octopus::positions(scratch, self.params.revealed());
        let Selection { key: bottom, signature_len } = self.select(randomizer, digest, leaves);
        Error::check_signature(signature.len() == signature_len)?;
        let (porst, mut rest) = rest.split_at(rest.len() - self.shape.signature_len());
        let mut node = porst::pk_from_sig(self.hash, bottom, leaves, porst.as_chunks().0, scratch);
        if self.shape.layers == 0 {
            // All that is left is the path of the PORST key itself.
            let path = mem::take(&mut rest).as_chunks().0;
            node = self.climb(node, bottom.tree as u32, path.len() as u32, |i| path[i as usize]);
        }
        Ok(Claim { seed: None, bottom, node, root: *key.0, rest: Slice::new(rest) })
    }

    /// Finishes `claims` of any keys side by side. `verdict` learns in order which of them hold.
    pub fn verify_claims(
        &self,
        claims: &[Claim],
        scratch: &mut [Node],
        mut verdict: impl FnMut(Result<(), Error>),
    ) -> Result<(), Error> {
        claim::verify_all(&self.hypertree(), claims, scratch, &mut verdict)
    }
}
