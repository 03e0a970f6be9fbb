//! Where a message comes from, and the hashes that may stand for it.

mod pending;
mod prehash;
mod reader;

pub(crate) use self::pending::Pending;
pub(crate) use self::reader::{Message, once, rewinding};
