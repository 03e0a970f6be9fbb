//! Key files: standard ones for SLH-DSA and our own for the rest, as PEM or binary. This module
//! knows their bytes, and nothing about keys.

mod aes_modes;
mod document;
pub(crate) mod encryption;
mod file;
pub(crate) mod own;
mod pbes2;
mod pem;
pub(crate) mod standard;
mod text;

pub(crate) use self::document::Document;
pub use self::document::KeyKind;
