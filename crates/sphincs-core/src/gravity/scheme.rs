use super::params::Params;
use crate::error::Error;
use crate::flow::{Digesting, Slice};
use crate::hash::{Address, Addresses, MessageHash, Node, ShortHash};
use crate::parts::claim::{self, Claim};
use crate::parts::hypertree::{Hypertree, Shape};
use crate::parts::ltree::LTree;
use crate::parts::octopus::{self, MAX_LEAVES};
use crate::parts::porst;

/// What Gravity-SPHINCS asks of a hash besides `F` and `H`, which must ignore their addresses.
pub trait GravityHash: ShortHash<Node = Node> {
    /// A key's seed, in the form that [`prf`](Self::prf) wants.
    type PrfKey;
    /// The state of the hash of messages, which gives a node.
    type HMsg: MessageHash;

    /// Prepares the `seed` of a key whose hypertree has `layers` layers.
    fn prf_key(&self, seed: &Node, layers: u8) -> Self::PrfKey;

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

/// The PORST key and leaves that sign a digest.
pub(super) struct Selection {
    pub randomizer: Node,
    pub key: Address,
    leaves: [u16; MAX_LEAVES],
    count: usize,
    pub signature_len: usize,
}

impl Selection {
    pub fn leaves(&self) -> &[u16] {
        &self.leaves[..self.count]
    }
}

/// The scheme.
pub struct Gravity<'a, H: ?Sized> {
    params: Params,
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

    pub(super) fn select(&self, randomizer: Node, digest: &Digest) -> Selection {
        let stream_key = self.join(&randomizer, &digest.0);
        let mut stream = [Node::default(); 6];
        self.hash.keystream(&stream_key, 0, &mut stream);
        let index_mask = u64::MAX >> (64 - self.params.total_height());
        let key = self.shape.key(0, u64::from_be_bytes(stream[0].as_chunks().0[3]) & index_mask);

        let mut leaves = [0; MAX_LEAVES];
        let mut count = 0;
        for node in 1.. {
            if node % stream.len() == 0 {
                self.hash.keystream(&stream_key, node as u32, &mut stream);
            }
            for &[_, _, high, low] in stream[node % stream.len()].as_chunks().0 {
                let leaf = u16::from_be_bytes([high, low]);
                if count < self.params.revealed() && !leaves[..count].contains(&leaf) {
                    leaves[count] = leaf;
                    count += 1;
                }
            }
            if count == self.params.revealed() {
                break;
            }
        }
        leaves[..count].sort_unstable();
        let signature_len = self.params.signature_len(octopus::node_count(&leaves[..count]));
        Selection { randomizer, key, leaves, count, signature_len }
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
        Error::check_len(scratch.len() >= self.shape.winternitz.min_scratch())?;
        let (randomizer, rest) = signature.split_first_chunk().ok_or(Error::InvalidSignature)?;
        let selection = self.select(*randomizer, digest);
        if signature.len() != selection.signature_len {
            return Err(Error::InvalidSignature);
        }
        let (porst, layers) = rest.split_at(rest.len() - self.shape.signature_len());
        let node = porst::pk_from_sig(
            self.hash,
            selection.key,
            selection.leaves(),
            porst.as_chunks().0,
            scratch,
        );
        Ok(Claim {
            seed: None,
            bottom: selection.key,
            node,
            root: *key.0,
            rest: Slice::new(layers),
        })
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
