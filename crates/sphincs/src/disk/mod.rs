//! Files that a kill or a race cannot leave torn, doubled or exposed.

mod context;
mod file_id;
pub(crate) mod journal;
mod lock;
mod locked;
mod platform;
mod record;
mod staged;
mod waiting;

pub(crate) use self::context::doing;
pub(crate) use self::file_id::FileId;
pub use self::locked::FileLock;
pub(crate) use self::locked::{Access, LockedFile};
pub(crate) use self::platform::let_owner_write;
pub use self::record::Record;
pub(crate) use self::record::RecordFile;
pub use self::staged::StagedFile;
pub use self::waiting::{WaitHook, set_wait_hook};
