//! `F`, `H`, `T_len` and round 2's `PRF`, on any lanes.

use sphincs_core::Node;

use crate::cpu::proof::Proof;
use crate::engine::{Encoder, Group, Sha2Call};
use crate::kernels::sha2::Sha2;
use crate::kernels::sha2::state::{INITIAL_256, absorb, absorb_shared, digest, start};
use crate::lanes::Piece;
use crate::lanes::piece::big_endian;
use crate::slh_dsa::input::{self, COMPRESSED_LEN, Compressed};
use crate::slh_dsa::seed::{Seed, VECTORS, Variant};

/// Bytes of the address that spill into the piece with the first node.
const SPILL: usize = COMPRESSED_LEN - 16;

/// The public seed, and the states after its block.
#[derive(Clone)]
pub(super) struct Seeded {
    pub variant: Variant,
    pub seed: Seed,
    pub uses_512: bool,
    /// SHA-256's, and then the two halves of SHA-512's if it is used.
    pub states: [Node; 3],
}

/// The end of the padding after the seed's block, the address and `len` bytes.
#[cfg_attr(optimized, inline(always))]
fn length<B: Sha2>(proof: B::Proof, len: usize) -> B {
    B::splat(proof, big_endian(0, 8 * (16 * B::PIECES + COMPRESSED_LEN + len) as u64))
}

/// The block after the seed's, for an input of `len` bytes that ends within it.
#[cfg_attr(optimized, inline(always))]
fn only_block<B: Sha2>(address: [B; 2], pieces: [B; 4], len: usize) -> [B; 8] {
    let mut block = [address[0]; 8];
    let mut unshifted = [address[1]; 8];
    unroll!(i in [1 2 3 4 5 6 7] below (B::PIECES) {
        unshifted[i] = input::padded(pieces[(i - 1) % 4], i - 1, len, 0x80);
        block[i] = unshifted[i - 1].straddle(unshifted[i], SPILL);
    });
    block[B::PIECES - 1] = block[B::PIECES - 1] ^ length(block[0].proof(), len);
    block
}

/// [`only_block`] of two nodes. SHA-256 has room for those of 16 bytes, and SHA-512 is used for
/// the others.
#[cfg_attr(optimized, inline(always))]
fn pair_block<B: Sha2>(n: usize, address: [B; 2], [a, b, c, d]: [B; 4]) -> [B; 8] {
    if const { B::PIECES == 4 } {
        only_block(address, [a, c, a, c], 32)
    } else if n == 24 {
        only_block(address, [a, b.straddle(b, 8).straddle(c, 8), c.straddle(d, 8), d], 48)
    } else {
        only_block(address, [a, b, c, d], 64)
    }
}

/// SHA-256 of the unpadded seed, the address and `suffix`: round 2's secrets and masks.
#[cfg_attr(optimized, inline(always))]
fn unpadded<B: Sha2>(seed: &Seed, address: [B; 2], suffix: &[u8]) -> [B; 2] {
    let proof = address[0].proof();
    proof.enter(inlined!(|| {
        let len = seed.n + COMPRESSED_LEN + suffix.len();
        let blocks = (len + 9).div_ceil(64);
        let mut pieces = [Piece::default(); 8];
        let bytes = pieces.as_flattened_mut();
        bytes[..32].copy_from_slice(&seed.node);
        bytes[len - suffix.len()..len].copy_from_slice(suffix);
        bytes[len] = 0x80;
        bytes[64 * blocks - 2..][..2].copy_from_slice(&(8 * len as u16).to_be_bytes());
        let zero = B::zero(proof);
        let mut message = [zero; 8];
        unroll!(i in [0 1 2 3 4 5 6 7] { message[i] = B::splat(proof, pieces[i]); });

        let mut address = [address[0], address[1].straddle(zero, SPILL)];
        if seed.n == 24 {
            address = [zero.straddle(address[0], 8), address[0].straddle(address[1], 8)];
        }
        unroll!(i in [0 1] { message[seed.n / 16 + i] = message[seed.n / 16 + i] ^ address[i]; });
        let mut state = start(proof, &INITIAL_256);
        for block in message.chunks(4).take(blocks) {
            absorb_shared(&mut state, block);
        }
        digest(&state)
    }))
}

/// `F`, on nodes of `N` bytes.
pub(super) struct Chain<const N: usize>;

impl<const N: usize> Sha2Call for Chain<N> {
    type Data = Seeded;
    const VECTORS: bool = VECTORS;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Seeded, group: Group<B>) {
        input::chains::<B, N>(
            group,
            &seeded.states,
            Compressed,
            inlined!(|[abcd, efgh], address, [a, b]| {
                let mut state = [abcd, efgh, abcd, efgh];
                absorb(&mut state, &only_block(address, [a, b, a, b], N));
                digest(&state)
            }),
        );
    }
}

#[cfg(feature = "sphincs-plus")]
pub(super) struct RobustChain;

#[cfg(feature = "sphincs-plus")]
impl Sha2Call for RobustChain {
    type Data = Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Seeded, group: Group<B>) {
        input::chains::<B, 32>(
            group,
            &seeded.states,
            Compressed,
            inlined!(|[abcd, efgh], address, node| {
                let [a, b] = B::xor_nodes(node, unpadded(&seeded.seed, address, &[0; 4]));
                let mut state = [abcd, efgh, abcd, efgh];
                absorb_shared(&mut state, &only_block(address, [a, b, a, b], seeded.seed.n));
                digest(&state)
            }),
        );
    }
}

/// `H` and `T_len`.
pub(super) struct Compress;

impl Sha2Call for Compress {
    type Data = Seeded;
    const VECTORS: bool = VECTORS;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Seeded, mut group: Group<B>) {
        let addresses = Encoder::new(Compressed, &group);
        let proof = group.proof();
        let n = seeded.seed.n;
        let len = n * group.arity();
        // The length field is an eighth of a block.
        let blocks = (COMPRESSED_LEN + len + 1 + 2 * B::PIECES).div_ceil(16 * B::PIECES);
        let robust = B::PIECES == 4 && seeded.variant.is_robust();
        while group.advance() {
            let address = addresses.of(&group);
            let [a, b] = group.seed(&seeded.states, B::PIECES / 8);
            let [c, d] =
                if const { B::PIECES == 8 } { group.seed(&seeded.states, 2) } else { [a, b] };
            let mut state = [a, b, c, d];
            if group.arity() == 2 && blocks == 1 && !robust {
                absorb_shared(&mut state, &pair_block(n, address, group.pair()));
                group.put(digest(&state));
                continue;
            }
            let mut block = [address[0]; 8];
            let mut previous = address[1];
            let mut mask = address;
            for number in 0..blocks * B::PIECES - 1 {
                let has_input = 16 * number < len;
                let mut piece = if has_input { group.piece(n, number) } else { group.zero() };
                if const { cfg!(feature = "sphincs-plus") && B::PIECES == 4 } && robust && has_input
                {
                    if number % 2 == 0 {
                        mask = unpadded(&seeded.seed, address, &(number as u32 / 2).to_be_bytes());
                    }
                    piece = piece ^ mask[number % 2];
                }
                let piece = input::padded(piece, number, len, 0x80);
                let slot = (number + 1) % B::PIECES;
                block[slot] = previous.straddle(piece, SPILL);
                previous = piece;
                if number + 2 == blocks * B::PIECES {
                    block[slot] = block[slot] ^ length(proof, len);
                }
                if slot + 1 == B::PIECES {
                    absorb_shared(&mut state, &block);
                }
            }
            group.put(digest(&state));
        }
    }
}

/// Round 2's `PRF`.
#[cfg(feature = "sphincs-plus")]
pub(super) struct Prf;

#[cfg(feature = "sphincs-plus")]
impl Sha2Call for Prf {
    type Data = Seed;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seed: &Seed, mut group: Group<B>) {
        let addresses = Encoder::new(Compressed, &group);
        while group.advance() {
            group.put(unpadded(seed, addresses.of(&group), &[]));
        }
    }
}
