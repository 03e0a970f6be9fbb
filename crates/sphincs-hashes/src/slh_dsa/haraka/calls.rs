//! `F`, `H`, `T_len`, `PRF` and the sponge, on any lanes. The sponge's rate is the first half of the
//! state.

use crate::engine::{AesCall, Encoder, Group};
use crate::kernels::haraka;
use crate::lanes::piece::byte_at;
use crate::lanes::{Aes, Piece};
use crate::slh_dsa::input::{self, Full};

const ROUNDS: usize = 5;

/// The bytes that start and end the sponge's padding.
pub(super) const PAD_START: u8 = 0x1f;
pub(super) const PAD_END: u8 = 0x80;

pub(super) type Constants = [Piece; 8 * ROUNDS];

/// The round constants of the public seed.
#[derive(Clone)]
pub(super) struct Seeded {
    pub robust: bool,
    pub n: usize,
    pub constants: Constants,
}

#[cfg_attr(optimized, inline(always))]
fn absorb<B: Aes>(constants: &Constants, [a, b, c, d]: [B; 4], block: [B; 2]) -> [B; 4] {
    haraka::permute::<B, 4, ROUNDS>([a ^ block[0], b ^ block[1], c, d], constants)
}

/// `F`.
pub(super) struct Chain;

impl AesCall for Chain {
    type Data = Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(seeded: &Seeded, group: Group<B>) {
        input::chains::<B, 32>(
            group,
            &[[0; 32]],
            Full,
            inlined!(|_, address, mut node| {
                if seeded.robust {
                    node = B::xor_nodes(
                        node,
                        haraka::hash256::<B, ROUNDS>(address, &seeded.constants),
                    );
                }
                let input =
                    [address[0], address[1], node[0], input::padded(node[1], 1, seeded.n, 0)];
                haraka::hash512::<B, ROUNDS>(input, &seeded.constants)
            }),
        );
    }
}

/// Two nodes, cut to `n` bytes and joined. What follows their end is unspecified.
#[cfg_attr(optimized, inline(always))]
fn cut<B: Aes>([a, b, c, d]: [B; 4], n: usize) -> [B; 4] {
    match n {
        16 => [a, c, c, c],
        24 => [a, b.zip(c, 64)[0], c.zip(c, 64)[1].zip(d, 64)[0], d],
        _ => [a, b, c, d],
    }
}

/// `H` and `T_len`.
pub(super) struct Compress;

impl AesCall for Compress {
    type Data = Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(seeded: &Seeded, mut group: Group<B>) {
        let addresses = Encoder::new(Full, &group);
        let len = seeded.n * group.arity();
        let constants = &seeded.constants;
        let pad_end = group.splat(byte_at(15, PAD_END));
        while group.advance() {
            let pair = if group.arity() == 2 { Some(cut(group.pair(), seeded.n)) } else { None };
            let mut state = absorb(constants, [group.zero(); 4], addresses.of(&group));
            // The mask is the sponge's output for the address alone.
            let mut mask = state;
            mask[0] = mask[0] ^ group.splat(byte_at(0, PAD_START));
            mask[1] = mask[1] ^ pad_end;
            for number in 0..=len / 32 {
                if seeded.robust && 32 * number < len {
                    mask = haraka::permute::<B, 4, ROUNDS>(mask, constants);
                }
                let mut block = [group.zero(); 2];
                unroll!(i in [0 1] {
                    if 16 * (2 * number + i) < len {
                        block[i] = match &pair {
                            Some(pair) => pair[2 * number + i],
                            None => group.piece(seeded.n, 2 * number + i),
                        };
                        if seeded.robust {
                            block[i] = block[i] ^ mask[i];
                        }
                    }
                    block[i] = input::padded(block[i], 2 * number + i, len, PAD_START);
                });
                if number == len / 32 {
                    block[1] = block[1] ^ pad_end;
                }
                state = absorb(constants, state, block);
            }
            group.put([state[0], state[1]]);
        }
    }
}

pub(super) struct Prf;

impl AesCall for Prf {
    type Data = Constants;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(constants: &Constants, mut group: Group<B>) {
        let addresses = Encoder::new(Full, &group);
        while group.advance() {
            group.put(haraka::hash256::<B, ROUNDS>(addresses.of(&group), constants));
        }
    }
}

/// Absorbs all but the first two rows into those two, which are a sponge's state.
pub(super) struct Absorb;

impl AesCall for Absorb {
    type Data = Constants;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(constants: &Constants, mut group: Group<B>) {
        while group.advance() {
            let mut state = group.pair();
            for row in 2..group.arity() {
                let block = [group.piece(32, 2 * row), group.piece(32, 2 * row + 1)];
                state = absorb(constants, state, block);
            }
            group.put_pair(state);
        }
    }
}
