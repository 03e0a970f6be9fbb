use super::keys::SecretKey;
use super::scheme::{Digest, XmssHash, XmssMt};
use crate::error::Error;
use crate::flow::{Digesting, Workers, Workspace};
use crate::hash::{Address, Addresses, Node, declassify};
use crate::index::Index;
use crate::parts::bds::KnownLeaves;
use crate::parts::hypertree::Hypertree;
use crate::parts::ltree::LTree;
use crate::parts::secret_trees::{Secrets, sign_once};
use crate::parts::traversal::{self, Layer, Layered};

/// The scheme with a secret key. The caller keeps the index, and the cache that goes with it.
pub struct Signer<'a, H: XmssHash + ?Sized> {
    scheme: &'a XmssMt<'a, H>,
    sk_prf: &'a [u8],
    prf_key: H::PrfKey,
}

impl<H: XmssHash + ?Sized> XmssMt<'_, H> {
    /// The signer of `key`.
    pub fn signer<'s>(&'s self, key: SecretKey<'s>) -> Signer<'s, H> {
        Signer { scheme: self, sk_prf: key.sk_prf, prf_key: self.hash.prf_key(key.sk_seed) }
    }
}

impl<H: XmssHash + ?Sized> Signer<'_, H> {
    /// Writes the cache for `index`, and returns the public root. Key generation is this at index
    /// 0. Parts of the cache that are not yet in use are left as they are.
    pub fn build(&self, index: u64, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        traversal::build(self, index.into(), workers)
    }

    /// Starts on the message to be signed at `index`, by the key whose root is `root`.
    pub fn digesting(&self, root: &Node, index: u64) -> Digesting<H::HMsg, Digest> {
        self.scheme.h_msg(self.randomizer(index), root, index)
    }

    /// The part of [`digesting`](Self::digesting) that needs a secret. [`XmssMt::h_msg`] is the rest.
    pub fn randomizer(&self, index: u64) -> Node {
        let mut randomizer = self.scheme.hash.randomizer(self.sk_prf, index);
        declassify(self.scheme.hash, &mut randomizer);
        randomizer
    }

    /// Writes the signature of `digest`, from front to back. `cache` must be that of its index.
    pub fn sign(
        &self,
        digest: &Digest,
        cache: &[Node],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let XmssMt { params, shape, .. } = self.scheme;
        self.check(digest.index.into(), cache.len(), workspace.scratch.len())?;
        Error::check_len(workspace.sink.fits(params.signature_len()))?;

        let n = params.node_len();
        let chains_len = shape.winternitz.signature_len();
        workspace.sink.put(0, &digest.index.to_be_bytes()[8 - params.index_len()..]);
        workspace.sink.put(params.index_len(), &digest.randomizer[..n]);
        let mut offset = params.index_len() + n;
        sign_once(self, params.key(digest.index, 0), digest.node, offset, workspace);
        for number in 0..shape.layers {
            let layer = params.layer(number);
            if number > 0 {
                let chains = cache[layer.signature.clone()].as_flattened();
                workspace.sink.put(offset, &chains[..chains_len]);
            }
            offset = layer.put_path(cache, n, offset + chains_len, workspace.sink);
        }
        Ok(())
    }

    /// Writes the leaves of the top tree, 32 bytes to each, and returns the public root.
    pub fn leaves(&self, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        traversal::leaves(self, workers)
    }

    /// Moves `cache` from `index` to the next one, if there is one. `known` is asked for leaves of the
    /// lowest tree there, which may come from [`leaves`](Self::leaves) if that is the only one, or from
    /// [`XmssMt::check_made`].
    pub fn advance(
        &self,
        index: u64,
        known: KnownLeaves,
        cache: &mut [Node],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        traversal::advance(self, index.into(), known, cache, scratch)
    }
}

impl<H: XmssHash + ?Sized> Secrets for Signer<'_, H> {
    type Hash = H;
    type Fold = LTree;

    fn hypertree(&self) -> Hypertree<'_, H, LTree> {
        self.scheme.hypertree()
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.scheme.hash.prf(&self.prf_key, at, table);
    }
}

impl<H: XmssHash + ?Sized> Layered for Signer<'_, H> {
    fn layers(&self) -> u8 {
        self.scheme.params.layers()
    }

    fn layer(&self, number: u8) -> Layer {
        self.scheme.params.layer(number)
    }

    fn min_scratch(&self) -> usize {
        self.scheme.shape.min_scratch()
    }

    fn with_tree<R>(&self, layer: u8, index: Index, work: impl FnOnce(&Self, Address) -> R) -> R {
        work(self, self.scheme.params.key(index.low(), layer))
    }

    fn sign_root(&self, layer: u8, index: Index, root: Node, offset: usize, to: &mut Workspace) {
        sign_once(self, self.scheme.params.key(index.low(), layer), root, offset, to);
    }
}
