//! A lone SHA-2 call on x86. The rounds run in general registers, with BMI's rotations, while the
//! vector unit makes the schedule, a piece at a time.

use super::packed::{ShaVector, constants};
use super::rounds;
use crate::cpu::proof::HasBmi;
use crate::lanes::packed::Packed;
use crate::lanes::scalar::{Scalar32, Scalar64};
use crate::lanes::sse::Xmm;
use crate::lanes::vector::{Vector, VectorWords};
use crate::lanes::{Block, Piece, Straddle, Words};

/// One piece of a state or a block, whose words have `BITS` bits.
pub type Bmi<P, const BITS: u32> = Packed<Xmm<P, BITS>, 1>;

impl<P: HasBmi, const BITS: u32> ShaVector for Xmm<P, BITS> {
    const BITS: u32 = BITS;

    #[cfg_attr(optimized, inline(always))]
    fn compress<const N: usize>(state: &mut [Packed<Self, N>], block: &[Packed<Self, N>]) {
        const { assert!(N == 1) };
        block[0].proof().enter(inlined!(|| {
            if const { BITS == 32 } {
                compress::<Scalar32<P>, 4, BITS, N>(state, block, &const { constants::<16>(32) });
            } else {
                compress::<Scalar64<P>, 2, BITS, N>(state, block, &const { constants::<40>(64) });
            }
        }));
    }
}

/// Hands a piece of the schedule to the rounds. Through memory, its words take no instructions to
/// leave their vector.
#[cfg_attr(optimized, inline(always))]
fn store<P: HasBmi, const BITS: u32>(words: Xmm<P, BITS>, constants: Piece, to: &mut Piece) {
    words
        .add(Xmm::<_, BITS>::splat(words.proof(), constants), BITS)
        .scatter(|_, piece| *to = piece);
    // SAFETY: the assembly is empty.
    unsafe { core::arch::asm!("/* {} */", in(reg) to, options(nostack, preserves_flags)) };
}

/// The piece of the schedule that takes the place of `w[i]`, the oldest of a block's worth.
#[cfg_attr(optimized, inline(always))]
fn extend<P: HasBmi, const BITS: u32>(w: &[Bmi<P, BITS>], i: usize) -> Bmi<P, BITS> {
    let pieces = BITS as usize / 8;
    let word_len = BITS as usize / 8;
    let at = |later: usize| w[(i + later) % pieces];
    let words = |piece: Bmi<P, BITS>| VectorWords::<_, BITS>(piece.0[0]);
    let w15 = at(0).straddle(at(1), 16 - word_len);
    let w7 = at(pieces / 2).straddle(at(pieces / 2 + 1), 16 - word_len);
    let last = at(pieces - 1);
    if const { BITS == 64 } {
        return Packed([rounds::extend(words(at(0)), words(w15), words(w7), words(last)).0]);
    }
    // The last two of four words depend on the first two.
    let zero = Bmi::zero(last.proof());
    let w2 = last.straddle(zero, 8);
    let front = rounds::extend(words(at(0)), words(w15), words(w7), words(w2));
    let w2 = zero.straddle(Packed([front.0]), 8);
    Packed([rounds::extend(front, words(zero), words(zero), words(w2)).0])
}

/// The compression function on the scalar `W`, `K` of which fill a piece.
#[cfg_attr(optimized, inline(always))]
fn compress<W: Words<Proof: HasBmi>, const K: usize, const BITS: u32, const N: usize>(
    state: &mut [Packed<Xmm<W::Proof, BITS>, N>],
    block: &[Packed<Xmm<W::Proof, BITS>, N>],
    constants: &[Piece],
) {
    let proof = block[0].proof();
    let pieces = 16 / K;
    let mut w = [Bmi::<_, BITS>::zero(proof); 8];
    let mut inputs = [Piece::default(); 8];
    let mut working = [W::splat(proof, 0); 8];
    unroll!(i in [0 1 2 3] below (8 / K) {
        state[i].scatter(|_, piece| {
            working[K * i..][..K].copy_from_slice(&W::gather::<K>(proof, |_| piece));
        });
    });
    unroll!(i in [0 1 2 3 4 5 6 7] below (16 / K) {
        w[i].0[0] = block[i].0[0];
        store(w[i].0[0], constants[i], &mut inputs[i]);
    });
    for constants in constants[pieces..].chunks_exact(pieces) {
        unroll!(i in [0 1 2 3 4 5 6 7] below (16 / K) {
            rounds_of::<W, K>(&mut working, &inputs[i]);
            w[i] = extend(&w, i);
            store(w[i].0[0], constants[i], &mut inputs[i]);
        });
    }
    unroll!(i in [0 1 2 3 4 5 6 7] below (16 / K) { rounds_of::<W, K>(&mut working, &inputs[i]); });
    unroll!(i in [0 1 2 3] below (8 / K) {
        W::scatter::<K>(working.as_chunks().0[i], |_, piece| {
            state[i].0[0] = state[i].0[0].add(Xmm::<_, BITS>::splat(proof, piece), BITS);
        });
    });
}

/// A round for each word of `inputs`.
#[cfg_attr(optimized, inline(always))]
fn rounds_of<W: Words, const K: usize>(working: &mut [W; 8], inputs: &Piece) {
    let inputs: [W; K] = W::gather(working[0].proof(), |_| *inputs);
    unroll!(i in [0 1 2 3] below (K) { rounds::round(working, inputs[i]); });
}
