use core::ops::{BitAnd, BitXor};

use sphincs_core::Node;

use super::piece::{Piece, little_endian};
use super::traits::{Block, Straddle, Words};
use crate::cpu::proof::Proof;

/// A piece in each lane, as `K` little-endian words: four of 32 bits, or two of 64.
#[derive(Clone, Copy)]
pub struct Sliced<W, const K: usize>(pub [W; K]);

impl<W: Words, const K: usize> Sliced<W, K> {
    /// The words of `pieces`, followed by zeros.
    #[cfg_attr(optimized, inline(always))]
    pub fn words<const N: usize>(pieces: &[Self]) -> [W; N] {
        let mut words = [W::splat(pieces[0].proof(), 0); N];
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

    /// `combine` of each word of `self` and of `other`.
    #[cfg_attr(optimized, inline(always))]
    pub fn word_by_word(mut self, other: Self, combine: impl Fn(W, W) -> W) -> Self {
        self.proof().inline(inlined!(|| {
            unroll!(i in [0 1 2 3] below (K) { self.0[i] = combine(self.0[i], other.0[i]); });
        }));
        self
    }
}

impl<W: Words, const K: usize> BitXor for Sliced<W, K> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn bitxor(self, other: Self) -> Self {
        self.word_by_word(other, inlined!(|a, b| a ^ b))
    }
}

impl<W: Words, const K: usize> BitAnd for Sliced<W, K> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn bitand(self, other: Self) -> Self {
        self.word_by_word(other, inlined!(|a, b| a & b))
    }
}

impl<W: Words, const K: usize> Block for Sliced<W, K> {
    type Proof = W::Proof;
    const WIDTH: usize = W::WIDTH;

    #[cfg_attr(optimized, inline(always))]
    fn proof(self) -> W::Proof {
        self.0[0].proof()
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(proof: W::Proof, piece: Piece) -> Self {
        proof.inline(inlined!(|| {
            let mut words = [W::splat(proof, 0); K];
            unroll!(i in [0 1 2 3] below (K) {
                words[i] = W::splat(proof, little_endian(&piece[16 / K * i..][..16 / K]));
            });
            Self(words)
        }))
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather(proof: W::Proof, piece: impl Fn(usize) -> Piece) -> Self {
        Self(W::gather(proof, piece))
    }

    // Most words are then known to be zero, and none is transposed.
    #[cfg_attr(optimized, inline(always))]
    fn place(proof: W::Proof, places: [usize; 2], bytes: impl Fn(usize) -> [u8; 2]) -> Self {
        let both = W::from_fn(proof, inlined!(|lane| u16::from_le_bytes(bytes(lane))));
        let bytes = [both & W::splat(proof, 0xff), both.shr(8)];
        let mut words = [W::splat(proof, 0); K];
        unroll!(i in [0 1] {
            let word = &mut words[places[i] / (16 / K)];
            *word = *word ^ bytes[i].shl(8 * places[i] as u32 % W::BITS);
        });
        Self(words)
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, put: impl FnMut(usize, Piece)) {
        W::scatter(self.0, put);
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather_nodes<'n>(proof: W::Proof, node: impl Fn(usize) -> &'n Node) -> [Self; 2] {
        let [front, back] = W::gather_nodes(proof, node);
        [Self(front), Self(back)]
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter_nodes<const N: usize>(pieces: [Self; N], mut put: impl FnMut(usize, usize, &[u8])) {
        if const { N == 1 } {
            pieces[0].scatter(inlined!(|lane, piece| put(lane, 0, &piece)));
        } else {
            W::scatter_nodes([pieces[0].0, pieces[N - 1].0], put);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn add_bytes(self, other: Self) -> Self {
        self.word_by_word(other, inlined!(|a, b| a + b))
    }
}

impl<W: Words, const K: usize> Straddle for Sliced<W, K> {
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
