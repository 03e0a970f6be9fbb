//! Lane types: values that hold the same variable of several independent hash calls.
//!
//! An instruction set contributes a [`Vector`], one register. From it come the two layouts that
//! kernels use: [`Sliced`] keeps one word of every lane in a register, for ciphers made of
//! additions and rotations, and [`Packed`] keeps 16 bytes of a lane together, for the AES and SHA
//! instructions.
//!
//! Each value holds the [`Proof`](crate::cpu::proof::Proof) that the CPU has its instructions.

#![allow(unsafe_code)]

#[cfg(vectors = "aarch64")]
pub mod arm_aes;
#[cfg(vectors = "x86_64")]
pub mod avx2;
#[cfg(vectors = "x86_64")]
pub mod avx512;
#[cfg(feature = "emulated")]
pub mod emulated;
#[cfg(vectors = "aarch64")]
pub mod neon;
#[cfg(any(vectors = "x86_64", vectors = "aarch64", feature = "emulated"))]
pub mod packed;
pub mod piece;
pub mod scalar;
#[cfg(vectors = "wasm32")]
pub mod simd128;
mod sliced;
pub mod soft_aes;
#[cfg(vectors = "x86_64")]
pub mod sse;
mod traits;
#[cfg(any(vectors = "x86_64", vectors = "aarch64", vectors = "wasm32", feature = "emulated"))]
pub mod vector;

pub use self::piece::Piece;
pub use self::sliced::Sliced;
pub use self::traits::{Aes, Block, Straddle, Words};
