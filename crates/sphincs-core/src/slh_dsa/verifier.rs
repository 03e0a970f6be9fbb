//! Verifying: FIPS 205, algorithm 20.

use core::slice;

use super::hash::SlhDsaHash;
use super::keys::{Context, PublicKey};
use super::scheme::{Digest, SlhDsa};
use crate::error::Error;
use crate::flow::{Digesting, Pieces, Slice, Source};
use crate::hash::{Kind, Node, used};
use crate::parts::batch::{self, HtCheck, Quirks};
use crate::parts::fors::fors_pk_from_sig;
use crate::parts::hypertree::ht_verify;
use crate::parts::serial::{self, NOT_IN_TURN};
use crate::parts::xmss::leaf_to_root;

impl<'a, H: SlhDsaHash + ?Sized> SlhDsa<'a, H> {
    /// Checks a `signature` of a `message`, both in memory.
    pub fn verify(
        &self,
        key: &PublicKey,
        context: Context,
        message: &[u8],
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let signature = &mut Slice::new(signature);
        let digest = self.digesting(key, context, signature).finish_with(message);
        self.slh_verify_internal(key, &digest, signature, scratch)
    }

    /// The start of algorithm 20: reads `R` from a signature, and starts `H_msg`. The message may then
    /// arrive in pieces.
    pub fn digesting(
        &self,
        key: &PublicKey,
        context: Context,
        signature: &mut impl Source,
    ) -> Digesting<H::HMsg, Digest> {
        let mut r = Node::default();
        signature.read(&mut r[..self.layout.node_len()]);
        self.h_msg(&r, &key.root(), context)
    }

    /// Algorithm 20, `slh_verify_internal`, given the `digest` that [`digesting`](Self::digesting) began.
    /// It reads the rest of the signature.
    ///
    /// The standard checks the signature's length first. Here `ht_verify` does so last, since a
    /// signature may be read as it arrives.
    pub fn slh_verify_internal(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        self.check_lengths(key, scratch)?;
        let (md, at) = self.split(&digest.bytes);
        let pk_fors = fors_pk_from_sig(&self.public(), &self.fors, md, at, signature, scratch);
        ht_verify(&self.public(), pk_fors, at, key.pk_root, signature, scratch)
    }

    fn check_lengths(&self, key: &PublicKey, scratch: &[Node]) -> Result<(), Error> {
        Error::check_len(key.pk_root.len() == self.layout.node_len())?;
        Error::check_len(scratch.len() >= self.fors.min_scratch())
    }

    /// The scratch nodes that verifying `count` signatures at once can make use of.
    pub fn verify_scratch_len(&self, count: usize) -> usize {
        self.fors.fast_scratch().max(HtCheck::scratch_len(count, self.layout.hypertree.wots.len()))
    }

    /// Algorithm 20 up to its `ht_verify`, which is left to [`verify_claims`](Self::verify_claims).
    pub fn claim(
        &self,
        key: &PublicKey,
        digest: &Digest,
        mut signature: Slice<'a>,
        scratch: &mut [Node],
    ) -> Result<HtCheck<'a>, Error> {
        self.check_lengths(key, scratch)?;
        let (md, at) = self.split(&digest.bytes);
        let pk_fors = fors_pk_from_sig(&self.public(), &self.fors, md, at, &mut signature, scratch);
        Ok(HtCheck { seed: self.hash.seed(), message: pk_fors, at, pk_root: key.root(), signature })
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

    /// Algorithm 20 for a small device: with one hash call at a time, as the signature is read, and in
    /// the least stack. The hash must have [`t_len_in_turn`](SlhDsaHash::t_len_in_turn).
    ///
    /// `ROOM` is the bytes that are set aside for the digest. 49 suit every set of FIPS 205.
    #[inline(always)]
    pub fn verify_arriving<const ROOM: usize>(
        &self,
        key: &PublicKey,
        context: Context,
        message: Pieces,
        signature: &mut impl Source,
    ) -> Result<(), Error>
    where
        H: Sized,
    {
        let Self { hash, fors, .. } = *self;
        let PublicKey { pk_root, .. } = *key;
        Error::check_len(pk_root.len() == fors.n)?;
        let digest = &mut [0; ROOM];
        let digest = digest.get_mut(..self.digest_len()).ok_or(Error::WrongLength)?;
        let node = &mut Node::default();
        signature.read_nodes(fors.n, slice::from_mut(node));
        let prefixed = &mut |update: &mut dyn FnMut(&[u8])| {
            context.feed(&mut *update);
            message(update)
        };
        hash.h_msg_in_place(used(node, fors.n), pk_root, prefixed, digest)?;

        // Algorithm 17.
        let (md, mut at) = self.split(digest);
        let root = |i, root: &mut Node| {
            serial::follow_opening(hash, fors.n, fors.a, at, fors.leaf(md, i), signature, root);
        };
        let roots = at.to(Kind::FewTimeRoots, 0, 0);
        Error::check_rule(hash.t_len_in_turn(roots, fors.k, root, node), NOT_IN_TURN)?;

        // Algorithm 13.
        let shape = &self.layout.hypertree;
        for _ in 0..shape.layers {
            let message = *node;
            let end = serial::chain_ends(hash, shape.wots, &message, at, signature);
            let ends = at.to(Kind::ChainEnds, 0, 0);
            Error::check_rule(hash.t_len_in_turn(ends, shape.wots.len(), end, node), NOT_IN_TURN)?;
            leaf_to_root(hash, shape, at, node, signature);
            at = shape.key_above(at);
        }
        Error::check_signature(used(node, fors.n) == pk_root && signature.finish())
    }
}
