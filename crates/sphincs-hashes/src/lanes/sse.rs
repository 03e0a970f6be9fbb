//! 128-bit x86 registers, for AES-NI and SHA-NI, which some CPUs have without AVX, and for lone
//! calls.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::Piece;
use super::vector::{AesVector, Vector};

/// The instructions that a register type has besides SSE4.1: AES-NI; SHA-NI; or AVX2 and BMI.
pub(super) const AES: u8 = 0;
pub(super) const SHA: u8 = 1;
pub(super) const BMI: u8 = 2;

/// A register on a CPU with the instructions `WITH`.
#[derive(Clone, Copy)]
pub(super) struct Xmm<const WITH: u8>(pub(super) __m128i);

impl<const WITH: u8> Vector for Xmm<WITH> {
    const PIECES: usize = 1;

    #[cfg_attr(optimized, inline(always))]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        if const { WITH == AES } {
            with_features!("sse4.1,aes", work)
        } else if const { WITH == SHA } {
            with_features!("sse4.1,sha", work)
        } else {
            with_features!("avx2,bmi1,bmi2", work)
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(piece: Piece) -> Self {
        // SAFETY: both types are 16 bytes that may hold anything.
        Self(unsafe { transmute::<Piece, __m128i>(piece) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat_word(word: u64, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe {
            if bits == 32 { _mm_set1_epi32(word as i32) } else { _mm_set1_epi64x(word as i64) }
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather(piece: impl Fn(usize) -> Piece) -> Self {
        // SAFETY: both types are 16 bytes that may hold anything.
        Self(unsafe { transmute::<Piece, __m128i>(piece(0)) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        // SAFETY: both types are 16 bytes that may hold anything.
        put(0, unsafe { transmute::<__m128i, Piece>(self.0) });
    }

    #[cfg_attr(optimized, inline(always))]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { _mm_xor_si128(self.0, other.0) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn and(self, other: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { _mm_and_si128(self.0, other.0) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn or(self, other: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { _mm_or_si128(self.0, other.0) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(self, other: Self, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe {
            if bits == 32 { _mm_add_epi32(self.0, other.0) } else { _mm_add_epi64(self.0, other.0) }
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn shl(self, by: u32, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe {
            let by = _mm_cvtsi32_si128(by as i32);
            if bits == 32 { _mm_sll_epi32(self.0, by) } else { _mm_sll_epi64(self.0, by) }
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn shr(self, by: u32, bits: u32) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe {
            let by = _mm_cvtsi32_si128(by as i32);
            if bits == 32 { _mm_srl_epi32(self.0, by) } else { _mm_srl_epi64(self.0, by) }
        })
    }

    #[cfg_attr(optimized, inline(always))]
    fn shuffle(self, from: Piece) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { _mm_shuffle_epi8(self.0, Self::splat(from).0) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        unsafe {
            if bits == 32 {
                [
                    Self(_mm_unpacklo_epi32(self.0, other.0)),
                    Self(_mm_unpackhi_epi32(self.0, other.0)),
                ]
            } else {
                [
                    Self(_mm_unpacklo_epi64(self.0, other.0)),
                    Self(_mm_unpackhi_epi64(self.0, other.0)),
                ]
            }
        }
    }
}

impl AesVector for Xmm<AES> {
    #[cfg_attr(optimized, inline(always))]
    fn round(self, key: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { _mm_aesenc_si128(self.0, key.0) })
    }

    #[cfg_attr(optimized, inline(always))]
    fn last_round(self, key: Self) -> Self {
        // SAFETY: the CPU has this type's instructions (see the parent module).
        Self(unsafe { _mm_aesenclast_si128(self.0, key.0) })
    }
}
