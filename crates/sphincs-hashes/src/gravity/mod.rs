//! The hash of Gravity-SPHINCS.

mod hash;

pub use self::hash::Haraka;
