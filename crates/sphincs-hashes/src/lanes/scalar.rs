//! A single lane, in general registers.

use core::array;
use core::ops::{Add, BitAnd, BitXor, Not};

use super::piece::Piece;
use super::traits::Words;
use crate::cpu::proof::{Portable, Proof};

macro_rules! scalar {
    ($(#[$doc:meta])* $name:ident, $word:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<P = Portable>($word, P);

        scalar!(@operator $name, Add, add, <$word>::wrapping_add);
        scalar!(@operator $name, BitXor, bitxor, <$word>::bitxor);
        scalar!(@operator $name, BitAnd, bitand, <$word>::bitand);

        impl<P> Not for $name<P> {
            type Output = Self;

            #[cfg_attr(optimized, inline(always))]
            fn not(self) -> Self {
                Self(!self.0, self.1)
            }
        }

        impl<P: Proof> Words for $name<P> {
            type Proof = P;
            const BITS: u32 = <$word>::BITS;
            const WIDTH: usize = 1;
            const IS_LONE: bool = true;

            #[cfg_attr(optimized, inline(always))]
            fn proof(self) -> P {
                self.1
            }

            #[cfg_attr(optimized, inline(always))]
            fn splat(proof: P, word: u64) -> Self {
                Self(word as $word, proof)
            }

            #[cfg_attr(optimized, inline(always))]
            fn from_fn(proof: P, word: impl Fn(usize) -> u16) -> Self {
                Self(word(0).into(), proof)
            }

            #[cfg_attr(optimized, inline(always))]
            fn gather<const K: usize>(proof: P, piece: impl Fn(usize) -> Piece) -> [Self; K] {
                let piece = piece(0);
                array::from_fn(|i| Self(<$word>::from_le_bytes(piece.as_chunks().0[i]), proof))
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
                Self(self.0 << by, self.1)
            }

            #[cfg_attr(optimized, inline(always))]
            fn shr(self, by: u32) -> Self {
                Self(self.0 >> by, self.1)
            }

            #[cfg_attr(optimized, inline(always))]
            fn rotl(self, by: u32) -> Self {
                Self(self.0.rotate_left(by), self.1)
            }

            #[cfg_attr(optimized, inline(always))]
            fn swap_bytes(self) -> Self {
                Self(self.0.swap_bytes(), self.1)
            }

            #[cfg_attr(optimized, inline(always))]
            fn only_word(self) -> u64 {
                self.0.into()
            }
        }
    };
    (@operator $name:ident, $trait:ident, $method:ident, $function:expr) => {
        impl<P> $trait for $name<P> {
            type Output = Self;

            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self($function(self.0, other.0), self.1)
            }
        }
    };
}

scalar! {
    /// A 32-bit word. Kernels may use the instructions of its proof.
    Scalar32, u32
}

scalar! {
    /// A 64-bit word. Kernels may use the instructions of its proof.
    Scalar64, u64
}
