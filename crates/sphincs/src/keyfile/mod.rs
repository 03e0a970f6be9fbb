//! Key files: the standards' and our own, as PEM or binary. This module knows their bytes,
//! and nothing about keys.

mod aes_modes;
mod blocks;
pub(crate) mod certificate;
mod comments;
mod document;
pub(crate) mod encryption;
mod file;
mod foreign;
pub(crate) mod identifier;
#[cfg(feature = "lms")]
pub(crate) mod old_key;
pub(crate) mod own;
mod pbes2;
mod pem;
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
pub(crate) mod prefix;
mod replace;
pub(crate) mod standard;
mod text;

pub use self::document::KeyKind;
pub(crate) use self::document::{Document, Entry, Wanted};
