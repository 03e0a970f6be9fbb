use super::scheme::{Digest, Gravity, GravityHash, Selection};
use crate::error::Error;
use crate::flow::{Sink, Workers};
use crate::hash::{Addresses, Node, declassify};
use crate::parts::auth_path::AuthPath;
use crate::parts::hypertree::Hypertree;
use crate::parts::ltree::LTree;
use crate::parts::octopus::{self, Plan};
use crate::parts::porst::{self, Opening};
use crate::parts::secret_trees::{self, Route, Secrets};
use crate::parts::tree_cache::{CachedLevels, TreeCache};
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
        let prf_key = self.hash.prf_key(key.seed, self.shape.layers, self.shape.height);
        Signer { scheme: self, salt: key.salt, prf_key }
    }
}

impl<H: GravityHash + ?Sized> Signer<'_, H> {
    /// Builds the top tree, writes its [`TreeCache`] with `levels` levels beneath the root, and
    /// returns that root, which is the public key.
    pub fn build(&self, levels: u32, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        let shape = &self.scheme.shape;
        if shape.layers > 0 {
            return secret_trees::build_top(self, levels, shape.min_scratch(), workers);
        }
        let cache = CachedLevels { levels, height: shape.top_height };
        workers.workspace().check(shape.min_scratch(), cache.byte_len()?)?;
        let root = porst::tree_of_keys(shape.top_height, cache).build(self, workers);
        Ok(secret_trees::public_root(self, root))
    }

    /// The first step of signing `digest`, which fixes the signature's length. It keeps public lists
    /// in `scratch`, which has at least [`min_scratch`](super::Params::min_scratch) nodes.
    pub fn prepare<'s>(
        &'s self,
        digest: &Digest,
        scratch: &'s mut [Node],
    ) -> Result<Prepared<'s, Self>, Error> {
        let params = &self.scheme.params;
        Error::check_len(scratch.len() >= params.min_scratch())?;
        let mut randomizer = self.scheme.join(self.salt, &digest.0);
        declassify(self.scheme.hash, &mut randomizer);
        let (leaves, scratch) = octopus::positions(scratch, params.revealed());
        let selection = self.scheme.select(&randomizer, digest, leaves);
        let opening = Opening { leaves, octopus: Plan::new(leaves, scratch), offset: 32 };
        Ok(Prepared { signer: self, randomizer, selection, opening })
    }

    /// Writes the `path` of a PORST key that is itself a leaf of the top tree, and checks that its
    /// `root` leads to the public key.
    fn put_path(
        &self,
        mut root: Node,
        path: AuthPath,
        top: TreeCache,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        root = self.scheme.climb(root, path.leaf, path.height, |level| {
            let sibling = *top.node(path.height, level, path.sibling(level));
            path.put(level, &sibling, sink);
            sibling
        });
        declassify(self.scheme.hash, &mut root);
        if root == *top.root() { Ok(()) } else { Err(Error::DamagedKey) }
    }
}

/// A signature whose length is known.
pub struct Prepared<'a, S> {
    signer: &'a S,
    randomizer: Node,
    selection: Selection,
    opening: Opening<'a>,
}

impl<'k, H: GravityHash + ?Sized> Prepared<'_, Signer<'k, H>> {
    /// Bytes in the signature.
    pub fn signature_len(&self) -> usize {
        self.selection.signature_len
    }

    /// Writes the signature to the workers' sink. Fails afterwards, with [`Error::DamagedKey`], if
    /// the secrets do not lead to `top`, or with [`Error::Fault`] if that is damaged. A set
    /// with no layers needs all the levels of `top`, and gives the first error for both.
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
        let Self { signer, randomizer, selection, opening } = self;
        let shape = &signer.scheme.shape;
        let fewest_levels = if shape.layers == 0 { shape.top_height } else { 0 };
        Error::check_len((fewest_levels..=shape.top_height).contains(&top.levels()))?;
        workers.workspace().check(shape.min_scratch(), selection.signature_len)?;

        workers.workspace().sink.put(0, randomizer);
        let porst_key = porst::sign(*signer, selection.key, opening, workers);
        let offset = selection.signature_len - shape.signature_len();
        if shape.layers == 0 {
            let leaf = selection.key.tree as u32;
            let path = AuthPath { leaf, height: shape.top_height, node_len: 32, offset };
            return signer.put_path(porst_key, path, top, workers.workspace().sink);
        }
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
