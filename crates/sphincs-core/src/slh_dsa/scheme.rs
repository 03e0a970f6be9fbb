use super::hash::{Revision, SlhDsaHash, TLen};
use super::keys::{Context, PublicKey};
use super::params::{MAX_DIGEST_LEN, Params};
use crate::error::Error;
use crate::flow::{Digesting, Pieces, Slice, Source, hash_pieces};
use crate::hash::{Address, Kind, Node, node_from, used};
use crate::parts::BitOrder;
use crate::parts::claim::{self, Claim};
use crate::parts::fors::Fors;
use crate::parts::hypertree::Hypertree;
use crate::parts::layout::Layout;
use crate::parts::merkle;
use crate::parts::tree_cache::TreeCache;

/// A message's digest under one key and one signature's randomizer.
#[derive(Clone)]
pub struct Digest {
    pub(super) bytes: [u8; MAX_DIGEST_LEN],
    len: usize,
}

/// The scheme under one `PK.seed`.
pub struct SlhDsa<'a, H: ?Sized> {
    pub(super) hash: &'a H,
    pub(super) layout: Layout,
    pub(super) fors: Fors,
}

impl<'a, H: SlhDsaHash + ?Sized> SlhDsa<'a, H> {
    /// The scheme with `params`, over a `hash` that was made from the key's `PK.seed`.
    #[inline(always)]
    pub fn new(params: &Params, hash: &'a H) -> Result<Self, Error> {
        params.check()?;
        Error::check_rule(
            u64::from(params.k) << params.a <= 1 << 32,
            "k 2^a must be at most 2^32",
        )?;
        Error::check_rule(params.node_len() == hash.node_len(), "n must be that of the hash")?;
        let order = match hash.revision() {
            Revision::Fips205 => BitOrder::HighFirst,
            Revision::Round2 => BitOrder::LowFirst,
        };
        let node_len = params.node_len();
        let fors = Fors { trees: params.k as usize, height: params.a, node_len, order };
        Ok(Self { hash, layout: params.layout(), fors })
    }

    /// Bytes in a signature.
    pub fn signature_len(&self) -> usize {
        self.layout.signature_len()
    }

    #[inline(always)]
    pub(super) fn hypertree(&self) -> Hypertree<'_, H, TLen> {
        Hypertree::new(&self.layout.hypertree, self.hash)
    }

    /// Bits of a digest that go to FORS, to the number of a tree, and to that of its leaf.
    #[inline(always)]
    fn digest_bits(&self) -> [u32; 3] {
        let shape = &self.layout.hypertree;
        let fors_bits = self.fors.trees as u32 * self.fors.height;
        [fors_bits, u32::from(shape.layers - 1) * shape.height, shape.height]
    }

    /// Bytes in a digest (`m`).
    #[inline(always)]
    fn digest_len(&self) -> usize {
        let [fors_bits, tree_bits, leaf_bits] = self.digest_bits();
        (fors_bits.div_ceil(8) + tree_bits.div_ceil(8) + leaf_bits.div_ceil(8)) as usize
    }

    pub(super) fn h_msg(
        &self,
        randomizer: &Node,
        root: &Node,
        context: Context,
    ) -> Digesting<H::HMsg, Digest> {
        let n = self.layout.node_len();
        let hash = self.hash.h_msg(&randomizer[..n], &root[..n]);
        let digest = Digest { bytes: [0; _], len: self.digest_len() };
        let mut digesting = Digesting::new(hash, digest, |digest| &mut digest.bytes[..digest.len]);
        context.feed(|part| digesting.update(part));
        digesting
    }

    /// The FORS key that signs `digest`.
    #[inline(always)]
    pub(super) fn fors_key(&self, digest: &[u8]) -> Address {
        let [fors_bits, tree_bits, leaf_bits] = self.digest_bits();
        let tree_start = fors_bits.div_ceil(8) as usize;
        let leaf_start = tree_start + tree_bits.div_ceil(8) as usize;
        let number = |start: usize, bits: u32| {
            let bytes = digest.get(start..start + bits.div_ceil(8) as usize).unwrap_or_default();
            let whole = bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
            whole & !u64::MAX.unbounded_shl(bits)
        };
        let key = number(leaf_start, leaf_bits) as u32;
        Address { tree: number(tree_start, tree_bits), key, ..Address::default() }
    }

    /// Completes a [`TreeCache`](crate::TreeCache) of the top tree, of which only the lowest level
    /// is filled in, and returns the root that this leads to.
    pub fn complete(&self, cache: &mut [Node]) -> Result<Node, Error> {
        // `H` works in place, so each level is copied out, enough for the widest vector at a time.
        const PIECE: usize = 32;
        let shape = &self.layout.hypertree;
        let levels = TreeCache::new(cache)?.levels();
        Error::check_len(levels <= shape.top_height)?;
        let tree = shape.key(shape.layers - 1, 0).to(Kind::Tree, 0, 0);
        let mut start = 0;
        for below_root in (1..=levels).rev() {
            let parents = start + (1 << below_root);
            for (i, from) in (start..parents).step_by(PIECE).enumerate() {
                let nodes = &mut [Node::default(); PIECE][..PIECE.min(parents - start)];
                nodes.copy_from_slice(&cache[from..][..nodes.len()]);
                merkle::join(
                    self.hash,
                    tree,
                    shape.top_height - below_root,
                    (i * PIECE) as u32,
                    nodes,
                );
                let half = nodes.len() / 2;
                cache[parents + i * half..][..half].copy_from_slice(&nodes[..half]);
            }
            start = parents;
        }
        Ok(node_from(&cache[start][..self.layout.node_len()]))
    }

    /// Checks a `signature` of a `message`, both in memory (FIPS 205, algorithm 20).
    pub fn verify(
        &self,
        key: &PublicKey,
        context: Context,
        message: &[u8],
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let source = &mut Slice::new(signature);
        let digest = self.digesting(key, context, source).finish_with(message);
        self.verify_digest(key, &digest, source, scratch)
    }

    /// Reads a signature's randomizer, and starts on its message.
    pub fn digesting(
        &self,
        key: &PublicKey,
        context: Context,
        signature: &mut impl Source,
    ) -> Digesting<H::HMsg, Digest> {
        let mut randomizer = Node::default();
        signature.read(&mut randomizer[..self.layout.node_len()]);
        self.h_msg(&randomizer, &key.root(), context)
    }

    /// Reads the rest of the signature that [`digesting`](Self::digesting) began, and checks it.
    pub fn verify_digest(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        self.verify_rest(key, &digest.bytes, signature, scratch)
    }

    /// Checks a signature as it is read, in the least stack. `ROOM` is the bytes that are set aside
    /// for the message's digest: 49 suit every set of FIPS 205.
    ///
    /// Over a hash of one lane that has [`t_len_in_turn`](SlhDsaHash::t_len_in_turn), `scratch` may be
    /// empty.
    #[inline(always)]
    pub fn verify_arriving<const ROOM: usize>(
        &self,
        key: &PublicKey,
        context: Context,
        message: Pieces,
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let digest = &mut [0; ROOM];
        let digest = digest.get_mut(..self.digest_len()).ok_or(Error::WrongLength)?;
        let Self { hash, .. } = *self;
        let PublicKey { pk_root, .. } = *key;
        let source = &mut *signature;
        let begin = move || {
            let randomizer = &mut [Node::default()];
            source.read_nodes(hash.node_len(), randomizer);
            hash.h_msg(used(&randomizer[0], hash.node_len()), pk_root)
        };
        let message = |update: &mut dyn FnMut(&[u8])| {
            context.feed(&mut *update);
            message(update)
        };
        hash_pieces(begin, message, digest)?;
        self.verify_rest(key, digest, signature, scratch)
    }

    #[inline(always)]
    fn verify_rest(
        &self,
        key: &PublicKey,
        digest: &[u8],
        signature: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let mut node = Node::default();
        let at = self.read_fors(key, digest, signature, scratch, &mut node)?;
        self.hypertree().verify(at, node, key.pk_root, signature, scratch).map(drop)
    }

    /// Reads a FORS signature, puts the public key that it implies in `node`, and returns its address.
    #[inline(always)]
    fn read_fors(
        &self,
        key: &PublicKey,
        digest: &[u8],
        signature: &mut impl Source,
        scratch: &mut [Node],
        node: &mut Node,
    ) -> Result<Address, Error> {
        Error::check_len(key.pk_root.len() == self.layout.node_len())?;
        let at = self.fors_key(digest);
        self.fors
            .pk_from_sig::<H, TLen>(self.hash, at, digest, signature, scratch, node)
            .ok_or(Error::WrongLength)?;
        Ok(at)
    }

    /// The scratch nodes that verifying `count` signatures at once can make use of.
    pub fn verify_scratch_len(&self, count: usize) -> usize {
        let chains = self.layout.hypertree.winternitz.chains();
        self.fors.fast_scratch().max((count.min(Claim::SIDE_BY_SIDE) + 2) * chains)
    }

    /// Like [`verify_digest`](Self::verify_digest), but leaves the hypertree to
    /// [`verify_claims`](Self::verify_claims).
    pub fn claim(
        &self,
        key: &PublicKey,
        digest: &Digest,
        mut rest: Slice<'a>,
        scratch: &mut [Node],
    ) -> Result<Claim<'a>, Error> {
        let mut node = Node::default();
        let bottom = self.read_fors(key, &digest.bytes, &mut rest, scratch, &mut node)?;
        Ok(Claim { seed: self.hash.seed(), bottom, node, root: key.root(), rest })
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
}
