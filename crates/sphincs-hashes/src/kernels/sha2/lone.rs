//! One compression of a block of bytes: a loop of rounds when built for size, and otherwise the
//! `sha2` crate's, which takes 7 KB of a Cortex-M3's flash for SHA-256 and 27 KB for SHA-512.

use core::slice;

use super::rounds::{constant, extend, round};
use crate::cpu::proof::Portable;
use crate::lanes::Words;
use crate::lanes::scalar::{Scalar32, Scalar64};

macro_rules! compress {
    ($($name:ident: $word:ty, $lane:ty, $rounds:literal, $unrolled:ident;)*) => { $(
        #[cfg_attr(not(for_size), inline(always))]
        pub fn $name(state: &mut [$word; 8], block: &[u8; 16 * size_of::<$word>()]) {
            static CONSTANTS: [$word; $rounds] = {
                let mut constants = [0; _];
                let mut i = 0;
                while i < constants.len() {
                    constants[i] = constant(i, <$word>::BITS) as $word;
                    i += 1;
                }
                constants
            };
            if !cfg!(for_size) {
                return sha2::block_api::$unrolled(state, slice::from_ref(block));
            }
            let lane = |word: $word| <$lane>::splat(Portable, word.into());
            let mut w = [lane(0); 16];
            let mut working = [lane(0); 8];
            unroll!(i in [0 1 2 3 4 5 6 7] { working[i] = lane(state[i]); });
            for (i, &constant) in CONSTANTS.iter().enumerate() {
                w[i % 16] = match block.as_chunks().0.get(i) {
                    Some(&bytes) => lane(<$word>::from_be_bytes(bytes)),
                    None => extend(w[i % 16], w[(i + 1) % 16], w[(i + 9) % 16], w[(i + 14) % 16]),
                };
                round(&mut working, lane(constant) + w[i % 16]);
            }
            unroll!(i in [0 1 2 3 4 5 6 7] {
                state[i] = state[i].wrapping_add(working[i].only_word() as $word);
            });
        }
    )* };
}

compress! {
    compress_256: u32, Scalar32, 64, compress256;
    compress_512: u64, Scalar64, 80, compress512;
}
