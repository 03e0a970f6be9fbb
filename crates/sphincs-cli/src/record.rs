//! The user's record of signatures, which all keys of one run share.

use std::path::Path;
use std::sync::LazyLock;

use sphincs::{FileStore, Record};

use crate::notes;

static RECORD: LazyLock<Record> = LazyLock::new(Record::default);

pub fn get() -> Record {
    RECORD.clone()
}

/// The store of the stateful key at `path`.
pub fn store(path: &Path) -> FileStore {
    FileStore::new(path).with_record(get())
}

/// Says so if the record has missed something in this run.
pub fn warn_of_failure() {
    if let Some(failure) = RECORD.failure() {
        notes::warn(&format!("{failure}; set XDG_STATE_HOME to a folder that lasts"));
    }
}
