//! SLH-DSA and round-2 SPHINCS+.

#[cfg(feature = "sphincs-plus")]
pub(crate) mod cost;
#[cfg(feature = "sphincs-plus")]
mod custom;
#[cfg(any(feature = "slh-dsa", feature = "sphincs-plus"))]
pub(crate) mod operations;
mod set;

pub(crate) use self::set::SlhSet;
#[cfg(feature = "sphincs-plus")]
pub(crate) use self::set::Suite;
