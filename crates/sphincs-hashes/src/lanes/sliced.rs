use core::ops::{BitAnd, BitXor};

use super::{Block, Piece, Sha2, Words};

/// A piece in each lane, as `K` little-endian words: four of 32 bits, or two of 64.
#[derive(Clone, Copy)]
pub struct Sliced<W, const K: usize>(pub [W; K]);

impl<W: Words, const K: usize> Sliced<W, K> {
    /// The words of `pieces`, followed by zeros.
    #[cfg_attr(optimized, inline(always))]
    pub fn words<const N: usize>(pieces: &[Self]) -> [W; N] {
        let mut words = [W::splat(0); N];
        for (words, piece) in words.as_chunks_mut().0.iter_mut().zip(pieces) {
            *words = piece.0;
        }
        words
    }

    /// The first two pieces of `words`.
    #[cfg_attr(optimized, inline(always))]
    pub fn node(words: &[W]) -> [Self; 2] {
        let pieces = words.as_chunks().0;
        [Self(pieces[0]), Self(pieces[1])]
    }
}

/// A method that combines two values word by word.
macro_rules! word_by_word {
    ($method:ident, $operator:tt) => {
        #[cfg_attr(optimized, inline(always))]
        fn $method(mut self, other: Self) -> Self {
            for i in 0..K {
                self.0[i] = self.0[i] $operator other.0[i];
            }
            self
        }
    };
}

impl<W: Words, const K: usize> BitXor for Sliced<W, K> {
    type Output = Self;
    word_by_word!(bitxor, ^);
}

impl<W: Words, const K: usize> BitAnd for Sliced<W, K> {
    type Output = Self;
    word_by_word!(bitand, &);
}

impl<W: Words, const K: usize> Block for Sliced<W, K> {
    const WIDTH: usize = W::WIDTH;

    #[cfg_attr(optimized, inline(always))]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        W::enter(work)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(piece: Piece) -> Self {
        let mut words = [W::splat(0); K];
        for (word, bytes) in words.iter_mut().zip(piece.chunks_exact(16 / K)) {
            *word = W::splat(super::portable::little_endian(bytes));
        }
        Self(words)
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather(piece: impl Fn(usize) -> Piece) -> Self {
        Self(W::gather(piece))
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, put: impl FnMut(usize, Piece)) {
        W::scatter(self.0, put);
    }

    word_by_word!(add_bytes, +);
}

impl<W: Words, const K: usize> Sha2 for Sliced<W, K> {
    const PIECES: usize = 16 / K;

    #[cfg_attr(optimized, inline(always))]
    fn compress(state: &mut [Self], block: &[Self]) {
        let mut words = Self::words(&state[..8 / K]);
        W::sha2(&mut words, Self::words(&block[..16 / K]));
        for (piece, words) in state.iter_mut().zip(words.as_chunks().0) {
            piece.0 = *words;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn swap_words(mut self) -> Self {
        for word in &mut self.0 {
            *word = word.swap_bytes();
        }
        self
    }

    #[cfg_attr(optimized, inline(always))]
    fn straddle(mut self, next: Self, overlap: usize) -> Self {
        let words: [W; 8] = Self::words(&[self, next]);
        let skipped = 128 - 8 * overlap as u32;
        let (first, bits) = ((skipped / W::BITS) as usize, skipped % W::BITS);
        for (i, word) in self.0.iter_mut().enumerate() {
            let (low, high) = (words[first + i], words[first + i + 1]);
            *word = if bits == 0 { low } else { low.shr(bits) ^ high.shl(W::BITS - bits) };
        }
        self
    }
}
