//! Files that a kill or a race cannot leave torn, doubled or exposed.

mod context;
pub(crate) mod journal;
pub(crate) mod lock;
mod locked;
mod platform;
mod staged;

pub(crate) use self::context::doing;
pub(crate) use self::locked::{Access, LockedFile, read_unlocked};
pub use self::staged::StagedFile;
