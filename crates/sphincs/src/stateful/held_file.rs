use std::path::Path;
use std::{fmt, io};

use zeroize::Zeroizing;

use crate::disk::{Access, FileId, LockedFile, doing, journal};
use crate::error::Error;
use crate::secret;

/// A file that no signer changes while this value lives; see [`FileStore::hold`](crate::FileStore::hold).
pub struct HeldFile {
    file: LockedFile,
    bytes: Zeroizing<Vec<u8>>,
}

fn refuse(cause: &str) -> Result<(), Error> {
    Err(io::Error::other(cause).into())
}

impl HeldFile {
    pub(super) fn new(path: &Path, access: Access) -> io::Result<Self> {
        let file = LockedFile::open(path, access)?;
        Ok(Self { bytes: file.read()?, file })
    }

    /// Its contents.
    pub fn contents(&self) -> io::Result<Zeroizing<Vec<u8>>> {
        journal::contents(&self.bytes)
    }

    pub(super) fn id(&self) -> io::Result<FileId> {
        self.file.id()
    }

    /// Fails unless it has exactly one name.
    pub(super) fn check_links(&self) -> Result<(), Error> {
        if self.file.links()? > 1 {
            return refuse("the key file has several hard links; remove all but one");
        }
        self.check_not_deleted()
    }

    /// A key that has lost its name may by now go on in another file, from its old state.
    fn check_not_deleted(&self) -> Result<(), Error> {
        match self.file.links()? {
            0 => refuse("the key file was deleted or replaced while it was in use"),
            _ => Ok(()),
        }
    }

    /// Durably gives it new `contents`, unless someone has ignored the lock.
    pub(super) fn replace(&self, contents: &[u8]) -> Result<(), Error> {
        self.check_links()?;
        if !secret::equal(&self.file.read()?, &self.bytes) {
            return refuse("the key file was written to while it was in use");
        }
        self.file.replace(&self.bytes, contents).map_err(doing("store the key's new state"))?;
        self.check_not_deleted()
    }
}

impl fmt::Debug for HeldFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("HeldFile").field("path", &self.file.path()).finish_non_exhaustive()
    }
}
