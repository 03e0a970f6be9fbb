//! WebAssembly's 128-bit registers.
//!
//! `simd128` is part of the target, so these methods need no forced inlining.

use core::arch::wasm32::*;
use core::mem::transmute;

use super::piece::Piece;
use super::vector::Vector;
use crate::cpu::proof::Simd128;

/// A register.
#[derive(Clone, Copy)]
pub struct V128(v128, Simd128);

impl V128 {
    #[inline]
    fn with(self, value: v128) -> Self {
        Self(value, self.1)
    }
}

impl Vector for V128 {
    type Proof = Simd128;
    const PIECES: usize = 1;

    #[inline]
    fn proof(self) -> Simd128 {
        self.1
    }

    #[inline]
    fn splat(proof: Simd128, piece: Piece) -> Self {
        // SAFETY: both types are 16 bytes, and any bytes are a valid value.
        Self(unsafe { transmute::<Piece, v128>(piece) }, proof)
    }

    #[inline]
    fn splat_word(proof: Simd128, word: u64, bits: u32) -> Self {
        Self(if bits == 32 { u32x4_splat(word as u32) } else { u64x2_splat(word) }, proof)
    }

    #[inline]
    fn gather(proof: Simd128, piece: impl Fn(usize) -> Piece) -> Self {
        Self::splat(proof, piece(0))
    }

    #[inline]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        // SAFETY: both types are 16 bytes, and any bytes are a valid value.
        put(0, unsafe { transmute::<v128, Piece>(self.0) });
    }

    #[inline]
    fn xor(self, other: Self) -> Self {
        self.with(v128_xor(self.0, other.0))
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        self.with(v128_and(self.0, other.0))
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        self.with(v128_or(self.0, other.0))
    }

    #[inline]
    fn add(self, other: Self, bits: u32) -> Self {
        self.with(if bits == 32 { u32x4_add(self.0, other.0) } else { u64x2_add(self.0, other.0) })
    }

    #[inline]
    fn shl(self, by: u32, bits: u32) -> Self {
        self.with(if bits == 32 { u32x4_shl(self.0, by) } else { u64x2_shl(self.0, by) })
    }

    #[inline]
    fn shr(self, by: u32, bits: u32) -> Self {
        self.with(if bits == 32 { u32x4_shr(self.0, by) } else { u64x2_shr(self.0, by) })
    }

    /// With a constant table, V8 makes this one instruction on x86 as well.
    #[inline]
    fn shuffle(self, from: Piece) -> Self {
        self.with(u8x16_swizzle(self.0, Self::splat(self.1, from).0))
    }

    #[inline]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        let [a, b] = [self.0, other.0];
        let [low, high] = if bits == 32 {
            [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)]
        } else {
            [u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b)]
        };
        [self.with(low), self.with(high)]
    }
}
