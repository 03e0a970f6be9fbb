//! AArch64's vector registers. With the SHA-3 extension the compiler merges their logic
//! operations into `eor3` and `bcax`.
//!
//! NEON is part of the baseline, so these methods need no forced inlining, and compile much faster
//! without it.

use core::arch::aarch64::*;
use core::mem::transmute;

use super::piece::Piece;
use super::vector::{Vector, rotate};
use crate::cpu::Backend;
use crate::cpu::proof::Proof;

/// A register, with the proof of any extension that it has.
#[derive(Clone, Copy)]
pub struct Register<P>(pub uint32x4_t, pub P);

/// Conversions to and from the other views of a register.
macro_rules! views {
    ($($to:ident, $from:ident: $view:ty;)*) => { $(
        #[inline]
        pub fn $to(self) -> $view {
            // SAFETY: both types are 16 bytes, and any bytes are a valid value.
            unsafe { transmute::<uint32x4_t, $view>(self.0) }
        }

        #[inline]
        pub fn $from(proof: P, view: $view) -> Self {
            // SAFETY: both types are 16 bytes, and any bytes are a valid value.
            Self(unsafe { transmute::<$view, uint32x4_t>(view) }, proof)
        }
    )* };
}

impl<P: Proof> Register<P> {
    const HAS_SHA3: bool = matches!(P::BACKEND, Backend::NeonSha3);

    views! {
        as_u8, from_u8: uint8x16_t;
        as_u64, from_u64: uint64x2_t;
        as_piece, from_piece: Piece;
    }

    /// Shifts left, or right if `by` is negative.
    #[inline]
    fn shift(self, by: i32, bits: u32) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            if bits == 32 {
                Self(vshlq_u32(self.0, vdupq_n_s32(by)), self.1)
            } else {
                Self::from_u64(self.1, vshlq_u64(self.as_u64(), vdupq_n_s64(by.into())))
            }
        }
    }
}

impl<P: Proof> Vector for Register<P> {
    type Proof = P;
    const PIECES: usize = 1;

    #[inline]
    fn proof(self) -> P {
        self.1
    }

    #[inline]
    fn splat(proof: P, piece: Piece) -> Self {
        Self::from_piece(proof, piece)
    }

    #[inline]
    fn gather(proof: P, piece: impl Fn(usize) -> Piece) -> Self {
        Self::from_piece(proof, piece(0))
    }

    #[inline]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        put(0, self.as_piece());
    }

    #[inline]
    fn shl(self, by: u32, bits: u32) -> Self {
        self.shift(by as i32, bits)
    }

    #[inline]
    fn shr(self, by: u32, bits: u32) -> Self {
        self.shift(-(by as i32), bits)
    }

    #[inline]
    fn splat_word(proof: P, word: u64, bits: u32) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            if bits == 32 {
                Self(vdupq_n_u32(word as u32), proof)
            } else {
                Self::from_u64(proof, vdupq_n_u64(word))
            }
        }
    }

    #[inline]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { veorq_u32(self.0, other.0) }, self.1)
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vandq_u32(self.0, other.0) }, self.1)
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vorrq_u32(self.0, other.0) }, self.1)
    }

    #[inline]
    fn add(self, other: Self, bits: u32) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            if bits == 32 {
                Self(vaddq_u32(self.0, other.0), self.1)
            } else {
                Self::from_u64(self.1, vaddq_u64(self.as_u64(), other.as_u64()))
            }
        }
    }

    #[inline]
    fn shuffle(self, from: Piece) -> Self {
        // SAFETY: the target has NEON.
        Self::from_u8(self.1, unsafe {
            vqtbl1q_u8(self.as_u8(), Self::splat(self.1, from).as_u8())
        })
    }

    #[inline]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        // SAFETY: the target has NEON.
        unsafe {
            if bits == 32 {
                [
                    Self(vzip1q_u32(self.0, other.0), self.1),
                    Self(vzip2q_u32(self.0, other.0), self.1),
                ]
            } else {
                let a = self.as_u64();
                let b = other.as_u64();
                [Self::from_u64(self.1, vzip1q_u64(a, b)), Self::from_u64(self.1, vzip2q_u64(a, b))]
            }
        }
    }

    #[inline]
    fn rotl(self, by: u32, bits: u32) -> Self {
        rotate(self, by, bits)
    }

    #[inline]
    fn xar<const BY: i32>(self, other: Self) -> Self {
        if !Self::HAS_SHA3 {
            return self.xor(other).rotl(64 - BY as u32, 64);
        }
        // SAFETY: the proof covers the SHA-3 instructions.
        Self::from_u64(self.1, unsafe { vxarq_u64::<BY>(self.as_u64(), other.as_u64()) })
    }

    #[inline]
    fn rax1(self, other: Self) -> Self {
        if !Self::HAS_SHA3 {
            return self.xor(other.rotl(1, 64));
        }
        // SAFETY: the proof covers the SHA-3 instructions.
        Self::from_u64(self.1, unsafe { vrax1q_u64(self.as_u64(), other.as_u64()) })
    }
}
