//! Waiting for a lock on a whole file.

use std::fs::File;
use std::io;
use std::ops::Deref;

use sphincs_hashes::process::Process;

/// An open file whose lock, if it takes one, ends when this value is dropped.
///
/// Closing the file would not do that. A forked child shares its parent's open files, and a lock
/// lasts until the last of them is closed.
#[derive(Debug)]
pub(super) struct Lockable {
    file: File,
    opener: Process,
}

impl Lockable {
    pub(super) fn new(file: File) -> Self {
        Self { file, opener: Process::current() }
    }

    /// Locks it against everyone else.
    pub(super) fn lock_exclusive(&self) -> io::Result<()> {
        system::exclusive(&self.file).map_err(|error| {
            if error.kind() != io::ErrorKind::Unsupported && !system::lacks_locks(&error) {
                return error;
            }
            let cause = "there are no file locks here, so two signers could use the same index";
            io::Error::new(io::ErrorKind::Unsupported, format!("{cause}: {error}"))
        })
    }

    /// Locks it against writers.
    pub(super) fn lock_shared(&self) -> io::Result<()> {
        system::shared(&self.file)
    }

    /// Whether this process has it from a parent, which may end the lock at any moment.
    pub(super) fn is_inherited(&self) -> bool {
        !self.opener.is_current()
    }
}

impl Deref for Lockable {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl Drop for Lockable {
    fn drop(&mut self) {
        // A child would end its parent's lock.
        if !self.is_inherited() {
            let _ = system::unlock(&self.file);
        }
    }
}

/// The standard library has no locks on Android. Linux goes the same way, so that tests run it.
#[cfg(any(target_os = "linux", target_os = "android"))]
mod system {
    use rustix::fs::{FlockOperation, flock};
    use rustix::io::{Errno, retry_on_intr};

    use super::*;

    pub fn exclusive(file: &File) -> io::Result<()> {
        Ok(retry_on_intr(|| flock(file, FlockOperation::LockExclusive))?)
    }

    pub fn shared(file: &File) -> io::Result<()> {
        Ok(retry_on_intr(|| flock(file, FlockOperation::LockShared))?)
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        Ok(flock(file, FlockOperation::Unlock)?)
    }

    /// NFS without its lock service says this.
    pub fn lacks_locks(error: &io::Error) -> bool {
        Errno::from_io_error(error) == Some(Errno::NOLCK)
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
mod system {
    use super::*;

    pub fn exclusive(file: &File) -> io::Result<()> {
        file.lock()
    }

    pub fn shared(file: &File) -> io::Result<()> {
        file.lock_shared()
    }

    pub fn unlock(file: &File) -> io::Result<()> {
        file.unlock()
    }

    pub fn lacks_locks(_: &io::Error) -> bool {
        false
    }
}
