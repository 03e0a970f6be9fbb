//! Making a key and signing: FIPS 205, algorithms 18 and 19.

use super::hash::{Revision, SlhDsaHash};
use super::keys::{Context, SecretKey};
use super::scheme::{Digest, SlhDsa};
use crate::error::Error;
use crate::flow::{Digesting, Workers, Workspace};
use crate::hash::{Addresses, MessageHash, Node, declassify};
use crate::parts::fors::fors_sign;
use crate::parts::functions::{Public, Secrets, check_same};
use crate::parts::hypertree::ht_sign;
use crate::parts::kept::{self, TreeCache};
use crate::parts::threads;
use crate::parts::treehash::Collect;
use crate::two_pass::{self, Pass, Wiped};

/// The scheme with a secret key.
pub struct Signer<'a, H: SlhDsaHash + ?Sized> {
    scheme: &'a SlhDsa<'a, H>,
    key: SecretKey<'a>,
    /// `SK.seed`, in the form that the hash wants.
    prf_key: H::PrfKey,
}

impl<H: SlhDsaHash + ?Sized> SlhDsa<'_, H> {
    /// The signer of `key`.
    pub fn signer<'s>(&'s self, key: SecretKey<'s>) -> Result<Signer<'s, H>, Error> {
        Error::check_len(key.sk_seed.len() == self.layout.node_len())?;
        Ok(Signer { scheme: self, key, prf_key: self.hash.prf_key(key.sk_seed) })
    }
}

impl<H: SlhDsaHash + ?Sized> Secrets for Signer<'_, H> {
    type Hash = H;

    fn public(&self) -> Public<'_, H> {
        self.scheme.public()
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.scheme.hash.prf(&self.prf_key, at, table);
    }
}

impl<'k, H: SlhDsaHash + ?Sized> Signer<'k, H> {
    /// Builds the top tree, writes its [`TreeCache`] with `levels` levels beneath the root, and
    /// returns that root, `PK.root`.
    pub fn build(&self, levels: u32, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        let min_scratch = self.scheme.layout.hypertree.min_scratch();
        kept::keep_top(self, levels, min_scratch, workers, |keep, workers| {
            self.slh_keygen_internal(keep, workers)
        })
    }

    /// Algorithm 18, `slh_keygen_internal`: `PK.root` is the root of the one tree in layer `d - 1`. The
    /// keys' other parts are the three seeds; see [`SecretKey`].
    fn slh_keygen_internal(&self, keep: Collect, workers: &mut dyn Workers<Self>) -> Node {
        threads::xmss_node(self, self.scheme.layout.hypertree.top_root(), keep, workers)
    }

    /// Starts a signature. The first `n` bytes of `addrnd` go into its randomizer. Without any, it is
    /// deterministic.
    pub fn signing<'s>(
        &'s self,
        cache: TreeCache<'s>,
        context: Context<'s>,
        addrnd: Option<&'s Node>,
    ) -> Signing<'s, 'k, H> {
        let n = self.scheme.layout.node_len();
        let opt_rand = match (addrnd, self.scheme.hash.revision()) {
            (Some(addrnd), _) => &addrnd[..n],
            (None, Revision::Fips205) => self.key.pk_seed(),
            (None, Revision::Round2) => &[0; 32][..n],
        };
        Signing { signer: self, cache, context, opt_rand }
    }
}

/// A signature that waits for its message.
pub struct Signing<'a, 'k, H: SlhDsaHash + ?Sized> {
    signer: &'a Signer<'k, H>,
    cache: TreeCache<'a>,
    context: Context<'a>,
    opt_rand: &'a [u8],
}

impl<'a, 'k, H: SlhDsaHash + ?Sized> Signing<'a, 'k, H> {
    /// Signs a `message` in memory: [`prepare`](Self::prepare), and then [`Prepared::sign`].
    pub fn sign(
        self,
        message: &[u8],
        workers: &mut dyn Workers<Signer<'k, H>>,
    ) -> Result<(), Error> {
        self.prepare(message).sign(workers)
    }

    /// The start of algorithm 19: the randomizer `R` of a `message` in memory, and its digest.
    pub fn prepare(self, message: &[u8]) -> Prepared<'a, 'k, H> {
        let mut prf_msg = self.prf_msg();
        prf_msg.update(message);
        let r = self.randomizer(prf_msg);
        let digest = self.h_msg(&r.0).finish_with(message);
        Prepared { signer: self.signer, cache: self.cache, r, digest }
    }

    /// The same for a `message` that is not in memory, and so is asked for twice. It fails with
    /// [`Error::MessageChanged`] unless both passes carry the same bytes.
    pub fn prepare_in_passes<E: From<Error>>(
        self,
        message: impl FnMut(Pass<H::PrfMsg, H::HMsg>) -> Result<(), E>,
    ) -> Result<Prepared<'a, 'k, H>, E> {
        let randomizer = |prf_msg| self.randomizer(prf_msg);
        let (r, digest) =
            two_pass::read_twice(|| self.prf_msg(), randomizer, |r| self.h_msg(r), message)?;
        Ok(Prepared { signer: self.signer, cache: self.cache, r, digest })
    }

    /// Starts `PRF_msg(SK.prf, opt_rand, M)`. `M` is the context's prefix and then the message.
    fn prf_msg(&self) -> H::PrfMsg {
        let mut prf_msg = self.signer.scheme.hash.prf_msg(self.signer.key.sk_prf, self.opt_rand);
        self.context.feed(|part| prf_msg.update(part));
        prf_msg
    }

    /// Ends it, which gives `R`.
    fn randomizer(&self, prf_msg: H::PrfMsg) -> Wiped<Node> {
        let SlhDsa { hash, layout, .. } = self.signer.scheme;
        let mut r = Wiped(Node::default());
        prf_msg.finish(&mut r.0[..layout.node_len()]);
        declassify(*hash, &mut r.0);
        r
    }

    fn h_msg(&self, r: &Node) -> Digesting<H::HMsg, Digest> {
        self.signer.scheme.h_msg(r, self.cache.root(), self.context)
    }
}

/// A signature whose message has been read.
pub struct Prepared<'a, 'k, H: SlhDsaHash + ?Sized> {
    signer: &'a Signer<'k, H>,
    cache: TreeCache<'a>,
    r: Wiped<Node>,
    digest: Digest,
}

impl<'k, H: SlhDsaHash + ?Sized> Prepared<'_, 'k, H> {
    /// Algorithm 19, `slh_sign_internal`, given `R` and the digest. It writes `R`, the FORS signature
    /// and the hypertree's signature to the sink.
    ///
    /// Beyond the standard, it then fails with [`Error::DamagedKey`] unless the root that it arrives
    /// at is `PK.root`.
    pub fn slh_sign_internal(&self, workspace: &mut Workspace) -> Result<(), Error> {
        let key = self.signer;
        let SlhDsa { layout, fors, .. } = key.scheme;
        let d = layout.hypertree.layers;
        self.check_lengths(workspace)?;

        workspace.sink.put(0, &self.r.0[..layout.node_len()]);
        let (md, at) = key.scheme.split(&self.digest.bytes);
        let pk_fors = fors_sign(key, fors, md, at, layout.header_len(), workspace);
        let root = ht_sign(key, pk_fors, at, d, layout.hypertree_offset(), workspace);
        check_same(key, [root, *self.cache.root()], Error::DamagedKey)
    }

    /// Writes the signature. With one thread and a cache that holds only the root, this is
    /// [`slh_sign_internal`](Self::slh_sign_internal).
    ///
    /// Otherwise it takes the same steps and writes the same bytes, but builds the trees on the threads
    /// of `workers`, and skips those that the cache has. The keys of the `sphincs` crate sign this way,
    /// since they keep their top tree. It then also fails, with [`Error::Fault`], if the cache is damaged.
    pub fn sign(&self, workers: &mut dyn Workers<Signer<'k, H>>) -> Result<(), Error> {
        if workers.threads() == 1 && self.cache.is_only_root() {
            return self.slh_sign_internal(&mut workers.workspace());
        }
        let key = self.signer;
        let SlhDsa { layout, fors, .. } = key.scheme;
        self.check_lengths(&workers.workspace())?;

        workers.workspace().sink.put(0, &self.r.0[..layout.node_len()]);
        let (md, at) = key.scheme.split(&self.digest.bytes);
        let pk_fors = threads::fors_sign(key, fors, md, at, layout.header_len(), workers);
        kept::ht_sign(key, pk_fors, at, layout.hypertree_offset(), self.cache, workers)
    }

    fn check_lengths(&self, workspace: &Workspace) -> Result<(), Error> {
        let SlhDsa { layout, fors, .. } = self.signer.scheme;
        Error::check_len(self.cache.levels() <= layout.hypertree.top_height)?;
        let min_scratch = fors.min_scratch().max(layout.hypertree.min_scratch());
        workspace.check(min_scratch, layout.signature_len())
    }
}
