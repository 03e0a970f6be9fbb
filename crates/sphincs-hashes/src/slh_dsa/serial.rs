use sphincs_core::slh_dsa::SlhDsaHash;
use sphincs_core::{Address, Addresses, Error, MessageHash, Node, Pieces, ShortHash};

use super::input::{COMPRESSED_LEN, Compressed, Full};
use super::seed::Seed;
use crate::engine::Encode;
use crate::serial::{Hash, Hashing, hash_column, one_at_a_time};

/// One of the two hash functions, under `PK.seed`.
struct Seeded<'a, H: Hash, const N: usize> {
    hash: &'a H,
    prefix: H::Prefix,
}

impl<'a, H: Hash, const N: usize> Seeded<'a, H, N> {
    #[inline(never)]
    fn new(hash: &'a H, pk_seed: &[u8; N]) -> Self {
        let mut block = [Node::default(); 2];
        block[0][..N].copy_from_slice(pk_seed);
        Self { hash, prefix: hash.prefix(&block) }
    }

    /// Starts the call at `at`.
    #[cfg_attr(not(for_size), inline(always))]
    fn start(&self, message: &mut Hashing<H>, pk_seed: &[u8; N], at: &Address) {
        message.resume(&self.prefix);
        if const { H::LEN.is_none() } {
            message.update(pk_seed);
            message.update(Full.encode(*at).as_flattened());
        } else {
            let [front, back] = &Compressed.encode(*at);
            message.update(front);
            message.update(&back[32 - COMPRESSED_LEN..]);
        }
    }

    /// Replaces the first of `nodes` by the hash of them all.
    #[cfg_attr(not(for_size), inline(always))]
    fn hash(&self, pk_seed: &[u8; N], at: &Address, nodes: &mut [Node]) {
        let message = &mut Hashing::blank(self.hash);
        self.start(message, pk_seed, at);
        message.end_with::<N>(nodes);
    }
}

/// FIPS 205's functions on nodes of `N` bytes, [one call at a time](crate::serial).
///
/// `S` is the hash of `F` and `PRF`, and `L` that of the others. Both are SHAKE256 in the SHAKE sets.
/// In the SHA2 sets both are SHA-256, but above 16 bytes `L` is SHA-512.
pub struct Serial<'a, S: Hash, L: Hash, const N: usize> {
    pk_seed: &'a [u8; N],
    short: Seeded<'a, S, N>,
    long: Seeded<'a, L, N>,
}

impl<'a, S: Hash, L: Hash, const N: usize> Serial<'a, S, L, N> {
    /// The functions under `pk_seed`.
    #[inline(always)]
    pub fn new(short: &'a S, long: &'a L, pk_seed: &'a [u8; N]) -> Self {
        const { assert!(matches!(N, 16 | 24 | 32)) };
        Self { pk_seed, short: Seeded::new(short, pk_seed), long: Seeded::new(long, pk_seed) }
    }

    // Built for speed, a chain encodes its address once.
    #[inline(always)]
    fn hash_node(&self, at: &Address, node: &mut Node) {
        self.short.hash(self.pk_seed, at, core::slice::from_mut(node));
    }

    #[cfg_attr(for_size, inline(always))]
    #[cfg_attr(not(for_size), inline(never))]
    fn hash_pair(&self, at: &Address, pair: &mut [Node; 2]) {
        self.long.hash(self.pk_seed, at, pair);
    }
}

impl<S: Hash, L: Hash, const N: usize> ShortHash for Serial<'_, S, L, N> {
    one_at_a_time!();
}

impl<'a, S: Hash, L: Hash, const N: usize> SlhDsaHash for Serial<'a, S, L, N> {
    type PrfKey = Seed;
    type PrfMsg = L::Mac;
    type HMsg = SerialHMsg<'a, L, N>;

    #[inline(always)]
    fn node_len(&self) -> usize {
        N
    }

    fn prf_key(&self, sk_seed: &[u8]) -> Seed {
        Seed::new(sk_seed, N)
    }

    fn prf(&self, key: &Seed, at: &Addresses, table: &mut [Node]) {
        // `Seed::prf`, with copies that are short enough for a device to make without `memcpy`.
        for node in &mut *table {
            node[..N].copy_from_slice(&key.node[..N]);
            node[N..].fill(0);
        }
        self.f_chains(at, 0..1, table);
    }

    fn t_len(&self, at: &Addresses, table: &mut [Node]) {
        let bits = at.column_bits();
        for column in 0..1 << bits {
            let message = &mut Hashing::blank(self.long.hash);
            self.long.start(message, self.pk_seed, &at.get(column));
            table[column..].iter().step_by(1 << bits).for_each(|node| message.update(&node[..N]));
            message.end(&mut table[column][..N]);
        }
    }

    #[inline(always)]
    fn t_len_in_turn(
        &self,
        at: Address,
        rows: usize,
        make: impl FnMut(usize, &mut Node),
        result: &mut Node,
    ) -> bool {
        let start = |message: &mut Hashing<L>| self.long.start(message, self.pk_seed, &at);
        hash_column::<L, N>(self.long.hash, start, rows, make, result)
    }

    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> L::Mac {
        let mut mac = self.long.hash.mac(sk_prf);
        mac.update(opt_rand);
        mac
    }

    #[inline(always)]
    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> Self::HMsg {
        let mut h_msg = SerialHMsg::blank(self.long.hash, self.pk_seed);
        h_msg.start(randomizer, pk_root);
        h_msg
    }

    #[inline(always)]
    fn h_msg_in_place(
        &self,
        randomizer: &[u8],
        pk_root: &[u8],
        message: Pieces,
        digest: &mut [u8],
    ) -> Result<(), Error> {
        let h_msg = &mut SerialHMsg::blank(self.long.hash, self.pk_seed);
        h_msg.start(randomizer, pk_root);
        message(&mut |piece| h_msg.update(piece))?;
        h_msg.end(digest);
        Ok(())
    }
}

/// The state of [`Serial`]'s `H_msg`, which for SHA-2 ends with MGF1.
pub struct SerialHMsg<'a, H: Hash, const N: usize> {
    message: Hashing<'a, H>,
    /// The randomizer and `PK.seed`.
    prefix: [[u8; N]; 2],
}

impl<'a, H: Hash, const N: usize> SerialHMsg<'a, H, N> {
    #[inline(always)]
    fn blank(hash: &'a H, pk_seed: &[u8; N]) -> Self {
        Self { message: Hashing::blank(hash), prefix: [[0; N], *pk_seed] }
    }

    #[inline(always)]
    fn start(&mut self, randomizer: &[u8], pk_root: &[u8]) {
        self.prefix[0].iter_mut().zip(randomizer).for_each(|(to, byte)| *to = *byte);
        self.message.start();
        self.message.update(self.prefix.as_flattened());
        self.message.update(pk_root);
    }

    #[inline(always)]
    fn end(&mut self, digest: &mut [u8]) {
        let message = &mut self.message;
        let Some(len) = H::LEN else { return message.end(digest) };
        let inner = &mut [0; 64][..len];
        message.end(inner);
        for (counter, chunk) in (0u32..).zip(digest.chunks_mut(len)) {
            message.start();
            message.update(self.prefix.as_flattened());
            message.update(inner);
            message.update(&counter.to_be_bytes());
            message.end(chunk);
        }
    }
}

impl<H: Hash, const N: usize> MessageHash for SerialHMsg<'_, H, N> {
    #[inline(always)]
    fn update(&mut self, piece: &[u8]) {
        self.message.update(piece);
    }

    #[inline(always)]
    fn finish(mut self, digest: &mut [u8]) {
        self.end(digest);
    }
}
