//! The hash primitives of the `sphincs` crate, with vector back ends chosen at run time.
//!
//! Everything here is plumbing between this project's crates and may change in any release.
//! Depend on `sphincs` instead.

#![no_std]

/// Repeats a block for each listed value, so that indices and rotations are constants.
///
/// Values that are not `below` a bound are dropped before inlining, which saves much compile time.
macro_rules! unroll {
    ($i:ident in [$($value:literal)*] below ($bound:expr) $body:block) => {
        $(if const { $value < $bound } { let $i: usize = $value; $body })*
    };
    (const $i:ident in [$($value:literal)*] $body:block) => { $({ const $i: usize = $value; $body })* };
    ($i:ident in [$($value:literal)*] $body:block) => { $({ let $i: usize = $value; $body })* };
}

/// Calls a type's `gather` with a closure that is always inlined. Out of line, it would be compiled
/// without the caller's instructions.
macro_rules! gather {
    ($type:ty, |$lane:ident| $value:expr) => {
        <$type>::gather(
            #[inline(always)]
            |$lane| $value,
        )
    };
}

#[doc(hidden)]
pub mod backend;
mod engine;
mod kernels;
mod lanes;
#[cfg(feature = "loan")]
#[doc(hidden)]
pub mod loan;
#[doc(hidden)]
pub mod suites;
#[cfg(all(feature = "valgrind", target_arch = "x86_64"))]
#[doc(hidden)]
pub mod valgrind;

/// Marks bytes that were derived from a secret as public, for the constant-time check. In any
/// other build it does nothing.
#[doc(hidden)]
#[inline(always)]
pub fn declassify(_bytes: &mut [u8]) {
    #[cfg(all(feature = "valgrind", target_arch = "x86_64"))]
    valgrind::declassify(_bytes);
}
