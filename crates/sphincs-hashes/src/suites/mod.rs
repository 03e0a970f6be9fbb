//! Each scheme's hash functions: a kernel plus that scheme's padding, masks or addresses.

pub mod gravity;
pub mod plus;
mod sha2_state;
pub mod sphincs256;
pub mod xmss;

pub use crate::engine::Hasher;
use crate::lanes::{Block, Piece, halves};

/// A node in every lane.
#[cfg_attr(optimized, inline(always))]
fn splat<B: Block>(node: &[u8; 32]) -> [B; 2] {
    let [front, back] = halves(node);
    [B::splat(front), B::splat(back)]
}

/// The XOR of two nodes.
#[cfg_attr(optimized, inline(always))]
fn xor<B: Block>(a: [B; 2], b: [B; 2]) -> [B; 2] {
    [a[0] ^ b[0], a[1] ^ b[1]]
}

/// The piece that is zero but for one byte.
#[cfg_attr(optimized, inline(always))]
const fn byte_at(position: usize, byte: u8) -> Piece {
    ((byte as u128) << (8 * position)).to_le_bytes()
}
