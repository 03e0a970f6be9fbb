use super::hash::{Revision, SlhDsaHash, TLen};
use super::keys::{Context, SecretKey};
use super::scheme::{Digest, SlhDsa};
use crate::error::Error;
use crate::flow::{Digesting, Workers};
use crate::hash::{Addresses, MessageHash, Node, declassify};
use crate::parts::hypertree::Hypertree;
use crate::parts::secret_trees::{self, Route, Secrets};
use crate::parts::tree_cache::TreeCache;
use crate::parts::tree_store::TreeStore;
use crate::two_pass::{Signing, Steps};

/// The scheme with a secret key.
pub struct Signer<'a, H: SlhDsaHash + ?Sized> {
    scheme: &'a SlhDsa<'a, H>,
    key: SecretKey<'a>,
    prf_key: H::PrfKey,
}

impl<H: SlhDsaHash + ?Sized> SlhDsa<'_, H> {
    /// The signer of `key`.
    pub fn signer<'s>(&'s self, key: SecretKey<'s>) -> Result<Signer<'s, H>, Error> {
        Error::check_len(key.sk_seed.len() == self.layout.node_len())?;
        Ok(Signer { scheme: self, key, prf_key: self.hash.prf_key(key.sk_seed) })
    }
}

impl<H: SlhDsaHash + ?Sized> Signer<'_, H> {
    /// Builds the top tree, writes its [`TreeCache`] with `levels` levels beneath the root, and
    /// returns that root (FIPS 205, algorithm 18).
    pub fn build(&self, levels: u32, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        secret_trees::build_top(self, levels, self.scheme.layout.hypertree.min_scratch(), workers)
    }

    /// Starts a signature (FIPS 205, algorithm 19). The first `n` bytes of `randomness` go into its
    /// randomizer. Without any it is deterministic.
    pub fn signing<'s>(
        &'s self,
        top: TreeCache<'s>,
        context: Context<'s>,
        randomness: Option<&'s Node>,
    ) -> Signing<'s, Self> {
        let n = self.scheme.layout.node_len();
        let opt_rand = match (randomness, self.scheme.hash.revision()) {
            (Some(randomness), _) => &randomness[..n],
            (None, Revision::Fips205) => self.key.pk_seed(),
            (None, Revision::Round2) => &[0; 32][..n],
        };
        Signing { signer: self, top, options: Options { context, opt_rand } }
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    context: Context<'a>,
    opt_rand: &'a [u8],
}

impl<H: SlhDsaHash + ?Sized> Steps for Signer<'_, H> {
    type Options<'a> = Options<'a>;
    type Header = Node;
    type PrfMsg = H::PrfMsg;
    type HMsg = H::HMsg;
    type Digest = Digest;

    fn prf_msg(&self, options: Options) -> H::PrfMsg {
        let mut prf_msg = self.scheme.hash.prf_msg(self.key.sk_prf, options.opt_rand);
        options.context.feed(|part| prf_msg.update(part));
        prf_msg
    }

    fn header(&self, prf_msg: H::PrfMsg) -> Node {
        let mut randomizer = Node::default();
        prf_msg.finish(&mut randomizer[..self.scheme.layout.node_len()]);
        declassify(self.scheme.hash, &mut randomizer);
        randomizer
    }

    fn h_msg(
        &self,
        top: TreeCache,
        options: Options,
        randomizer: &Node,
    ) -> Digesting<H::HMsg, Digest> {
        self.scheme.h_msg(randomizer, top.root(), options.context)
    }

    fn sign_digest(
        &self,
        top: TreeCache,
        randomizer: &Node,
        digest: &Digest,
        store: Option<&mut dyn TreeStore>,
        workers: &mut dyn Workers<Self>,
    ) -> Result<(), Error> {
        let SlhDsa { layout, fors, .. } = self.scheme;
        Error::check_len(top.levels() <= layout.hypertree.top_height)?;
        let min_scratch = fors.min_scratch().max(layout.hypertree.min_scratch());
        workers.workspace().check(min_scratch, layout.signature_len())?;

        workers.workspace().sink.put(0, &randomizer[..layout.node_len()]);
        let at = self.scheme.fors_key(&digest.bytes);
        let fors_key = fors.sign(self, at, &digest.bytes, layout.header_len(), workers);
        let route = Route { key: self, bottom: at, offset: layout.hypertree_offset() };
        route.sign(fors_key, top, store, workers)
    }
}

impl<H: SlhDsaHash + ?Sized> Secrets for Signer<'_, H> {
    type Hash = H;
    type Fold = TLen;

    fn hypertree(&self) -> Hypertree<'_, H, TLen> {
        self.scheme.hypertree()
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.scheme.hash.prf(&self.prf_key, at, table);
    }
}
