//! The permutations and compression functions, each written once over a lane type.

pub mod aes256;
pub mod blake;
pub mod chacha;
pub mod haraka;
pub mod keccak;
pub mod sha2;
pub mod simpira;
