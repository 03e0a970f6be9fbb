//! Lane types: values that hold the same variable of several independent hash calls.
//!
//! An instruction set contributes a [`Vector`], one register. From it come the two layouts that
//! kernels use: [`Sliced`] keeps one word of every lane in a register, for ciphers made of
//! additions and rotations, and [`Packed`] keeps 16 bytes of a lane together, for the AES and SHA
//! instructions.
//!
//! # Safety
//!
//! The register types execute instructions that a CPU may lack, behind safe methods. That is sound
//! because they are private to this module: they reach other code only as a type argument, from
//! `select`, which asks for a [`Cpu`](crate::backend::Cpu) that has the instructions.

#![allow(unsafe_code)]

/// The body of `enter` for a register type: a function that is compiled with `$features`.
#[cfg(any(vectors = "x86_64", vectors = "aarch64"))]
macro_rules! with_features {
    ($features:literal, $work:expr) => {{
        #[inline(never)]
        #[target_feature(enable = $features)]
        fn enter<Register, R>(work: impl FnOnce() -> R) -> R {
            let result = work();
            // An aligned local aligns the frame. Without it, wide registers spill across cache
            // lines whenever the caller's stack happens to lie badly, which can cost 50%. Put
            // before `work`, it would give that an unwinding path, and triple the compile time.
            if const { size_of::<Register>() > 16 } {
                core::hint::black_box(&mut core::mem::MaybeUninit::<Register>::uninit());
            }
            result
        }
        // SAFETY: a register type is only used on CPUs with its features (see the module).
        unsafe { enter::<Self, _>($work) }
    }};
}

#[cfg(vectors = "aarch64")]
mod arm_aes;
#[cfg(vectors = "aarch64")]
mod arm_sha;
#[cfg(vectors = "x86_64")]
mod avx2;
#[cfg(vectors = "x86_64")]
mod avx512;
#[cfg(vectors = "x86_64")]
mod bmi;
#[cfg(feature = "emulated")]
mod emulated;
#[cfg(vectors = "aarch64")]
mod neon;
#[cfg(any(vectors = "x86_64", vectors = "aarch64", feature = "emulated"))]
mod packed;
mod portable;
mod select;
#[cfg(vectors = "x86_64")]
mod sha_ni;
mod sliced;
#[cfg(vectors = "x86_64")]
mod sse;
#[cfg(any(vectors = "x86_64", vectors = "aarch64", feature = "emulated"))]
mod vector;

use core::ops::{Add, BitAnd, BitXor, Not};

pub use sliced::Sliced;

/// Sixteen bytes.
pub type Piece = [u8; 16];

/// The two pieces of a node.
#[cfg_attr(optimized, inline(always))]
pub fn halves(node: &[u8; 32]) -> [Piece; 2] {
    let pieces = node.as_chunks().0;
    [pieces[0], pieces[1]]
}

/// A [`Piece`] in each lane.
pub trait Block: Copy + BitXor<Output = Self> + BitAnd<Output = Self> + 'static {
    /// The number of lanes.
    const WIDTH: usize;

    /// Runs `work`, which should be inlined, in a function of its own that has this type's
    /// instructions enabled.
    fn enter<R>(work: impl FnOnce() -> R) -> R;

    /// The same bytes in every lane.
    fn splat(piece: Piece) -> Self;

    /// `piece(i)` in lane `i`.
    fn gather(piece: impl Fn(usize) -> Piece) -> Self;

    /// Hands each lane's number and bytes to `put`.
    fn scatter(self, put: impl FnMut(usize, Piece));

    /// The sums of the bytes. What an overflow does is unspecified.
    fn add_bytes(self, other: Self) -> Self;

    /// Zeros.
    #[cfg_attr(optimized, inline(always))]
    fn zero() -> Self {
        Self::splat([0; 16])
    }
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
    /// Bits in a word.
    const BITS: u32;
    /// The number of lanes.
    const WIDTH: usize;

    /// As [`Block::enter`].
    fn enter<R>(work: impl FnOnce() -> R) -> R;

    /// The low bits of `word` in every lane.
    fn splat(word: u64) -> Self;

    /// Reads the little-endian words of `piece(i)` into lane `i`. `K` words fill a piece.
    fn gather<const K: usize>(piece: impl Fn(usize) -> Piece) -> [Self; K];

    /// The reverse of [`gather`](Self::gather).
    fn scatter<const K: usize>(words: [Self; K], put: impl FnMut(usize, Piece));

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

    /// Reverses each word's bytes.
    fn swap_bytes(self) -> Self;

    /// Keccak-p[800, 12] on 32-bit words, or Keccak-f[1600] on 64-bit ones.
    #[cfg_attr(optimized, inline(always))]
    fn keccak(state: &mut [Self; 25]) {
        crate::kernels::keccak::permute(state);
    }

    /// The SHA-256 or SHA-512 compression function.
    #[cfg_attr(optimized, inline(always))]
    fn sha2(state: &mut [Self; 8], block: [Self; 16]) {
        crate::kernels::sha2::compress(state, block);
    }
}

/// Lanes that do AES rounds.
pub trait Aes: Block {
    /// SubBytes, ShiftRows, MixColumns, then XOR with `key`.
    fn round(self, key: Self) -> Self;

    /// A round without MixColumns.
    fn last_round(self, key: Self) -> Self;

    /// Two rounds.
    #[cfg_attr(optimized, inline(always))]
    fn two_rounds(self, first_key: Self, second_key: Self) -> Self {
        self.round(first_key).round(second_key)
    }

    /// A Feistel step: two rounds, under `key` and then `other`. The result replaces both `self`
    /// and `other`. The caller runs `abreast` such steps side by side.
    #[cfg_attr(optimized, inline(always))]
    fn feistel(&mut self, key: Self, other: &mut Self, _abreast: usize) {
        *self = self.two_rounds(key, *other);
        *other = *self;
    }

    /// Interleaves the 32- or 64-bit words of two pieces, giving the front and the back half.
    fn zip(self, other: Self, bits: u32) -> [Self; 2];
}

/// Lanes that do SHA-256 or SHA-512. States and blocks are pieces of little-endian words.
pub trait Sha2: Block {
    /// Pieces in a block: 4 or 8. A state has half as many.
    const PIECES: usize;

    /// The compression function.
    fn compress(state: &mut [Self], block: &[Self]);

    /// Reverses each word's bytes, which turns a message into a block and a state into a digest.
    fn swap_words(self) -> Self;

    /// The last `overlap` bytes of `self`, from 1 to 15, followed by the first ones of `next`.
    fn straddle(self, next: Self, overlap: usize) -> Self;
}
