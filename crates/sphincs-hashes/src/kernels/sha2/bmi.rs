//! A lone SHA-512 call on x86. The rounds run in general registers, with BMI's rotations, while
//! the vector unit makes the schedule, two words at a time.

use core::num::Wrapping;

use super::lanes::Sha2;
use super::packed::{ShaVector, constants};
use super::rounds;
use crate::cpu::proof::{Avx2, Portable};
use crate::lanes::packed::Packed;
use crate::lanes::sse::Xmm;
use crate::lanes::vector::VectorWords;
use crate::lanes::{Block, Piece, Words};

type Schedule = VectorWords<Xmm<Avx2>, 64>;

const CONSTANTS: [Piece; 40] = constants(64);

#[cfg_attr(optimized, inline(always))]
fn to_words<const N: usize>(pair: Packed<Xmm<Avx2>, N>) -> Schedule {
    VectorWords(pair.0[0])
}

/// Hands two words to the rounds. Through memory, they take no instructions to leave their vector.
#[cfg_attr(optimized, inline(always))]
fn store<const N: usize>(
    words: Packed<Xmm<Avx2>, N>,
    constants: Piece,
    to: &mut [Wrapping<u64>; 2],
) {
    let sums = to_words(words) + to_words(Packed::<_, N>::splat(words.proof(), constants));
    // SAFETY: both types are 16 bytes that may hold anything, and the assembly is empty.
    unsafe {
        *to = core::mem::transmute::<Schedule, [Wrapping<u64>; 2]>(sums);
        core::arch::asm!("/* {} */", in(reg) to, options(nostack, preserves_flags));
    }
}

impl ShaVector for Xmm<Avx2> {
    const BITS: u32 = 64;

    #[cfg_attr(optimized, inline(always))]
    fn compress<const N: usize>(state: &mut [Packed<Self, N>], block: &[Packed<Self, N>]) {
        const { assert!(N == 1) };
        let mut w = [block[0]; 8];
        let mut inputs = [[Wrapping(0); 2]; 8];
        let mut working = [Wrapping(0); 8];
        unroll!(i in [0 1 2 3] {
            state[i].scatter(|_, piece| [working[2 * i], working[2 * i + 1]] = Words::gather(Portable, |_| piece));
        });
        unroll!(i in [0 1 2 3 4 5 6 7] {
            w[i] = block[i];
            store(w[i], CONSTANTS[i], &mut inputs[i]);
        });
        for constants in &CONSTANTS.as_chunks::<8>().0[1..] {
            unroll!(i in [0 1 2 3 4 5 6 7] {
                unroll!(half in [0 1] { rounds::round(&mut working, inputs[i][half]); });
                let w15 = w[i].straddle(w[(i + 1) % 8], 8);
                let w7 = w[(i + 4) % 8].straddle(w[(i + 5) % 8], 8);
                w[i].0[0] = rounds::extend(to_words(w[i]), to_words(w15), to_words(w7), to_words(w[(i + 7) % 8])).0;
                store(w[i], constants[i], &mut inputs[i]);
            });
        }
        unroll!(i in [0 1 2 3 4 5 6 7] {
            unroll!(half in [0 1] { rounds::round(&mut working, inputs[i][half]); });
        });
        unroll!(i in [0 1 2 3] {
            let sums = u128::from(working[2 * i].0) | u128::from(working[2 * i + 1].0) << 64;
            let sums = Packed::<_, N>::splat(block[0].proof(), sums.to_le_bytes());
            state[i].0[0] = (to_words(state[i]) + to_words(sums)).0;
        });
    }
}
