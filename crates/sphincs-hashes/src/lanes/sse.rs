//! 128-bit x86 registers, for AES-NI and SHA-NI, which some CPUs have without AVX, and for lone
//! calls.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::piece::Piece;
use super::vector::{AesVector, Vector};
use crate::cpu::proof::{AesNi, HasSse};

/// A register, with the proof of its instructions. `SHA` is the word size of the SHA-2 that it does,
/// where the proof leaves that open.
#[derive(Clone, Copy)]
pub struct Xmm<P, const SHA: u32 = 0>(pub __m128i, pub P);

impl<P: HasSse, const SHA: u32> Vector for Xmm<P, SHA> {
    type Proof = P;
    const PIECES: usize = 1;
    const IS_LONE: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn proof(self) -> P {
        self.1
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(proof: P, piece: Piece) -> Self {
        // SAFETY: both types are 16 bytes that may hold anything.
        Self(unsafe { transmute::<Piece, __m128i>(piece) }, proof)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat_word(proof: P, word: u64, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                if bits == 32 { _mm_set1_epi32(word as i32) } else { _mm_set1_epi64x(word as i64) }
            },
            proof,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather(proof: P, piece: impl Fn(usize) -> Piece) -> Self {
        // SAFETY: both types are 16 bytes that may hold anything.
        Self(unsafe { transmute::<Piece, __m128i>(piece(0)) }, proof)
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        // SAFETY: both types are 16 bytes that may hold anything.
        put(0, unsafe { transmute::<__m128i, Piece>(self.0) });
    }

    #[cfg_attr(optimized, inline(always))]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm_xor_si128(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn and(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm_and_si128(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn or(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm_or_si128(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(self, other: Self, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                if bits == 32 {
                    _mm_add_epi32(self.0, other.0)
                } else {
                    _mm_add_epi64(self.0, other.0)
                }
            },
            self.1,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn shl(self, by: u32, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                let by = _mm_cvtsi32_si128(by as i32);
                if bits == 32 { _mm_sll_epi32(self.0, by) } else { _mm_sll_epi64(self.0, by) }
            },
            self.1,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn shr(self, by: u32, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                let by = _mm_cvtsi32_si128(by as i32);
                if bits == 32 { _mm_srl_epi32(self.0, by) } else { _mm_srl_epi64(self.0, by) }
            },
            self.1,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn shuffle(self, from: Piece) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm_shuffle_epi8(self.0, Self::splat(self.1, from).0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        // SAFETY: the proof covers these instructions.
        unsafe {
            if bits == 32 {
                [
                    Self(_mm_unpacklo_epi32(self.0, other.0), self.1),
                    Self(_mm_unpackhi_epi32(self.0, other.0), self.1),
                ]
            } else {
                [
                    Self(_mm_unpacklo_epi64(self.0, other.0), self.1),
                    Self(_mm_unpackhi_epi64(self.0, other.0), self.1),
                ]
            }
        }
    }

    // The compiler makes one instruction of this where the proof has one.
    #[cfg_attr(optimized, inline(always))]
    fn rotl(self, by: u32, bits: u32) -> Self {
        self.shl(by, bits).or(self.shr(bits - by, bits))
    }
}

impl AesVector for Xmm<AesNi> {
    #[cfg_attr(optimized, inline(always))]
    fn round(self, key: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm_aesenc_si128(self.0, key.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn last_round(self, key: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm_aesenclast_si128(self.0, key.0) }, self.1)
    }
}
