use super::keys::PublicKey;
use super::params::Params;
use crate::error::Error;
use crate::flow::{Digesting, Pieces, Slice, Source, hash_pieces};
use crate::hash::{Addresses, MessageHash, Node, ShortHash, node_from};
use crate::parts::claim::{self, Claim};
use crate::parts::hypertree::{Hypertree, Shape};
use crate::parts::ltree::{self, LTree};
use crate::parts::traversal;

/// The fewest scratch nodes for verifying over a hash of one lane.
pub const MIN_SCRATCH: usize = ltree::MIN_SCRATCH;

/// What XMSS asks of a hash besides `F` and `H`, which derive their keys and masks themselves.
///
/// A value is made from one `PUB_SEED`, for one length of node. Its calls must depend only on so many
/// bytes of each.
pub trait XmssHash: ShortHash<Node = Node> {
    /// `SK_SEED`, in the form that [`prf`](Self::prf) wants.
    type PrfKey;
    /// The state of `H_msg`, which gives a node.
    type HMsg: MessageHash;

    /// Prepares `SK_SEED`, which is as long as a node.
    fn prf_key(&self, sk_seed: &[u8]) -> Self::PrfKey;

    /// `PRF_keygen`: fills a table with the secrets of a grid of addresses.
    fn prf(&self, key: &Self::PrfKey, at: &Addresses, table: &mut [Node]);

    /// The randomizer of the signature at `index`.
    fn randomizer(&self, sk_prf: &[u8], index: u64) -> Node;

    /// Starts `H_msg` for the signature at `index`.
    fn h_msg(&self, randomizer: &Node, root: &Node, index: u64) -> Self::HMsg;
}

/// A message's digest under one key, at one index.
#[derive(Clone)]
pub struct Digest {
    pub(super) index: u64,
    pub(super) randomizer: Node,
    pub(super) node: Node,
}

/// The scheme under one `PUB_SEED`.
pub struct XmssMt<'a, H: ?Sized> {
    pub(super) params: Params,
    pub(super) shape: Shape,
    pub(super) hash: &'a H,
}

impl<'a, H: XmssHash + ?Sized> XmssMt<'a, H> {
    /// The scheme with `params`, over a `hash` that was made from their function and the key's
    /// `PUB_SEED`.
    #[inline(always)]
    pub fn new(params: Params, hash: &'a H) -> Self {
        Self { params, shape: params.shape(), hash }
    }

    #[inline(always)]
    pub(super) fn hypertree(&self) -> Hypertree<'_, H, LTree> {
        Hypertree::new(&self.shape, self.hash)
    }

    /// Starts on the message of the signature at `index`, under its `randomizer` and the key's `root`.
    pub fn h_msg(&self, randomizer: Node, root: &Node, index: u64) -> Digesting<H::HMsg, Digest> {
        let digest = Digest { index, randomizer, node: Node::default() };
        Digesting::new(self.hash.h_msg(&randomizer, root, index), digest, |digest| &mut digest.node)
    }

    /// Reads a signature's index and randomizer, as a digest that has no message yet.
    #[inline(always)]
    pub(super) fn read_header(&self, signature: &mut impl Source) -> Result<Digest, Error> {
        let index = &mut [0; 8][..self.params.index_len().min(8)];
        let mut randomizer = Node::default();
        signature.read(index);
        signature.read(&mut randomizer[..self.params.node_len()]);
        let index = self.params.index_of(index)?;
        Ok(Digest { index, randomizer, node: Node::default() })
    }

    /// Checks a `signature` of a `message`, both in memory.
    pub fn verify(
        &self,
        key: &PublicKey,
        message: &[u8],
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let source = &mut Slice::new(signature);
        let digest = self.digesting(key, source)?.finish_with(message);
        self.verify_digest(key, &digest, source, scratch)
    }

    /// Reads a signature's header, and starts on its message unless that is already invalid.
    pub fn digesting(
        &self,
        key: &PublicKey,
        signature: &mut impl Source,
    ) -> Result<Digesting<H::HMsg, Digest>, Error> {
        let header = self.read_header(signature)?;
        Ok(self.h_msg(header.randomizer, &key.root(), header.index))
    }

    /// Reads the rest of the signature that [`digesting`](Self::digesting) began, and checks it.
    pub fn verify_digest(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        self.leaf_of(key, digest, signature, scratch).map(drop)
    }

    /// Checks a signature as it is read, in the least stack. Over a hash of one lane, `scratch` needs
    /// only [`MIN_SCRATCH`] nodes.
    #[inline(always)]
    pub fn verify_arriving(
        &self,
        key: &PublicKey,
        message: Pieces,
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let mut digest = self.read_header(signature)?;
        let Digest { index, ref randomizer, ref mut node } = digest;
        let Self { hash, .. } = *self;
        let PublicKey { root, .. } = *key;
        hash_pieces(move || hash.h_msg(randomizer, &node_from(root), index), message, node)?;
        self.leaf_of(key, &digest, signature, scratch).map(drop)
    }

    #[inline(always)]
    fn leaf_of(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        let at = self.params.key(digest.index, 0);
        self.hypertree().verify(at, digest.node, key.root, signature, scratch)
    }

    /// Like [`verify_digest`](Self::verify_digest), but leaves the hypertree to
    /// [`verify_claims`](Self::verify_claims).
    pub fn claim(&self, key: &PublicKey, digest: &Digest, rest: Slice<'a>) -> Claim<'a> {
        let bottom = self.params.key(digest.index, 0);
        Claim { seed: self.hash.seed(), bottom, node: digest.node, root: key.root(), rest }
    }

    /// Finishes `claims` side by side. `verdict` learns in order which of them hold.
    pub fn verify_claims(
        &self,
        claims: &[Claim],
        scratch: &mut [Node],
        mut verdict: impl FnMut(Result<(), Error>),
    ) -> Result<(), Error> {
        claim::verify_all(&self.hypertree(), claims, scratch, &mut verdict)
    }

    /// Checks a signature that has just been made of `digest`. Unless it leads to the key's root,
    /// the seed or the cache is damaged, and the signature must not be released.
    ///
    /// Returns its lowest leaf, which spares [`Signer::advance`](super::Signer::advance) some work.
    pub fn check_made(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        let source = &mut Slice::new(signature);
        let header = self.read_header(source);
        traversal::of_own(header.and_then(|_| self.leaf_of(key, digest, source, scratch)))
    }
}
