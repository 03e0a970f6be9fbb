//! A 512-bit register in plain Rust. Tests run the generic code on it at AVX-512's widths, on any
//! CPU. Nothing is inlined, which keeps its kernels quick to compile.

use core::array;

use super::piece::{Piece, little_endian};
use super::soft_aes::SoftAes;
use super::traits::{Aes, Block};
use super::vector::{AesVector, Vector};
use crate::cpu::proof::{Emulation, Portable};

#[derive(Clone, Copy)]
pub struct Emulated([Piece; 4]);

impl Emulated {
    #[inline(never)]
    fn words(mut self, other: Self, bits: u32, combine: &dyn Fn(u64, u64) -> u64) -> Self {
        let len = bits as usize / 8;
        let others = other.0.as_flattened().chunks(len);
        for (word, other) in self.0.as_flattened_mut().chunks_mut(len).zip(others) {
            word.copy_from_slice(
                &combine(little_endian(word), little_endian(other)).to_le_bytes()[..len],
            );
        }
        self
    }

    #[inline(never)]
    fn soft(self) -> SoftAes<4> {
        Block::gather(Portable, |i| self.0[i])
    }

    #[inline(never)]
    fn from_soft(soft: SoftAes<4>) -> Self {
        let mut pieces = [Piece::default(); 4];
        soft.scatter(|i, piece| pieces[i] = piece);
        Self(pieces)
    }
}

impl Vector for Emulated {
    type Proof = Emulation;
    const PIECES: usize = 4;

    fn proof(self) -> Emulation {
        Emulation
    }

    #[inline(never)]
    fn splat(_: Emulation, piece: Piece) -> Self {
        Self([piece; 4])
    }

    #[inline(never)]
    fn splat_word(_: Emulation, word: u64, bits: u32) -> Self {
        Self([[0; 16]; 4]).words(Self([[0; 16]; 4]), bits, &|_, _| word)
    }

    #[inline(never)]
    fn gather(_: Emulation, piece: impl Fn(usize) -> Piece) -> Self {
        Self(array::from_fn(piece))
    }

    #[inline(never)]
    fn scatter(self, put: impl FnMut(usize, Piece)) {
        self.soft().scatter(put);
    }

    #[inline(never)]
    fn xor(self, other: Self) -> Self {
        self.words(other, 64, &|a, b| a ^ b)
    }

    #[inline(never)]
    fn and(self, other: Self) -> Self {
        self.words(other, 64, &|a, b| a & b)
    }

    #[inline(never)]
    fn or(self, other: Self) -> Self {
        self.words(other, 64, &|a, b| a | b)
    }

    #[inline(never)]
    fn add(self, other: Self, bits: u32) -> Self {
        self.words(other, bits, &u64::wrapping_add)
    }

    #[inline(never)]
    fn shl(self, by: u32, bits: u32) -> Self {
        self.words(self, bits, &|a, _| a << by)
    }

    #[inline(never)]
    fn shr(self, by: u32, bits: u32) -> Self {
        self.words(self, bits, &|a, _| a >> by)
    }

    #[inline(never)]
    fn shuffle(self, from: Piece) -> Self {
        Self(self.0.map(|piece| from.map(|i| piece.get(usize::from(i)).copied().unwrap_or(0))))
    }

    #[inline(never)]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        self.soft().zip(other.soft(), bits).map(Self::from_soft)
    }

    #[inline(never)]
    fn rotl(self, by: u32, bits: u32) -> Self {
        self.words(self, bits, &|a, _| a << by | a >> (bits - by))
    }
}

impl AesVector for Emulated {
    const REGISTERS: usize = 32;

    #[inline(never)]
    fn round(self, key: Self) -> Self {
        Self::from_soft(self.soft().round(key.soft()))
    }

    #[inline(never)]
    fn last_round(self, key: Self) -> Self {
        Self::from_soft(self.soft().last_round(key.soft()))
    }
}
