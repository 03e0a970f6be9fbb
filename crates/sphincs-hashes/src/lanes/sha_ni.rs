//! SHA-256 with x86's SHA instructions.

use core::arch::x86_64::*;

use super::Piece;
use super::packed::{Packed, ShaVector, constants};
use super::sse::{SHA, Xmm};
use super::vector::Vector;

const CONSTANTS: [Piece; 16] = constants(32);

impl ShaVector for Xmm<SHA> {
    const BITS: u32 = 32;

    // Two calls keep the SHA unit busy, and are all that fit the registers. A second pair still
    // pays: it runs while the first one's next block is prepared.
    #[cfg_attr(optimized, inline(always))]
    fn compress<const N: usize>(state: &mut [Packed<Self, N>], block: &[Packed<Self, N>]) {
        unroll!(first in [0 2] below (N) { compress_pair(state, block, first); });
    }
}

/// Compresses lane `first`, and the next one if there is one.
#[cfg_attr(optimized, inline(always))]
fn compress_pair<const N: usize>(
    state: &mut [Packed<Xmm<SHA>, N>],
    block: &[Packed<Xmm<SHA>, N>],
    first: usize,
) {
    // SAFETY: the CPU has this type's instructions (see the parent module).
    unsafe {
        // The instructions want the state as the words (f, e, b, a) and (h, g, d, c).
        let mut start = [[_mm_setzero_si128(); 2]; 2];
        let mut schedule = [[_mm_setzero_si128(); 4]; 2];
        unroll!(i in [0 1] below (N) {
            let badc = _mm_shuffle_epi32::<0xb1>(state[0].0[first + i].0);
            let fehg = _mm_shuffle_epi32::<0xb1>(state[1].0[first + i].0);
            start[i] = [_mm_unpacklo_epi64(fehg, badc), _mm_unpackhi_epi64(fehg, badc)];
            unroll!(j in [0 1 2 3] { schedule[i][j] = block[j].0[first + i].0; });
        });
        let mut working = start;
        unroll!(quad in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
            let constants = Xmm::<SHA>::splat(CONSTANTS[quad]).0;
            unroll!(i in [0 1] below (N) {
                let ([abef, cdgh], w) = (&mut working[i], &mut schedule[i]);
                if quad >= 4 {
                    let early = _mm_sha256msg1_epu32(w[quad % 4], w[(quad + 1) % 4]);
                    let middle = _mm_alignr_epi8::<4>(w[(quad + 3) % 4], w[(quad + 2) % 4]);
                    w[quad % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(early, middle), w[(quad + 3) % 4]);
                }
                let input = _mm_add_epi32(w[quad % 4], constants);
                *cdgh = _mm_sha256rnds2_epu32(*cdgh, *abef, input);
                *abef = _mm_sha256rnds2_epu32(*abef, *cdgh, _mm_shuffle_epi32::<0x0e>(input));
            });
        });
        unroll!(i in [0 1] below (N) {
            let feba = _mm_add_epi32(working[i][0], start[i][0]);
            let hgdc = _mm_add_epi32(working[i][1], start[i][1]);
            state[0].0[first + i].0 = _mm_shuffle_epi32::<0xb1>(_mm_unpackhi_epi64(feba, hgdc));
            state[1].0[first + i].0 = _mm_shuffle_epi32::<0xb1>(_mm_unpacklo_epi64(feba, hgdc));
        });
    }
}
