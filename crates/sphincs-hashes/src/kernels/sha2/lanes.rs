use super::rounds;
use crate::cpu::proof::Proof;
use crate::lanes::{Block, Sliced, Words};

/// Lanes that do SHA-256 or SHA-512. States and blocks are pieces of little-endian words.
pub trait Sha2: Block {
    /// Pieces in a block: 4 or 8. A state has half as many.
    const PIECES: usize;

    /// The compression function.
    fn compress(state: &mut [Self], block: &[Self]);

    /// Reverses each word's bytes, which turns a message into a block and a state into a digest.
    fn swap_words(self) -> Self;

    /// The last `overlap` bytes of `self`, from 1 to 15, followed by the first ones of `next`.
    fn straddle(self, next: Self, overlap: usize) -> Self;
}

impl<W: Words, const K: usize> Sha2 for Sliced<W, K> {
    const PIECES: usize = 16 / K;

    #[cfg_attr(optimized, inline(always))]
    fn compress(state: &mut [Self], block: &[Self]) {
        let mut words = Self::words(&state[..8 / K]);
        rounds::compress(&mut words, Self::words(&block[..16 / K]));
        for (piece, words) in state.iter_mut().zip(words.as_chunks().0) {
            piece.0 = *words;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn swap_words(self) -> Self {
        self.word_by_word(self, inlined!(|word, _| word.swap_bytes()))
    }

    #[cfg_attr(optimized, inline(always))]
    fn straddle(mut self, next: Self, overlap: usize) -> Self {
        let words: [W; 8] = Self::words(&[self, next]);
        let skipped = 128 - 8 * overlap as u32;
        let first = (skipped / W::BITS) as usize;
        let bits = skipped % W::BITS;
        unroll!(i in [0 1 2 3] below (K) {
            self.0[i] = shift_in(words[first + i], words[first + i + 1], bits);
        });
        self
    }
}

/// `low`, shifted right by `bits`, with the low bits of `high` coming in.
#[cfg_attr(optimized, inline(always))]
fn shift_in<W: Words>(low: W, high: W, bits: u32) -> W {
    low.proof().inline(inlined!(|| {
        if bits == 0 { low } else { low.shr(bits) ^ high.shl(W::BITS - bits) }
    }))
}
