//! AES lanes for any CPU. Their rounds come from the RustCrypto crate, which is constant time and
//! may find faster instructions by itself.

use core::ops::{BitAnd, BitXor};

use aes::hazmat;

use super::piece::Piece;
use super::traits::{Aes, Block};
use crate::cpu::proof::Portable;

/// AES rounds on `N` lanes. In software, eight cost as much as two single ones.
#[derive(Clone, Copy)]
pub struct SoftAes<const N: usize>([Piece; N]);

impl<const N: usize> SoftAes<N> {
    #[inline]
    fn combine(mut self, other: Self, combine: impl Fn(u128, u128) -> u128) -> Self {
        for (piece, &other) in self.0.iter_mut().zip(&other.0) {
            *piece = combine(u128::from_le_bytes(*piece), u128::from_le_bytes(other)).to_le_bytes();
        }
        self
    }

    #[inline]
    fn zip_words<const LEN: usize>(self, other: Self) -> [Self; 2] {
        let mut halves = [self; 2];
        for lane in 0..N {
            for word in 0..32 / LEN {
                let from = if word % 2 == 0 { &self.0[lane] } else { &other.0[lane] };
                let to = &mut halves[word * LEN / 16].0[lane][word * LEN % 16..][..LEN];
                to.copy_from_slice(&from[word / 2 * LEN..][..LEN]);
            }
        }
        halves
    }
}

impl<const N: usize> BitXor for SoftAes<N> {
    type Output = Self;

    #[inline(never)]
    fn bitxor(self, other: Self) -> Self {
        self.combine(other, u128::bitxor)
    }
}

impl<const N: usize> BitAnd for SoftAes<N> {
    type Output = Self;

    #[inline(never)]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, u128::bitand)
    }
}

impl<const N: usize> Block for SoftAes<N> {
    type Proof = Portable;
    const WIDTH: usize = N;

    fn proof(self) -> Portable {
        Portable
    }

    fn splat(_: Portable, piece: Piece) -> Self {
        Self([piece; N])
    }

    fn gather(_: Portable, piece: impl Fn(usize) -> Piece) -> Self {
        let mut pieces = [Piece::default(); N];
        pieces.iter_mut().enumerate().for_each(|(lane, to)| *to = piece(lane));
        Self(pieces)
    }

    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        self.0.into_iter().enumerate().for_each(|(lane, piece)| put(lane, piece));
    }

    #[inline(never)]
    fn add_bytes(self, other: Self) -> Self {
        self.combine(other, u128::wrapping_add)
    }
}

impl<const N: usize> Aes for SoftAes<N> {
    #[inline(never)]
    fn round(mut self, key: Self) -> Self {
        let blocks = aes::Block::cast_slice_from_core_mut(&mut self.0);
        let keys = aes::Block::cast_slice_from_core(&key.0);
        match ((&mut *blocks).try_into(), keys.try_into()) {
            (Ok(blocks), Ok(keys)) => hazmat::cipher_round_par(blocks, keys),
            _ => blocks
                .iter_mut()
                .zip(keys)
                .for_each(|(block, key)| hazmat::cipher_round(block, key)),
        }
        self
    }

    #[inline(never)]
    fn last_round(self, key: Self) -> Self {
        let mut mixed = self.round(Self::zero(Portable));
        mixed.0.iter_mut().for_each(|piece| hazmat::inv_mix_columns(piece.into()));
        mixed ^ key
    }

    #[inline(never)]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        if bits == 32 { self.zip_words::<4>(other) } else { self.zip_words::<8>(other) }
    }
}
