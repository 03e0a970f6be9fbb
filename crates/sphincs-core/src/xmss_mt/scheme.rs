use super::keys::PublicKey;
use super::params::Params;
use crate::error::Error;
use crate::flow::{Digesting, Pieces, Slice, Source, hash_pieces};
use crate::hash::{Addresses, MessageHash, Node, ShortHash, node_from};
use crate::parts::batch::{self, HtCheck, Quirks};
use crate::parts::functions::Public;
use crate::parts::hypertree::ht_verify;
use crate::parts::ltree::{self, ltree};
use crate::parts::shape::Shape;
use crate::parts::wots::wots_pk_from_sig;
use crate::parts::xmss::leaf_to_root;
use crate::parts::{serial, traversal};

/// The scratch nodes for [`XmssMt::verify_arriving`].
pub const MIN_SCRATCH: usize = ltree::MIN_SCRATCH;

/// What XMSS asks of a hash besides `F` and `H`. Those two derive their keys and masks
/// themselves, so here `H` is RFC 8391's algorithm 7, `RAND_HASH`.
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

    pub(super) fn public(&self) -> Public<'_, H> {
        Public { shape: &self.shape, hash: self.hash, t_len: ltree }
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

    /// Algorithms 14 and 17, `XMSS_verify` and `XMSSMT_verify`: checks a `signature` of a `message`,
    /// both in memory.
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
        let at = self.params.key(digest.index, 0);
        ht_verify(&self.public(), digest.node, at, key.root, signature, scratch)
    }

    /// Checks a signature as it is read, with one hash call at a time. That takes the least stack, and
    /// only [`MIN_SCRATCH`] nodes of `scratch`.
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
        hash_pieces(hash.h_msg(randomizer, &node_from(root), index), message, node)?;
        let at = self.params.key(index, 0);
        serial::ht_verify(hash, &self.shape, node, at, root, signature, scratch)
    }

    /// Like [`verify_digest`](Self::verify_digest), but leaves the hypertree to
    /// [`verify_claims`](Self::verify_claims).
    pub fn claim(&self, key: &PublicKey, digest: &Digest, signature: Slice<'a>) -> HtCheck<'a> {
        let at = self.params.key(digest.index, 0);
        HtCheck { seed: self.hash.seed(), message: digest.node, at, pk_root: key.root(), signature }
    }

    /// Carries out `checks` side by side. **Only `verdict` learns which are valid**, in order.
    /// An error means that none could be checked.
    pub fn verify_claims(
        &self,
        checks: &[HtCheck],
        scratch: &mut [Node],
        mut verdict: impl FnMut(Result<(), Error>),
    ) -> Result<(), Error> {
        batch::ht_verify(&self.public(), Quirks::default(), checks, scratch, &mut verdict)
    }

    /// Checks a signature that has just been made of `digest`. Unless it leads to the key's root,
    /// the seed or the traversal state is damaged, and the signature must not be released.
    ///
    /// Returns its lowest leaf, which spares [`Signer::advance`](super::Signer::advance) some work.
    pub fn check_made(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<Node, Error> {
        Error::check_len(scratch.len() >= self.shape.wots.min_scratch())?;
        let source = &mut Slice::new(signature);
        let header = traversal::blame_key(self.read_header(source))?;
        let n = self.params.node_len();
        if header.index != digest.index || header.randomizer[..n] != digest.randomizer[..n] {
            return Err(Error::DamagedKey);
        }
        let at = self.params.key(digest.index, 0);
        let leaf = wots_pk_from_sig(&self.public(), &digest.node, at, source, scratch);
        let mut root = leaf;
        leaf_to_root(self.hash, &self.shape, at, &mut root, source);
        let above = self.shape.key_above(at);
        traversal::blame_key(ht_verify(&self.public(), root, above, key.root, source, scratch))?;
        Ok(leaf)
    }
}
