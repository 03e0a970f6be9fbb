//! 512-bit x86 registers. The compiler merges their logic operations into `vpternlog`.

use core::arch::x86_64::*;
use core::mem::transmute;

use sphincs_core::Node;

use super::piece::Piece;
use super::vector::{AesVector, Vector};
use crate::cpu::proof::{HasAvx512, VaesAvx512};

/// A register, with the proof of its instructions.
#[derive(Clone, Copy)]
pub struct Zmm<P>(__m512i, P);

impl<P: HasAvx512> Vector for Zmm<P> {
    type Proof = P;
    const PIECES: usize = 4;

    #[cfg_attr(optimized, inline(always))]
    fn proof(self) -> P {
        self.1
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(proof: P, piece: Piece) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_broadcast_i32x4(transmute::<Piece, __m128i>(piece)) }, proof)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat_word(proof: P, word: u64, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                if bits == 32 {
                    _mm512_set1_epi32(word as i32)
                } else {
                    _mm512_set1_epi64(word as i64)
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
                let low = _mm256_set_m128i(
                    transmute::<Piece, __m128i>(piece(1)),
                    transmute::<Piece, __m128i>(piece(0)),
                );
                let high = _mm256_set_m128i(
                    transmute::<Piece, __m128i>(piece(3)),
                    transmute::<Piece, __m128i>(piece(2)),
                );
                _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
            },
            proof,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        // SAFETY: the proof covers these instructions.
        let pieces = unsafe {
            transmute::<[__m128i; 4], [Piece; 4]>([
                _mm512_castsi512_si128(self.0),
                _mm512_extracti32x4_epi32::<1>(self.0),
                _mm512_extracti32x4_epi32::<2>(self.0),
                _mm512_extracti32x4_epi32::<3>(self.0),
            ])
        };
        unroll!(i in [0 1 2 3] { put(i, pieces[i]); });
    }

    // Moving whole nodes takes half the loads and stores.
    #[cfg_attr(optimized, inline(always))]
    fn gather_nodes<'n>(proof: P, node: impl Fn(usize) -> &'n Node) -> [Self; 2] {
        let nodes = [*node(0), *node(1), *node(2), *node(3)];
        // SAFETY: the proof covers these instructions.
        unsafe {
            let [a, b, c, d] = transmute::<[Node; 4], [__m256i; 4]>(nodes);
            let low = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(a), b);
            let high = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(c), d);
            [
                Self(_mm512_shuffle_i64x2::<0x88>(low, high), proof),
                Self(_mm512_shuffle_i64x2::<0xdd>(low, high), proof),
            ]
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter_nodes([front, back]: [Self; 2], mut put: impl FnMut(usize, usize, &[u8])) {
        // SAFETY: the proof covers these instructions.
        let nodes = unsafe {
            let low = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
            let high = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
            let low = _mm512_permutex2var_epi64(front.0, low, back.0);
            let high = _mm512_permutex2var_epi64(front.0, high, back.0);
            transmute::<[__m256i; 4], [Node; 4]>([
                _mm512_castsi512_si256(low),
                _mm512_extracti64x4_epi64::<1>(low),
                _mm512_castsi512_si256(high),
                _mm512_extracti64x4_epi64::<1>(high),
            ])
        };
        unroll!(i in [0 1 2 3] { put(i, 0, &nodes[i]); });
    }

    #[cfg_attr(optimized, inline(always))]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn and(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_and_si512(self.0, other.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn or(self, other: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_or_si512(self.0, other.0) }, self.1)
    }

    // Left to the compiler, rounds of SHA-2 share an XOR, which then costs an instruction.
    #[cfg_attr(optimized, inline(always))]
    fn majority(self, b: Self, c: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_ternarylogic_epi32::<0xe8>(c.0, b.0, self.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn add(self, other: Self, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                if bits == 32 {
                    _mm512_add_epi32(self.0, other.0)
                } else {
                    _mm512_add_epi64(self.0, other.0)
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
                if bits == 32 { _mm512_sll_epi32(self.0, by) } else { _mm512_sll_epi64(self.0, by) }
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
                if bits == 32 { _mm512_srl_epi32(self.0, by) } else { _mm512_srl_epi64(self.0, by) }
            },
            self.1,
        )
    }

    #[cfg_attr(optimized, inline(always))]
    fn shuffle(self, from: Piece) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_shuffle_epi8(self.0, Self::splat(self.1, from).0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        // SAFETY: the proof covers these instructions.
        unsafe {
            if bits == 32 {
                [
                    Self(_mm512_unpacklo_epi32(self.0, other.0), self.1),
                    Self(_mm512_unpackhi_epi32(self.0, other.0), self.1),
                ]
            } else {
                [
                    Self(_mm512_unpacklo_epi64(self.0, other.0), self.1),
                    Self(_mm512_unpackhi_epi64(self.0, other.0), self.1),
                ]
            }
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn rotl(self, by: u32, bits: u32) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(
            unsafe {
                let by = Self::splat_word(self.1, by.into(), bits).0;
                if bits == 32 {
                    _mm512_rolv_epi32(self.0, by)
                } else {
                    _mm512_rolv_epi64(self.0, by)
                }
            },
            self.1,
        )
    }
}

impl AesVector for Zmm<VaesAvx512> {
    const REGISTERS: usize = 32;

    #[cfg_attr(optimized, inline(always))]
    fn round(self, key: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_aesenc_epi128(self.0, key.0) }, self.1)
    }

    #[cfg_attr(optimized, inline(always))]
    fn last_round(self, key: Self) -> Self {
        // SAFETY: the proof covers these instructions.
        Self(unsafe { _mm512_aesenclast_epi128(self.0, key.0) }, self.1)
    }
}
