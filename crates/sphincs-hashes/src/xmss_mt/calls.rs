//! The calls over SHAKE256, and over SHA-256 with 24-byte nodes, where no two share a block.

use core::slice;

use sphincs_core::Address;

use super::input::{Domain, PrfKey, Seed, fields};
use crate::cpu::proof::Proof;
use crate::engine::{
    ChainEncoder, Chains, Encode, EncodeChain, Encoder, Group, Sha2Call, WordsCall,
};
use crate::kernels::hasher::{Hasher, Sha256, Shake256};
use crate::kernels::sha2::Sha2;
use crate::lanes::piece::byte_at;
use crate::lanes::{Piece, Sliced, Straddle, Words};

/// Word by word: for wasm32, LLVM 21 miscompiles the byte swap of these four as one `u128`.
#[cfg_attr(optimized, inline(always))]
fn big_endian([a, b, c, d]: [u32; 4]) -> Piece {
    [a.to_be_bytes(), b.to_be_bytes(), c.to_be_bytes(), d.to_be_bytes()]
        .as_flattened()
        .as_chunks()
        .0[0]
}

/// An address as bytes.
#[derive(Clone, Copy)]
struct Adrs;

impl Encode for Adrs {
    #[cfg_attr(optimized, inline(always))]
    fn encode(self, at: Address) -> [Piece; 2] {
        let [front, back] = fields(at);
        [big_endian(front), big_endian(back)]
    }
}

impl EncodeChain for Adrs {
    const INDEX: usize = 7;
    const STEP: usize = 11;
}

/// The hash of `domain` and `len` bytes of three `values`. The first has `n` bytes, and so has the
/// second if a third follows. All calls share one copy.
#[cfg_attr(optimized, inline(always))]
fn keyed<B: Straddle, H: Hasher<B>>(
    n: usize,
    domain: Domain,
    values: &[[B; 2]; 3],
    len: usize,
) -> [B; 2] {
    let proof = values[0][0].proof();
    proof.enter(inlined!(|| {
        let [[a, b], [c, d], [e, f]] = *values;
        let zero = B::zero(proof);
        let domain = B::splat(proof, byte_at(15, domain as u8));
        if n == 32 {
            return H::digest(&[zero, domain, a, b, c, d, e, f, zero], 32 + len);
        }
        // With 24 bytes in a node, a domain has four.
        let rest = if len == 24 + 32 { d.straddle(zero, 8) } else { e };
        let joined = [domain, a, b.straddle(b, 8).straddle(c, 8), c.straddle(d, 8), rest, f, zero];
        let mut input = [zero; 6];
        unroll!(i in [0 1 2 3 4 5] { input[i] = joined[i].straddle(joined[i + 1], 4); });
        H::digest(&input, 4 + len)
    }))
}

/// The key (0) or a mask (1, 2) of the call at an address.
#[cfg_attr(optimized, inline(always))]
fn derived<B: Straddle, H: Hasher<B>>(
    n: usize,
    seed: [B; 2],
    [front, back]: [B; 2],
    which: u8,
) -> [B; 2] {
    let address = [front, back ^ B::splat(back.proof(), byte_at(15, which))];
    keyed::<B, H>(n, Domain::Prf, &[seed, address, address], n + 32)
}

#[cfg_attr(optimized, inline(always))]
fn f<B: Straddle, H: Hasher<B>>(own: &Seed, group: Group<B>) {
    let n = own.n;
    let mut chains = Chains::new(group);
    let addresses = ChainEncoder::new(Adrs, &chains);
    while chains.advance() {
        let seed = chains.seed(slice::from_ref(&own.node));
        let first = addresses.of(&chains);
        let mut node = chains.node();
        for step in chains.steps() {
            let address = addresses.later(first, step);
            let key = derived::<B, H>(n, seed, address, 0);
            let masked = B::xor_nodes(node, derived::<B, H>(n, seed, address, 1));
            node = keyed::<B, H>(n, Domain::F, &[key, masked, masked], 2 * n);
        }
        chains.put(node);
    }
}

#[cfg_attr(optimized, inline(always))]
fn h<B: Straddle, H: Hasher<B>>(own: &Seed, mut group: Group<B>) {
    let addresses = Encoder::new(Adrs, &group);
    while group.advance() {
        let address = addresses.of(&group);
        let seed = group.seed(slice::from_ref(&own.node), 0);
        let [a, b, c, d] = group.pair();
        let mut values = [[group.zero(); 2], [a, b], [c, d]];
        for (which, value) in (0..).zip(&mut values) {
            *value = B::xor_nodes(*value, derived::<B, H>(own.n, seed, address, which));
        }
        group.put(keyed::<B, H>(own.n, Domain::H, &values, 3 * own.n));
    }
}

#[cfg_attr(optimized, inline(always))]
fn prf<B: Straddle, H: Hasher<B>>(key: &PrfKey, mut group: Group<B>) {
    let addresses = Encoder::new(Adrs, &group);
    let secret = B::splat_node(group.proof(), &key.secret);
    let public = B::splat_node(group.proof(), &key.pub_seed);
    while group.advance() {
        let values = &[secret, public, addresses.of(&group)];
        group.put(keyed::<B, H>(key.n, Domain::Keygen, values, 2 * key.n + 32));
    }
}

/// A call over both hashes for each row.
macro_rules! calls {
    ($($call:ident: $function:ident, $data:ty;)*) => { $(
        pub(super) struct $call;

        impl Sha2Call for $call {
            type Data = $data;

            #[cfg_attr(optimized, inline(always))]
            fn call<B: Sha2>(data: &$data, group: Group<B>) {
                $function::<B, Sha256<B>>(data, group);
            }
        }

        impl WordsCall<2> for $call {
            type Data = $data;

            #[cfg_attr(optimized, inline(always))]
            fn call<W: Words>(data: &$data, group: Group<Sliced<W, 2>>) {
                $function::<_, Shake256<W>>(data, group);
            }
        }
    )* };
}

calls! {
    F: f, Seed;
    H: h, Seed;
    Prf: prf, PrfKey;
}
