//! Bare AES rounds, and Haraka v2.

use super::pi::haraka_constants;
use super::registers::{Blocks, Constants, State, Step};
use super::timer::Checked;

/// Enough independent blocks to keep every AES unit busy.
pub struct AesRounds;

impl<B: Blocks> Step<B> for AesRounds {
    #[inline(always)]
    fn step(state: &mut State<B>, keys: &Constants<B>) {
        each!(round = 0, 1 => {
            each!(i = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 => {
                state[i] = state[i].aes_round(keys[round]);
            });
        });
    }
}

/// The first two rounds of the example in FIPS 197's appendix B.
impl<B: Blocks> Checked<B> for AesRounds {
    const STATES: usize = 12;
    const CALLS: usize = 2;

    fn constants() -> Vec<u8> {
        let keys = [0xa0fafe1788542cb123a339392a6c7605, 0xf2c295f27a96b9435935807a7359f67f];
        keys.map(u128::to_be_bytes).concat()
    }

    fn input() -> Vec<u8> {
        0x193de3bea0f4e22b9ac68d2ae9f84808_u128.to_be_bytes().into()
    }

    fn answer() -> &'static str {
        "aa8f5f0361dde3ef82d24ad26832469a"
    }
}

/// Haraka-256 on up to eight states.
pub struct Haraka256<const STATES: usize>;

impl<B: Blocks, const STATES: usize> Step<B> for Haraka256<STATES> {
    #[inline(always)]
    fn step(state: &mut State<B>, keys: &Constants<B>) {
        let mut x = *state;
        each!(round = 0, 1, 2, 3, 4 => {
            aes_layer::<B, 2, STATES>(&mut x, &keys[4 * round..]);
            each!(i = 0, 2, 4, 6, 8, 10, 12, 14 => {
                (x[i], x[i + 1]) = (x[i].unpack_low(x[i + 1]), x[i].unpack_high(x[i + 1]));
            });
        });
        feed_forward(state, &x, 2 * STATES);
    }
}

/// Haraka-512 on up to four states, without the truncation.
pub struct Haraka512<const STATES: usize>;

impl<B: Blocks, const STATES: usize> Step<B> for Haraka512<STATES> {
    #[inline(always)]
    fn step(state: &mut State<B>, keys: &Constants<B>) {
        let mut x = *state;
        each!(round = 0, 1, 2, 3, 4 => {
            aes_layer::<B, 4, STATES>(&mut x, &keys[8 * round..]);
            each!(i = 0, 4, 8, 12 => {
                let low = [x[i].unpack_low(x[i + 1]), x[i + 2].unpack_low(x[i + 3])];
                let high = [x[i].unpack_high(x[i + 1]), x[i + 2].unpack_high(x[i + 3])];
                x[i] = high[0].unpack_high(high[1]);
                x[i + 1] = low[1].unpack_low(low[0]);
                x[i + 2] = low[1].unpack_high(low[0]);
                x[i + 3] = high[0].unpack_low(high[1]);
            });
        });
        feed_forward(state, &x, 4 * STATES);
    }
}

/// Two AES rounds on each block.
#[inline(always)]
fn aes_layer<B: Blocks, const BLOCKS: usize, const STATES: usize>(x: &mut State<B>, keys: &[B]) {
    each!(round = 0, 1 => {
        each!(i = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 => {
            if i < BLOCKS * STATES {
                x[i] = x[i].aes_round(keys[BLOCKS * round + i % BLOCKS]);
            }
        });
    });
}

/// Blocks from `used` on are dropped, and with them the work of mixing them.
#[inline(always)]
fn feed_forward<B: Blocks>(state: &mut State<B>, permuted: &State<B>, used: usize) {
    each!(i = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 => {
        if i < used {
            state[i] = state[i].xor(permuted[i]);
        }
    });
}

/// The designers' test vector.
impl<B: Blocks, const STATES: usize> Checked<B> for Haraka256<STATES> {
    const STATES: usize = STATES;

    fn constants() -> Vec<u8> {
        haraka_constants()
    }

    fn input() -> Vec<u8> {
        (0..32).collect()
    }

    fn answer() -> &'static str {
        "8027ccb87949774b78d0545fb72bf70c695c2a0923cbd47bba1159efbf2b2c1c"
    }
}

/// The designers' test vector, which lacks the halves of blocks that truncation drops.
impl<B: Blocks, const STATES: usize> Checked<B> for Haraka512<STATES> {
    const STATES: usize = STATES;

    fn constants() -> Vec<u8> {
        haraka_constants()
    }

    fn input() -> Vec<u8> {
        (0..64).collect()
    }

    fn answer() -> &'static str {
        "................be7f723b4e80a998................13b292287f306f62\
         5a6d57331cae5f34................dd9277b0945be2aa................"
    }
}
