//! SHA-2 on registers that have instructions for it.

use super::lanes::Sha2;
use super::rounds;
use crate::lanes::packed::Packed;
use crate::lanes::vector::{Vector, table};
use crate::lanes::{Block, Piece, Straddle};

/// The round constants of words of `bits` bits, as the pieces of the schedule that they go with.
pub(super) const fn constants<const PIECES: usize>(bits: u32) -> [Piece; PIECES] {
    let len = bits as usize / 8;
    let mut pieces = [[0; 16]; PIECES];
    let mut i = 0;
    while i < 16 * PIECES {
        pieces[i / 16][i % 16] = rounds::constant(i / len, bits).to_le_bytes()[i % len];
        i += 1;
    }
    pieces
}

/// A register with instructions for SHA-256 or SHA-512.
pub trait ShaVector: Vector {
    /// Bits in a word.
    const BITS: u32;

    fn compress<const N: usize>(state: &mut [Packed<Self, N>], block: &[Packed<Self, N>]);
}

impl<V: ShaVector, const N: usize> Sha2 for Packed<V, N> {
    const PIECES: usize = V::BITS as usize / 8;

    #[cfg_attr(optimized, inline(always))]
    fn compress(state: &mut [Self], block: &[Self]) {
        V::compress(state, block);
    }

    #[cfg_attr(optimized, inline(always))]
    fn swap_words(self) -> Self {
        Self::from_fn(self.proof(), inlined!(|i| self.0[i].swap_bytes(V::BITS)))
    }
}

impl<V: Vector, const N: usize> Straddle for Packed<V, N> {
    #[cfg_attr(optimized, inline(always))]
    fn straddle(self, next: Self, overlap: usize) -> Self {
        let [back, front] = [WINDOWS[16 + 16 - overlap], WINDOWS[16 - overlap]];
        Self::from_fn(
            self.proof(),
            inlined!(|i| self.0[i].shuffle(back).or(next.0[i].shuffle(front))),
        )
    }
}

/// Entry `16 + k` is the shuffle that moves bytes `k` places towards the front, and fills in zeros.
const WINDOWS: [Piece; 32] = {
    let mut tables = [[0; 16]; 32];
    let mut entry = 0;
    while entry < 32 {
        tables[entry] = table!(|i| if (i + entry) / 16 == 1 { i + entry - 16 } else { 0x80 });
        entry += 1;
    }
    tables
};
