//! Files that a kill or a race cannot leave torn, doubled or exposed.

pub(crate) mod journal;
mod locked;
mod platform;
mod staged;

use std::io;

pub(crate) use self::locked::{Access, LockedFile, read_unlocked};
pub use self::staged::Staged;

/// Says in an error what could not be done, and keeps its kind.
pub(crate) fn doing(what: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {what}: {error}"))
}
