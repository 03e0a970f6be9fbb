//! Waiting for a lock on a whole file, which lasts until the file is closed.

use std::fs::File;
use std::io;

pub(super) use self::system::shared;

/// Locks `file` against everyone else.
pub(crate) fn exclusive(file: &File) -> io::Result<()> {
    system::exclusive(file).map_err(|error| {
        if error.kind() != io::ErrorKind::Unsupported && !system::lacks_locks(&error) {
            return error;
        }
        let cause = "there are no file locks here, so two signers could use the same index";
        io::Error::new(io::ErrorKind::Unsupported, format!("{cause}: {error}"))
    })
}

/// The standard library has no locks on Android. Linux goes the same way, so that tests run it.
#[cfg(any(target_os = "linux", target_os = "android"))]
mod system {
    use rustix::fs::{FlockOperation, flock};
    use rustix::io::Errno;

    use super::*;

    pub fn exclusive(file: &File) -> io::Result<()> {
        Ok(flock(file, FlockOperation::LockExclusive)?)
    }

    pub fn shared(file: &File) -> io::Result<()> {
        Ok(flock(file, FlockOperation::LockShared)?)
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

    pub fn lacks_locks(_: &io::Error) -> bool {
        false
    }
}
