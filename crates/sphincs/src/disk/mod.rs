//! Files that a kill or a race cannot leave torn, doubled or exposed.

mod file_id;
pub(crate) mod journal;
mod lock;
mod locked;
mod paths;
mod platform;
mod record;
mod staged;

pub(crate) use self::file_id::FileId;
pub use self::lock::{WaitHook, set_wait_hook};
pub(crate) use self::locked::Access;
pub use self::locked::FileLock;
pub(crate) use self::paths::{doing, is_special, link_target, read_small, remove_if_present};
pub(crate) use self::platform::{let_owner_write, share_like};
pub use self::record::Record;
pub(crate) use self::record::RecordFile;
pub use self::staged::StagedFile;
#[cfg(feature = "lms")]
pub(crate) use self::staged::sync_name;
