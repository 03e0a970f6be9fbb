//! AArch64's vector registers. With the SHA-3 extension the compiler merges their logic
//! operations into `eor3` and `bcax`.
//!
//! NEON is part of the baseline, so these methods need no forced inlining, and compile much faster
//! without it.

use core::arch::aarch64::*;
use core::mem::transmute;

use super::Piece;
use super::vector::{Vector, rotate};

/// No extension.
pub(super) const PLAIN: u8 = 0;
/// The AES instructions.
pub(super) const AES: u8 = 1;
/// The SHA-256 instructions.
pub(super) const SHA2: u8 = 2;
/// The SHA-3 and SHA-512 instructions.
pub(super) const SHA3: u8 = 3;

/// A register on a CPU with NEON and `EXTENSION`.
#[derive(Clone, Copy)]
pub(super) struct Neon<const EXTENSION: u8>(pub(super) uint32x4_t);

/// Conversions to and from the other views of a register.
macro_rules! views {
    ($($to:ident, $from:ident: $view:ty;)*) => { $(
        #[inline]
        pub(super) fn $to(self) -> $view {
            // SAFETY: both types are 16 bytes, and any bytes are a valid value.
            unsafe { transmute::<uint32x4_t, $view>(self.0) }
        }

        #[inline]
        pub(super) fn $from(view: $view) -> Self {
            // SAFETY: both types are 16 bytes, and any bytes are a valid value.
            Self(unsafe { transmute::<$view, uint32x4_t>(view) })
        }
    )* };
}

impl<const EXTENSION: u8> Neon<EXTENSION> {
    views! {
        as_u8, from_u8: uint8x16_t;
        as_u64, from_u64: uint64x2_t;
        as_piece, from_piece: Piece;
    }

    /// Shifts left, or right if `by` is negative.
    #[inline]
    fn shift(self, by: i32, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        unsafe {
            if bits == 32 {
                Self(vshlq_u32(self.0, vdupq_n_s32(by)))
            } else {
                Self::from_u64(vshlq_u64(self.as_u64(), vdupq_n_s64(by.into())))
            }
        }
    }
}

impl<const EXTENSION: u8> Vector for Neon<EXTENSION> {
    const PIECES: usize = 1;

    #[cfg_attr(optimized, inline(always))]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        if EXTENSION == AES {
            with_features!("aes", work)
        } else if EXTENSION == SHA2 {
            with_features!("sha2", work)
        } else if EXTENSION == SHA3 {
            with_features!("sha3", work)
        } else {
            with_features!("neon", work)
        }
    }

    #[inline]
    fn splat(piece: Piece) -> Self {
        Self::from_piece(piece)
    }

    #[inline]
    fn gather(piece: impl Fn(usize) -> Piece) -> Self {
        Self::from_piece(piece(0))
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
    fn splat_word(word: u64, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        unsafe {
            if bits == 32 {
                Self(vdupq_n_u32(word as u32))
            } else {
                Self::from_u64(vdupq_n_u64(word))
            }
        }
    }

    #[inline]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { veorq_u32(self.0, other.0) })
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { vandq_u32(self.0, other.0) })
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { vorrq_u32(self.0, other.0) })
    }

    #[inline]
    fn add(self, other: Self, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        unsafe {
            if bits == 32 {
                Self(vaddq_u32(self.0, other.0))
            } else {
                Self::from_u64(vaddq_u64(self.as_u64(), other.as_u64()))
            }
        }
    }

    #[inline]
    fn shuffle(self, from: Piece) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self::from_u8(unsafe { vqtbl1q_u8(self.as_u8(), Self::splat(from).as_u8()) })
    }

    #[inline]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        unsafe {
            if bits == 32 {
                [Self(vzip1q_u32(self.0, other.0)), Self(vzip2q_u32(self.0, other.0))]
            } else {
                let (a, b) = (self.as_u64(), other.as_u64());
                [Self::from_u64(vzip1q_u64(a, b)), Self::from_u64(vzip2q_u64(a, b))]
            }
        }
    }

    #[inline]
    fn rotl(self, by: u32, bits: u32) -> Self {
        rotate(self, by, bits)
    }

    #[inline]
    fn xar<const BY: i32>(self, other: Self) -> Self {
        if EXTENSION != SHA3 {
            return self.xor(other).rotl(64 - BY as u32, 64);
        }
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self::from_u64(unsafe { vxarq_u64::<BY>(self.as_u64(), other.as_u64()) })
    }

    #[inline]
    fn rax1(self, other: Self) -> Self {
        if EXTENSION != SHA3 {
            return self.xor(other.rotl(1, 64));
        }
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self::from_u64(unsafe { vrax1q_u64(self.as_u64(), other.as_u64()) })
    }
}
