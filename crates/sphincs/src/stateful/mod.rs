//! XMSS^MT keys, which must never use an index twice.

mod file_store;
mod format_1;
mod key;
pub(crate) mod state;
mod store;

pub use self::file_store::{FileStore, HeldFile};
pub use self::key::StatefulKey;
pub use self::store::Store;
