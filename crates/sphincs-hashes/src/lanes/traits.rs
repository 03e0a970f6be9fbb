use core::ops::{Add, BitAnd, BitXor, Not};

use sphincs_core::Node;

use super::piece::{Piece, byte_at, halves};
use crate::cpu::proof::Proof;

/// A [`Piece`] in each lane.
pub trait Block: Copy + BitXor<Output = Self> + BitAnd<Output = Self> + 'static {
    type Proof: Proof;

    /// The number of lanes.
    const WIDTH: usize;

    fn proof(self) -> Self::Proof;

    /// The same bytes in every lane.
    fn splat(proof: Self::Proof, piece: Piece) -> Self;

    /// `piece(i)` in lane `i`.
    fn gather(proof: Self::Proof, piece: impl Fn(usize) -> Piece) -> Self;

    /// Hands each lane's number and bytes to `put`.
    fn scatter(self, put: impl FnMut(usize, Piece));

    /// `node(i)` in lane `i`.
    #[cfg_attr(optimized, inline(always))]
    fn gather_nodes<'n>(proof: Self::Proof, node: impl Fn(usize) -> &'n Node) -> [Self; 2] {
        [
            Self::gather(proof, inlined!(|lane| halves(node(lane))[0])),
            Self::gather(proof, inlined!(|lane| halves(node(lane))[1])),
        ]
    }

    /// Hands `put` each lane's number, and bytes of its node with their offset: of the first
    /// piece, or of both.
    #[cfg_attr(optimized, inline(always))]
    fn scatter_nodes<const N: usize>(pieces: [Self; N], mut put: impl FnMut(usize, usize, &[u8])) {
        unroll!(i in [0 1] below (N) {
            pieces[i].scatter(inlined!(|lane, piece| put(lane, 16 * i, &piece)));
        });
    }

    /// The sums of the bytes. What an overflow does is unspecified.
    fn add_bytes(self, other: Self) -> Self;

    /// In lane `i`, zeros but for `bytes(i)` at two `places`.
    #[cfg_attr(optimized, inline(always))]
    fn place(proof: Self::Proof, places: [usize; 2], bytes: impl Fn(usize) -> [u8; 2]) -> Self {
        Self::gather(
            proof,
            inlined!(|lane| {
                let [a, b] = bytes(lane);
                let [a, b] = [byte_at(places[0], a), byte_at(places[1], b)];
                (u128::from_le_bytes(a) | u128::from_le_bytes(b)).to_le_bytes()
            }),
        )
    }

    /// Zeros.
    #[cfg_attr(optimized, inline(always))]
    fn zero(proof: Self::Proof) -> Self {
        Self::splat(proof, [0; 16])
    }

    /// The same node in every lane.
    #[cfg_attr(optimized, inline(always))]
    fn splat_node(proof: Self::Proof, node: &Node) -> [Self; 2] {
        let [front, back] = halves(node);
        [Self::splat(proof, front), Self::splat(proof, back)]
    }

    /// The XOR of two nodes.
    #[cfg_attr(optimized, inline(always))]
    fn xor_nodes(a: [Self; 2], b: [Self; 2]) -> [Self; 2] {
        [a[0] ^ b[0], a[1] ^ b[1]]
    }
}

/// Lanes whose bytes can move within a piece.
pub trait Straddle: Block {
    /// The last `overlap` bytes of `self`, from 1 to 15, followed by the first ones of `next`.
    fn straddle(self, next: Self, overlap: usize) -> Self;
}

/// A 32- or 64-bit word in each lane.
pub trait Words:
    Copy
    + Add<Output = Self>
    + BitXor<Output = Self>
    + BitAnd<Output = Self>
    + Not<Output = Self>
    + 'static
{
    type Proof: Proof;

    /// Bits in a word.
    const BITS: u32;
    /// The number of lanes.
    const WIDTH: usize;
    /// Whether the type is for leftovers only, so that all its calls share one copy of a kernel.
    const IS_LONE: bool;

    fn proof(self) -> Self::Proof;

    /// The low bits of `word` in every lane.
    fn splat(proof: Self::Proof, word: u64) -> Self;

    /// `word(i)` in lane `i`.
    fn from_fn(proof: Self::Proof, word: impl Fn(usize) -> u16) -> Self;

    /// Reads the little-endian words of `piece(i)` into lane `i`. `K` words fill a piece.
    fn gather<const K: usize>(proof: Self::Proof, piece: impl Fn(usize) -> Piece) -> [Self; K];

    /// The reverse of [`gather`](Self::gather).
    fn scatter<const K: usize>(words: [Self; K], put: impl FnMut(usize, Piece));

    /// As [`Block::gather_nodes`].
    #[cfg_attr(optimized, inline(always))]
    fn gather_nodes<'n, const K: usize>(
        proof: Self::Proof,
        node: impl Fn(usize) -> &'n Node,
    ) -> [[Self; K]; 2] {
        [
            Self::gather(proof, inlined!(|lane| halves(node(lane))[0])),
            Self::gather(proof, inlined!(|lane| halves(node(lane))[1])),
        ]
    }

    /// As [`Block::scatter_nodes`], of both pieces.
    #[cfg_attr(optimized, inline(always))]
    fn scatter_nodes<const K: usize>(
        [front, back]: [[Self; K]; 2],
        mut put: impl FnMut(usize, usize, &[u8]),
    ) {
        Self::scatter(front, inlined!(|lane, piece| put(lane, 0, &piece)));
        Self::scatter(back, inlined!(|lane, piece| put(lane, 16, &piece)));
    }

    /// Shifts left by less than a word.
    fn shl(self, by: u32) -> Self;

    /// Shifts right by less than a word.
    fn shr(self, by: u32) -> Self;

    /// Rotates left by less than a word.
    fn rotl(self, by: u32) -> Self;

    /// Rotates right by less than a word, and more than nothing.
    #[cfg_attr(optimized, inline(always))]
    fn rotr(self, by: u32) -> Self {
        self.rotl(Self::BITS - by)
    }

    /// `self ^ other`, rotated right by `BY`, which is below 64, modulo the word's size.
    #[cfg_attr(optimized, inline(always))]
    fn xor_then_rotr<const BY: i32>(self, other: Self) -> Self {
        (self ^ other).rotl((64 - BY as u32) % Self::BITS)
    }

    /// `self ^ other.rotl(1)`.
    #[cfg_attr(optimized, inline(always))]
    fn xor_rotated(self, other: Self) -> Self {
        self ^ other.rotl(1)
    }

    /// Each bit as at least two of the three words have it.
    #[cfg_attr(optimized, inline(always))]
    fn majority(self, b: Self, c: Self) -> Self {
        ((self ^ b) & (b ^ c)) ^ b
    }

    /// Reverses each word's bytes.
    fn swap_bytes(self) -> Self;

    /// The word of a type that has a single lane.
    fn only_word(self) -> u64 {
        unreachable!("a vector has several lanes")
    }
}

/// Lanes that do AES rounds.
pub trait Aes: Block {
    /// SubBytes, ShiftRows, MixColumns, then XOR with `key`.
    fn round(self, key: Self) -> Self;

    /// A round without MixColumns.
    #[cfg_attr(not(feature = "gravity"), allow(dead_code, reason = "only AES itself has one"))]
    fn last_round(self, key: Self) -> Self;

    /// Two rounds.
    #[cfg_attr(optimized, inline(always))]
    fn two_rounds(self, first_key: Self, second_key: Self) -> Self {
        self.round(first_key).round(second_key)
    }

    /// A Feistel step: two rounds, under `key` and then `other`. The result replaces both `self`
    /// and `other`. The caller runs a step for every two of its `PIECES` side by side.
    #[cfg_attr(optimized, inline(always))]
    fn feistel<const PIECES: usize>(&mut self, key: Self, other: &mut Self) {
        *self = self.two_rounds(key, *other);
        *other = *self;
    }

    /// Interleaves the 32- or 64-bit words of two pieces, giving the front and the back half.
    fn zip(self, other: Self, bits: u32) -> [Self; 2];
}
