use super::keys::SecretKey;
use super::masked::Masked;
use super::scheme::{
    self, Digest, Header, INDEX_BITS, LAYOUT, MIN_SCRATCH, SHAPE, Sphincs256, Sphincs256Hash,
};
use crate::error::Error;
use crate::flow::{Digesting, Workers};
use crate::hash::{Addresses, MessageHash, Node, ShortHash, declassify};
use crate::parts::horst;
use crate::parts::hypertree::Hypertree;
use crate::parts::ltree::LTree;
use crate::parts::secret_trees::{self, Route, Secrets};
use crate::parts::tree_cache::TreeCache;
use crate::parts::tree_store::TreeStore;
use crate::two_pass::{Signing, Steps, Wiped};

/// The scheme with a secret key.
pub struct Signer<'a, H: ?Sized, L: ?Sized> {
    masked: Masked<'a, H>,
    long: &'a L,
    key: SecretKey<'a>,
}

impl<'a, H: ?Sized, L: ?Sized> Sphincs256<'a, H, L> {
    /// The signer of `key`.
    pub fn signer(&self, key: SecretKey<'a>) -> Signer<'a, H, L> {
        Signer { masked: Masked { hash: self.hash, masks: key.masks() }, long: self.long, key }
    }
}

impl<H: ShortHash<Node = Node> + ?Sized, L: Sphincs256Hash + ?Sized> Signer<'_, H, L> {
    /// Builds the top tree, writes its [`TreeCache`] with up to 5 `levels` beneath the root, and
    /// returns that root.
    pub fn build(&self, levels: u32, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        secret_trees::build_top(self, levels, MIN_SCRATCH, workers)
    }

    /// Starts a signature.
    pub fn signing<'s>(&'s self, top: TreeCache<'s>) -> Signing<'s, Self> {
        Signing { signer: self, top, options: () }
    }
}

impl<H: ShortHash<Node = Node> + ?Sized, L: Sphincs256Hash + ?Sized> Steps for Signer<'_, H, L> {
    type Options<'a> = ();
    type Header = Header;
    type PrfMsg = L::LongHash;
    type HMsg = L::LongHash;
    type Digest = Digest;

    fn prf_msg(&self, (): ()) -> L::LongHash {
        let mut hash = self.long.long_hash();
        hash.update(self.key.prf_key());
        hash
    }

    fn header(&self, prf_msg: L::LongHash) -> Header {
        let mut wiped = Wiped([0; 64]);
        let random = &mut wiped.0;
        prf_msg.finish(random);
        let mut header: Header = [0; _];
        header[..32].copy_from_slice(&random[16..48]);
        header[32..].copy_from_slice(&random[..8]);
        header[39] &= (1 << (INDEX_BITS - 56)) - 1;
        declassify(&self.masked, &mut header);
        header
    }

    fn h_msg(&self, top: TreeCache, (): (), header: &Header) -> Digesting<L::LongHash, Digest> {
        Sphincs256::new(self.masked.hash, self.long).h_msg(&self.key.public_key(top.root()), header)
    }

    fn sign_digest(
        &self,
        top: TreeCache,
        header: &Header,
        digest: &Digest,
        store: Option<&mut dyn TreeStore>,
        workers: &mut dyn Workers<Self>,
    ) -> Result<(), Error> {
        Error::check_len(top.levels() <= SHAPE.top_height)?;
        workers.workspace().check(MIN_SCRATCH, LAYOUT.signature_len())?;

        workers.workspace().sink.put(0, header);
        let at = SHAPE.key(0, digest.index);
        let horst_key = horst::sign(self, at, &digest.subset(), header.len(), workers);
        let route = Route { key: self, bottom: at, offset: LAYOUT.hypertree_offset() };
        route.sign(horst_key, top, store, workers)
    }
}

impl<'a, H, L> Secrets for Signer<'a, H, L>
where
    H: ShortHash<Node = Node> + ?Sized,
    L: Sphincs256Hash + ?Sized,
{
    type Hash = Masked<'a, H>;
    type Fold = LTree;

    fn hypertree(&self) -> Hypertree<'_, Self::Hash, LTree> {
        scheme::hypertree(&self.masked)
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.long.prf(self.key.seed(), at, table);
    }
}
