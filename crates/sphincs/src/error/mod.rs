//! Errors, and what they may say.

mod kinds;
pub(crate) mod names;

pub use self::kinds::{Error, ErrorKind};
