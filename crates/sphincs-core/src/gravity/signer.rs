use super::scheme::{Digest, Gravity, GravityHash, Selection};
use crate::error::Error;
use crate::flow::Workers;
use crate::hash::{Addresses, Node, declassify};
use crate::parts::hypertree::Hypertree;
use crate::parts::ltree::LTree;
use crate::parts::porst;
use crate::parts::secret_trees::{self, Route, Secrets};
use crate::parts::tree_cache::TreeCache;
use crate::parts::tree_store::TreeStore;

/// A view of a secret key: the seed and the salt.
#[derive(Clone, Copy)]
pub struct SecretKey<'a> {
    seed: &'a Node,
    salt: &'a Node,
}

impl<'a> SecretKey<'a> {
    /// Views 64 random bytes.
    pub fn new(bytes: &'a [u8; 64]) -> Self {
        let nodes = bytes.as_chunks().0;
        Self { seed: &nodes[0], salt: &nodes[1] }
    }
}

/// The scheme with a secret key.
pub struct Signer<'a, H: GravityHash + ?Sized> {
    scheme: &'a Gravity<'a, H>,
    salt: &'a Node,
    prf_key: H::PrfKey,
}

impl<H: GravityHash + ?Sized> Gravity<'_, H> {
    /// The signer of `key`.
    pub fn signer<'s>(&'s self, key: SecretKey<'s>) -> Signer<'s, H> {
        let prf_key = self.hash.prf_key(key.seed, self.shape.layers);
        Signer { scheme: self, salt: key.salt, prf_key }
    }
}

impl<H: GravityHash + ?Sized> Signer<'_, H> {
    /// Builds the top tree, writes its [`TreeCache`] with `levels` levels beneath the root, and
    /// returns that root, which is the public key.
    pub fn build(&self, levels: u32, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        secret_trees::build_top(self, levels, self.scheme.shape.min_scratch(), workers)
    }

    /// The first step of signing `digest`, which fixes the signature's length.
    pub fn prepare(&self, digest: &Digest) -> Prepared<'_, Self> {
        let mut randomizer = self.scheme.join(self.salt, &digest.0);
        declassify(self.scheme.hash, &mut randomizer);
        Prepared { signer: self, selection: self.scheme.select(randomizer, digest) }
    }
}

/// A signature whose length is known.
pub struct Prepared<'a, S> {
    signer: &'a S,
    selection: Selection,
}

impl<'k, H: GravityHash + ?Sized> Prepared<'_, Signer<'k, H>> {
    /// Bytes in the signature.
    pub fn signature_len(&self) -> usize {
        self.selection.signature_len
    }

    /// Writes the signature to the workers' sink. Fails afterwards, with [`Error::DamagedKey`], if
    /// the secrets do not lead to `top`, or with [`Error::Fault`] if that is damaged.
    pub fn sign(
        &self,
        top: TreeCache,
        workers: &mut dyn Workers<Signer<'k, H>>,
    ) -> Result<(), Error> {
        self.sign_with(top, None, workers)
    }

    /// [`sign`](Self::sign), with the lower trees in a `store` of this key's, if there is one.
    pub fn sign_with(
        &self,
        top: TreeCache,
        store: Option<&mut dyn TreeStore>,
        workers: &mut dyn Workers<Signer<'k, H>>,
    ) -> Result<(), Error> {
        let Self { signer, selection } = self;
        let shape = &signer.scheme.shape;
        Error::check_len(top.levels() <= shape.top_height)?;
        workers.workspace().check(shape.min_scratch(), selection.signature_len)?;

        workers.workspace().sink.put(0, &selection.randomizer);
        let porst_key = porst::sign(*signer, selection.key, selection.leaves(), 32, workers);
        let offset = selection.signature_len - shape.signature_len();
        Route { key: *signer, bottom: selection.key, offset }.sign(porst_key, top, store, workers)
    }
}

impl<H: GravityHash + ?Sized> Secrets for Signer<'_, H> {
    type Hash = H;
    type Fold = LTree;

    fn hypertree(&self) -> Hypertree<'_, H, LTree> {
        self.scheme.hypertree()
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.scheme.hash.prf(&self.prf_key, at, table);
    }
}
