use super::rounds;
use crate::lanes::{Sliced, Straddle, Words};

/// Lanes that do SHA-256 or SHA-512. States and blocks are pieces of little-endian words.
pub trait Sha2: Straddle {
    /// Pieces in a block: 4 or 8. A state has half as many.
    const PIECES: usize;

    /// The compression function.
    fn compress(state: &mut [Self], block: &[Self]);

    /// Reverses each word's bytes, which turns a message into a block and a state into a digest.
    fn swap_words(self) -> Self;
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
}
