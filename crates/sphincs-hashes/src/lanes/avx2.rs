//! 256-bit x86 registers.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::piece::Piece;
use super::vector::{AesVector, Vector};
use crate::cpu::proof::{HasAvx2, VaesAvx2};

/// A register, with the proof of its instructions.
#[derive(Clone, Copy)]
pub struct Ymm<P>(__m256i, P);

impl<P: HasAvx2> Vector for Ymm<P> {
    type Proof = P;
    const PIECES: usize = 2;

    #[cfg_attr(optimized, inline(always))]
    fn proof(self) -> P {
        self.1
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(proof: P, piece: Piece) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_broadcastsi128_si256(transmute::<Piece, __m128i>(piece)) }, proof)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat_word(proof: P, word: u64, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                if bits == 32 {
                    _mm256_set1_epi32(word as i32)
                } else {
                    _mm256_set1_epi64x(word as i64)
                }
            },
            proof,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather(proof: P, piece: impl Fn(usize) -> Piece) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                _mm256_set_m128i(
                    transmute::<Piece, __m128i>(piece(1)),
                    transmute::<Piece, __m128i>(piece(0)),
                )
            },
            proof,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        // SAFETY: the proof covers these instructions.
        let pieces = unsafe {
            transmute::<[__m128i; 2], [Piece; 2]>([
                _mm256_castsi256_si128(self.0),
                _mm256_extracti128_si256::<1>(self.0),
            ])
        };
        unroll!(i in [0 1] { put(i, pieces[i]); });
    }

    #[cfg_attr(optimized, inline(always))]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn and(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_and_si256(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn or(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_or_si256(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(self, other: Self, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                if bits == 32 {
                    _mm256_add_epi32(self.0, other.0)
                } else {
                    _mm256_add_epi64(self.0, other.0)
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
                if bits == 32 { _mm256_sll_epi32(self.0, by) } else { _mm256_sll_epi64(self.0, by) }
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
                if bits == 32 { _mm256_srl_epi32(self.0, by) } else { _mm256_srl_epi64(self.0, by) }
            },
            self.1,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn shuffle(self, from: Piece) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_shuffle_epi8(self.0, Self::splat(self.1, from).0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        // SAFETY: the proof covers these instructions.
        unsafe {
            if bits == 32 {
                [
                    Self(_mm256_unpacklo_epi32(self.0, other.0), self.1),
                    Self(_mm256_unpackhi_epi32(self.0, other.0), self.1),
                ]
            } else {
                [
                    Self(_mm256_unpacklo_epi64(self.0, other.0), self.1),
                    Self(_mm256_unpackhi_epi64(self.0, other.0), self.1),
                ]
            }
        }
    }

    // Given a known rotation, the compiler emits two shuffles where one `vpshufb` does.
    #[cfg_attr(optimized, inline(always))]
    fn hide<T>(tables: &'static T) -> &'static T {
        let mut address = core::ptr::from_ref(tables).expose_provenance();
        // SAFETY: the assembly is empty, so the address is still that of `tables`.
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) address, options(pure, nomem, nostack, preserves_flags));
            &*core::ptr::with_exposed_provenance(address)
        }
    }
}

impl AesVector for Ymm<VaesAvx2> {
    #[cfg_attr(optimized, inline(always))]
    fn round(self, key: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_aesenc_epi128(self.0, key.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn last_round(self, key: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm256_aesenclast_epi128(self.0, key.0) }, self.1)
    }

    // Short of registers, the compiler would otherwise run one lane's rounds ahead of the others',
    // and so expose their latency.
    #[cfg_attr(optimized, inline(always))]
    fn now(self) -> Self {
        #[inline]
        #[target_feature(enable = "avx")]
        fn barrier(mut value: __m256i) -> __m256i {
            // SAFETY: the assembly is empty.
            unsafe {
                core::arch::asm!("/* {} */", inout(ymm_reg) value, options(nomem, nostack, preserves_flags))
            };
            value
        }
        // SAFETY: the proof covers these instructions.
        Self(unsafe { barrier(self.0) }, self.1)
    }
}
