//! What an instruction set must offer, and the word lanes that follow from it.

use core::ops::{Add, BitAnd, BitXor, Not};

use sphincs_core::Node;

use super::piece::{Piece, halves};
use super::traits::Words;
use crate::cpu::proof::Proof;

/// An argument of [`Vector::shuffle`], in a constant.
macro_rules! table {
    (|$i:ident| $from:expr) => {{
        let mut table = [0; 16];
        let mut $i = 0;
        while $i < 16 {
            table[$i] = $from as u8;
            $i += 1;
        }
        table
    }};
}
#[cfg_attr(vectors = "wasm32", allow(unused_imports, reason = "it has no packed lanes"))]
pub(crate) use table;

/// One register, holding one or more pieces. Arguments named `bits` (32 or 64) and `by` are
/// constants once a kernel is inlined, so each method becomes an instruction or two.
pub trait Vector: Copy + 'static {
    type Proof: Proof;

    /// Pieces in the register.
    const PIECES: usize;
    /// As [`Words::IS_LONE`].
    const IS_LONE: bool = false;

    fn proof(self) -> Self::Proof;
    fn splat(proof: Self::Proof, piece: Piece) -> Self;
    fn splat_word(proof: Self::Proof, word: u64, bits: u32) -> Self;
    fn gather(proof: Self::Proof, piece: impl Fn(usize) -> Piece) -> Self;
    fn scatter(self, put: impl FnMut(usize, Piece));
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn add(self, other: Self, bits: u32) -> Self;
    fn shl(self, by: u32, bits: u32) -> Self;
    fn shr(self, by: u32, bits: u32) -> Self;

    /// Within each piece, byte `i` becomes byte `from[i]`, or zero if that is 0x80.
    fn shuffle(self, from: Piece) -> Self;

    /// As [`Aes::zip`](super::Aes::zip), within each piece.
    fn zip(self, other: Self, bits: u32) -> [Self; 2];

    /// The front and the back pieces of `node(i)` for each piece `i`.
    #[cfg_attr(optimized, inline(always))]
    fn gather_nodes<'n>(proof: Self::Proof, node: impl Fn(usize) -> &'n Node) -> [Self; 2] {
        [
            Self::gather(proof, inlined!(|i| halves(node(i))[0])),
            Self::gather(proof, inlined!(|i| halves(node(i))[1])),
        ]
    }

    /// The reverse, as [`Block::scatter_nodes`](super::Block::scatter_nodes) does it.
    #[cfg_attr(optimized, inline(always))]
    fn scatter_nodes([front, back]: [Self; 2], mut put: impl FnMut(usize, usize, &[u8])) {
        front.scatter(inlined!(|i, piece| put(i, 0, &piece)));
        back.scatter(inlined!(|i, piece| put(i, 16, &piece)));
    }

    /// As [`Words::xor_then_rotr`], on 64-bit words and by more than nothing.
    #[cfg_attr(optimized, inline(always))]
    fn xar<const BY: i32>(self, other: Self) -> Self {
        self.xor(other).rotl(64 - BY as u32, 64)
    }

    /// As [`Words::xor_rotated`], on 64-bit words.
    #[cfg_attr(optimized, inline(always))]
    fn rax1(self, other: Self) -> Self {
        self.xor(other.rotl(1, 64))
    }

    /// As [`Words::majority`].
    #[cfg_attr(optimized, inline(always))]
    fn majority(self, b: Self, c: Self) -> Self {
        self.xor(b).and(b.xor(c)).xor(b)
    }

    /// `tables`, but perhaps with their contents hidden from the compiler.
    #[cfg_attr(optimized, inline(always))]
    fn hide<T>(tables: &'static T) -> &'static T {
        tables
    }

    #[cfg_attr(optimized, inline(always))]
    fn rotl(self, by: u32, bits: u32) -> Self {
        rotate(self, by, bits)
    }

    #[cfg_attr(optimized, inline(always))]
    fn swap_bytes(self, bits: u32) -> Self {
        self.shuffle(if bits == 32 {
            const { table!(|i| i ^ 3) }
        } else {
            const { table!(|i| i ^ 7) }
        })
    }
}

/// [`Vector::rotl`] from shuffles and shifts.
#[cfg_attr(optimized, inline(always))]
pub(super) fn rotate<V: Vector>(words: V, by: u32, bits: u32) -> V {
    if by.is_multiple_of(8) {
        words.shuffle(V::hide(&ROTATIONS)[bits as usize / 64 % 2][by as usize / 8 % 8])
    } else {
        words.shl(by, bits).or(words.shr(bits - by, bits))
    }
}

/// For each word size, the shuffles that rotate left by whole bytes.
const ROTATIONS: [[Piece; 8]; 2] = {
    let mut tables = [[[0; 16]; 8]; 2];
    unroll!(bytes in [0 1 2 3 4 5 6 7] {
        tables[0][bytes] = table!(|i| i / 4 * 4 + (i + 8 - bytes) % 4);
        tables[1][bytes] = table!(|i| i / 8 * 8 + (i + 8 - bytes) % 8);
    });
    tables
};

/// A register with x86's AES rounds, which end with the key.
#[cfg(any(vectors = "x86_64", feature = "emulated"))]
pub trait AesVector: Vector {
    /// How many of them the CPU has.
    const REGISTERS: usize = 16;

    fn round(self, key: Self) -> Self;
    #[cfg_attr(not(feature = "gravity"), allow(dead_code, reason = "only AES itself has one"))]
    fn last_round(self, key: Self) -> Self;

    /// `self`, computed no later than here.
    #[cfg_attr(optimized, inline(always))]
    fn now(self) -> Self {
        self
    }
}

/// A register seen as words of `BITS` bits.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct VectorWords<V, const BITS: u32>(pub V);

impl<V: Vector, const BITS: u32> Add for VectorWords<V, BITS> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn add(self, other: Self) -> Self {
        Self(self.0.add(other.0, BITS))
    }
}

impl<V: Vector, const BITS: u32> BitXor for VectorWords<V, BITS> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0.xor(other.0))
    }
}

impl<V: Vector, const BITS: u32> BitAnd for VectorWords<V, BITS> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn bitand(self, other: Self) -> Self {
        Self(self.0.and(other.0))
    }
}

impl<V: Vector, const BITS: u32> Not for VectorWords<V, BITS> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn not(self) -> Self {
        Self(self.0.xor(V::splat_word(self.proof(), u64::MAX, 64)))
    }
}

impl<V: Vector, const BITS: u32> VectorWords<V, BITS> {
    /// Transposes the square of words that each piece of `K` registers forms.
    #[cfg_attr(optimized, inline(always))]
    fn transpose<const K: usize>(mut rows: [Self; K]) -> [Self; K] {
        rows[0].proof().inline(inlined!(|| Self::transpose_in_place(&mut rows)));
        rows
    }

    #[cfg_attr(optimized, inline(always))]
    fn transpose_in_place(square: &mut [Self]) {
        if let [Self(a), Self(b), Self(c), Self(d)] = square {
            let [ab_low, ab_high] = a.zip(*b, 32);
            let [cd_low, cd_high] = c.zip(*d, 32);
            [*a, *b] = ab_low.zip(cd_low, 64);
            [*c, *d] = ab_high.zip(cd_high, 64);
        } else if let [Self(a), Self(b)] = square {
            [*a, *b] = a.zip(*b, 64);
        }
    }
}

impl<V: Vector, const BITS: u32> Words for VectorWords<V, BITS> {
    type Proof = V::Proof;
    const BITS: u32 = BITS;
    const WIDTH: usize = V::PIECES * 128 / BITS as usize;
    const IS_LONE: bool = V::IS_LONE;

    #[cfg_attr(optimized, inline(always))]
    fn proof(self) -> V::Proof {
        self.0.proof()
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(proof: V::Proof, word: u64) -> Self {
        Self(V::splat_word(proof, word, BITS))
    }

    #[cfg_attr(optimized, inline(always))]
    fn from_fn(proof: V::Proof, word: impl Fn(usize) -> u16) -> Self {
        Self(V::gather(
            proof,
            inlined!(|i| {
                let mut words = 0u128;
                unroll!(j in [0 1 2 3] below (128 / BITS) {
                    words |= u128::from(word(i * 128 / BITS as usize + j)) << (j as u32 * BITS);
                });
                words.to_le_bytes()
            }),
        ))
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather<const K: usize>(proof: V::Proof, piece: impl Fn(usize) -> Piece) -> [Self; K] {
        let mut rows = [Self::splat(proof, 0); K];
        unroll!(row in [0 1 2 3] below (K) {
            rows[row].0 = V::gather(proof, inlined!(|i| piece(K * i + row)));
        });
        Self::transpose(rows)
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter<const K: usize>(words: [Self; K], mut put: impl FnMut(usize, Piece)) {
        let rows = Self::transpose(words);
        unroll!(row in [0 1 2 3] below (K) {
            rows[row].0.scatter(inlined!(|i, piece| put(K * i + row, piece)));
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather_nodes<'n, const K: usize>(
        proof: V::Proof,
        node: impl Fn(usize) -> &'n Node,
    ) -> [[Self; K]; 2] {
        let [mut front, mut back] = [[Self::splat(proof, 0); K]; 2];
        unroll!(row in [0 1 2 3] below (K) {
            [front[row].0, back[row].0] = V::gather_nodes(proof, inlined!(|i| node(K * i + row)));
        });
        [Self::transpose(front), Self::transpose(back)]
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter_nodes<const K: usize>(
        [front, back]: [[Self; K]; 2],
        mut put: impl FnMut(usize, usize, &[u8]),
    ) {
        let [front, back] = [Self::transpose(front), Self::transpose(back)];
        unroll!(row in [0 1 2 3] below (K) {
            V::scatter_nodes(
                [front[row].0, back[row].0],
                inlined!(|i, offset, bytes| put(K * i + row, offset, bytes)),
            );
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn shl(self, by: u32) -> Self {
        Self(self.0.shl(by, BITS))
    }

    #[cfg_attr(optimized, inline(always))]
    fn shr(self, by: u32) -> Self {
        Self(self.0.shr(by, BITS))
    }

    #[cfg_attr(optimized, inline(always))]
    fn rotl(self, by: u32) -> Self {
        if by == 0 { self } else { Self(self.0.rotl(by, BITS)) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn xor_then_rotr<const BY: i32>(self, other: Self) -> Self {
        if const { BITS == 64 && BY != 0 } {
            Self(self.0.xar::<BY>(other.0))
        } else {
            (self ^ other).rotl((64 - BY as u32) % BITS)
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn xor_rotated(self, other: Self) -> Self {
        if BITS == 64 { Self(self.0.rax1(other.0)) } else { self ^ other.rotl(1) }
    }

    #[cfg_attr(optimized, inline(always))]
    fn majority(self, b: Self, c: Self) -> Self {
        Self(self.0.majority(b.0, c.0))
    }

    #[cfg_attr(optimized, inline(always))]
    fn swap_bytes(self) -> Self {
        Self(self.0.swap_bytes(BITS))
    }
}
