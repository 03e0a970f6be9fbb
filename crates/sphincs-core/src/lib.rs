//! Hash-based signature schemes, written once over the batched [`ShortHash`] trait.
//!
//! This crate needs neither `std` nor an allocator and names no hash function. Depend on the
//! `sphincs` crate to sign and verify; it re-exports the three items offered here, and its
//! `stream` module shows how to sign with a primitive of your own.
//!
//! The hidden modules are plumbing between this project's crates and may change in any release.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(test)]
extern crate std;

#[doc(hidden)]
pub mod flow;
#[doc(hidden)]
pub mod hash;
#[doc(hidden)]
pub mod params;
#[doc(hidden)]
pub mod parts;
#[doc(hidden)]
pub mod schemes;

pub use hash::{Address, Kind, ShortHash};
