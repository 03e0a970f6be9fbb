//! Where a message comes from, and the hashes that may stand for it.

mod prehash;
mod reader;

pub use self::prehash::Prehash;
pub(crate) use self::reader::{Message, once, rewinding};
