//! Lane types for any CPU. The permutations come from the RustCrypto crates, which are constant
//! time and may find faster instructions by themselves.

use core::array;
use core::num::Wrapping;
use core::ops::{BitAnd, BitXor};

use aes::hazmat;

use super::{Aes, Block, Piece, Words};

/// A single 32-bit lane.
pub(super) type Scalar32 = Wrapping<u32>;
/// A single 64-bit lane.
pub(super) type Scalar64 = Wrapping<u64>;

/// The number that 4 or 8 bytes encode.
#[cfg_attr(optimized, inline(always))]
pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => u64::from_le_bytes(bytes.as_chunks().0[0]),
    }
}

#[inline(never)]
fn out_of_line<R>(work: impl FnOnce() -> R) -> R {
    work()
}

macro_rules! scalar_words {
    ($word:ty, $with_keccak:expr, $compress:path) => {
        impl Words for Wrapping<$word> {
            const BITS: u32 = <$word>::BITS;
            const WIDTH: usize = 1;

            #[cfg_attr(optimized, inline(always))]
            fn enter<R>(work: impl FnOnce() -> R) -> R {
                out_of_line(work)
            }

            #[cfg_attr(optimized, inline(always))]
            fn splat(word: u64) -> Self {
                Self(word as $word)
            }

            #[cfg_attr(optimized, inline(always))]
            fn gather<const K: usize>(piece: impl Fn(usize) -> Piece) -> [Self; K] {
                let piece = piece(0);
                array::from_fn(|i| Self(<$word>::from_le_bytes(piece.as_chunks().0[i])))
            }

            #[cfg_attr(optimized, inline(always))]
            fn scatter<const K: usize>(words: [Self; K], mut put: impl FnMut(usize, Piece)) {
                let mut piece = Piece::default();
                for (bytes, word) in piece.as_chunks_mut().0.iter_mut().zip(words) {
                    *bytes = word.0.to_le_bytes();
                }
                put(0, piece);
            }

            #[cfg_attr(optimized, inline(always))]
            fn shl(self, by: u32) -> Self {
                Self(self.0 << by)
            }

            #[cfg_attr(optimized, inline(always))]
            fn shr(self, by: u32) -> Self {
                Self(self.0 >> by)
            }

            #[cfg_attr(optimized, inline(always))]
            fn rotl(self, by: u32) -> Self {
                Self(self.0.rotate_left(by))
            }

            #[cfg_attr(optimized, inline(always))]
            fn swap_bytes(self) -> Self {
                Self(self.0.swap_bytes())
            }

            #[inline]
            fn keccak(state: &mut [Self; 25]) {
                let mut words = array::from_fn(|i| state[i].0);
                $with_keccak(&keccak::Keccak::new(), |permute: fn(&mut _)| permute(&mut words));
                *state = array::from_fn(|i| Self(words[i]));
            }

            #[inline]
            fn sha2(state: &mut [Self; 8], block: [Self; 16]) {
                let (mut words, mut bytes) = (array::from_fn(|i| state[i].0), [0; _]);
                for (bytes, word) in bytes.as_chunks_mut().0.iter_mut().zip(block) {
                    *bytes = word.0.to_be_bytes();
                }
                $compress(&mut words, &[bytes]);
                *state = array::from_fn(|i| Self(words[i]));
            }
        }
    };
}

scalar_words!(u32, keccak::Keccak::with_p800::<12>, sha2::block_api::compress256);
scalar_words!(u64, keccak::Keccak::with_f1600, sha2::block_api::compress512);

/// AES rounds on `N` lanes. In software, eight cost as much as two single ones.
#[derive(Clone, Copy)]
pub(super) struct SoftAes<const N: usize>([Piece; N]);

impl<const N: usize> SoftAes<N> {
    #[inline]
    fn combine(self, other: Self, byte: impl Fn(u8, u8) -> u8) -> Self {
        Self(array::from_fn(|lane| array::from_fn(|i| byte(self.0[lane][i], other.0[lane][i]))))
    }
}

impl<const N: usize> BitXor for SoftAes<N> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        self.combine(other, u8::bitxor)
    }
}

impl<const N: usize> BitAnd for SoftAes<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, u8::bitand)
    }
}

impl<const N: usize> Block for SoftAes<N> {
    const WIDTH: usize = N;

    fn enter<R>(work: impl FnOnce() -> R) -> R {
        out_of_line(work)
    }

    fn splat(piece: Piece) -> Self {
        Self([piece; N])
    }

    fn gather(piece: impl Fn(usize) -> Piece) -> Self {
        Self(array::from_fn(piece))
    }

    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        self.0.into_iter().enumerate().for_each(|(lane, piece)| put(lane, piece));
    }

    fn add_bytes(self, other: Self) -> Self {
        self.combine(other, u8::wrapping_add)
    }
}

impl<const N: usize> Aes for SoftAes<N> {
    #[inline(never)]
    fn round(mut self, key: Self) -> Self {
        let blocks = aes::Block::cast_slice_from_core_mut(&mut self.0);
        let keys = aes::Block::cast_slice_from_core(&key.0);
        match ((&mut *blocks).try_into(), keys.try_into()) {
            (Ok(blocks), Ok(keys)) => hazmat::cipher_round_par(blocks, keys),
            _ => blocks
                .iter_mut()
                .zip(keys)
                .for_each(|(block, key)| hazmat::cipher_round(block, key)),
        }
        self
    }

    fn last_round(self, key: Self) -> Self {
        let mut mixed = self.round(Self::zero());
        mixed.0.iter_mut().for_each(|piece| hazmat::inv_mix_columns(piece.into()));
        mixed ^ key
    }

    #[inline]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        let (len, mut halves) = (bits as usize / 8, [self; 2]);
        for lane in 0..N {
            for word in 0..32 / len {
                let from = if word % 2 == 0 { &self.0[lane] } else { &other.0[lane] };
                let to = &mut halves[word * len / 16].0[lane][word * len % 16..][..len];
                to.copy_from_slice(&from[word / 2 * len..][..len]);
            }
        }
        halves
    }
}
