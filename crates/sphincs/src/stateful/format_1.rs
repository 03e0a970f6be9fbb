//! Living beside the signers of format 1. They lock `KEY.lock`, write `KEY.next` and rename that
//! over the key.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::state::State;
use super::state_file::Known;
use crate::disk::{self, LockedFile, StagedFile, doing};
use crate::keyfile::{Document, Wanted, own};
use crate::secret;

/// A shorter start of a key's PEM has no secret, and could be any key's.
const MIN_LEFTOVER_LEN: usize = 128;

/// The format of the stateful key that such a signer would find in `file`.
pub(super) fn version(file: &[u8]) -> Option<u8> {
    let document = secret::wiping(|| Document::parse(file, Wanted::Stateful)).ok()?;
    own::version(&document.binary).filter(|_| document.kind.is_stateful())
}

fn beside(key: &Path, suffix: &str) -> io::Result<PathBuf> {
    let mut name = fs::canonicalize(key)?.into_os_string();
    name.push(suffix);
    Ok(name.into())
}

/// The file that such a signer locks for the key at `key`.
pub(super) fn lock_path(key: &Path) -> io::Result<PathBuf> {
    beside(key, ".lock")
}

/// Waits for that lock, which lasts until the file is closed.
pub(super) fn lock(key: &LockedFile) -> io::Result<File> {
    let path = lock_path(key.path())?;
    let lock = || {
        if !path.exists() {
            // It is the key's owner's from the start, also if root makes it.
            let mut staged = StagedFile::new(&path, cfg!(unix))?;
            staged.share_like(&key.metadata()?, true);
            staged.create().or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        }
        if !path.is_file() || fs::canonicalize(&path)? == fs::canonicalize(key.path())? {
            return Err(io::Error::other("it is not a regular file of its own"));
        }
        let file = File::options().write(true).open(&path).or_else(|_| File::open(&path))?;
        disk::lock::exclusive(&file).map(|()| file)
    };
    lock().map_err(doing(&format!("lock {path:?}")))
}

/// Removes the second working copy that such a signer left if it was killed: one of `states`, or the
/// start of one, and nothing else. No other file of that name is ours.
pub(super) fn remove_leftover(key: &LockedFile, states: [&[u8]; 2]) -> io::Result<()> {
    let path = beside(key.path(), ".next")?;
    let Ok(left) = disk::read_unlocked(&path) else { return Ok(()) };
    if left.len() < MIN_LEFTOVER_LEN || path.is_symlink() || !key.is_in_place()? {
        // It is nobody's secret, or it may be the key itself.
        return Ok(());
    }
    let is_copy_of = |state: State| {
        let pem = secret::wiping(|| state.early_document(1).map(|document| document.to_pem()));
        let start = pem.as_ref().and_then(|pem| pem.as_bytes().get(..left.len()));
        start.is_some_and(|start| secret::equal(start, &left))
    };
    let mut states =
        states.into_iter().filter_map(|state| State::decode(state, Known::default()).ok());
    if states.any(is_copy_of) {
        fs::remove_file(&path).map_err(doing(&format!("remove its copy {path:?}")))?;
    }
    Ok(())
}
