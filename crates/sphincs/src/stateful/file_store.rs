use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::format_1;
use super::store::Store;
use crate::disk::{Access, LockedFile, StagedFile, doing, journal};
use crate::error::Error;
use crate::secret;

/// A [`Store`] that is one file on a local file system.
///
/// An update locks the file itself and changes it in place, through a journal at its end. So the
/// key never has a second name, keeps its owner and mode, and may be renamed at any moment. A signer
/// that finds the lock taken waits its turn. Symbolic links are followed, and a file with several
/// hard links is refused, since restoring or syncing one of them would make it a copy.
///
/// Releases that know only version 1 of the key file's format lock `PATH.lock` instead. That lock is
/// taken too, unless the file holds a key of a later version, which they refuse.
#[derive(Debug)]
pub struct FileStore {
    path: PathBuf,
}

impl FileStore {
    /// The store at `path`. Nothing is opened yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        // The key must not move when the working directory does.
        Self { path: std::path::absolute(&path).unwrap_or(path) }
    }

    /// Waits until no signer is using the file, whatever it holds, and keeps them all away. That
    /// lets another key safely take its place.
    pub fn hold(&self) -> io::Result<HeldFile> {
        HeldFile::new(&self.path, Access::Hold, |version| version == Some(1))
    }

    /// The path of `PATH.lock`, beside the key's file, which must exist. Write nothing there:
    /// releases that know only version 1 of the format lock it.
    pub fn lock_path(&self) -> io::Result<PathBuf> {
        format_1::lock_path(&self.path)
    }
}

fn refuse<T>(cause: &str) -> Result<T, Error> {
    Err(io::Error::other(cause).into())
}

/// A file that no signer reads or changes while this value lives; see [`FileStore::hold`].
pub struct HeldFile {
    file: LockedFile,
    bytes: Zeroizing<Vec<u8>>,
    format_1_lock: Option<File>,
}

impl HeldFile {
    /// `shared` tells from the format of the file's key whether signers of format 1 may be using it.
    fn new(path: &Path, access: Access, shared: fn(Option<u8>) -> bool) -> io::Result<Self> {
        loop {
            let file = LockedFile::open(path, access)?;
            let bytes = file.read()?;
            if !shared(format_1::version(&bytes)) {
                return Ok(Self { file, bytes, format_1_lock: None });
            }
            let lock = format_1::lock(&file)?;
            // Whoever had that lock has put a new file in this one's place.
            if file.is_in_place()? {
                return Ok(Self { file, bytes, format_1_lock: Some(lock) });
            }
        }
    }

    /// Its contents.
    pub fn contents(&self) -> io::Result<Zeroizing<Vec<u8>>> {
        journal::contents(&self.bytes)
    }

    /// Fails if the key may by now go on in another file, from its old state.
    fn check_alone(&self) -> Result<(), Error> {
        match self.file.links()? {
            0 => refuse("the key file was deleted or replaced while it was in use"),
            // Under its new name, a signer of format 1 takes another lock.
            _ if self.format_1_lock.is_some() && !self.file.is_in_place()? => {
                refuse("the key file was moved while it was in use")
            }
            _ => Ok(()),
        }
    }
}

impl std::fmt::Debug for HeldFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("HeldFile").field("path", &self.file.path()).finish_non_exhaustive()
    }
}

impl Store for FileStore {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        let staged = StagedFile::new(&self.path, true).and_then(|staged| staged.with(contents));
        let mut staged = staged.map_err(doing("store the key"))?;
        staged.create().and_then(|()| staged.sync_name()).map_err(|error| match error.kind() {
            kind @ io::ErrorKind::AlreadyExists => {
                io::Error::new(kind, "the key file already exists")
            }
            _ => doing("store the key")(error),
        })?;
        Ok(())
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        Ok(journal::contents(&LockedFile::open(&self.path, Access::Read)?.read()?)?)
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        // Contents that are no key may be one that another `Store` has wrapped.
        let held = HeldFile::new(&self.path, Access::Write, |version| version <= Some(1))?;
        let old = held.contents()?;
        let contents = change(&old)?;
        held.check_alone()?;
        if held.file.links()? > 1 {
            return refuse("the key file has several hard links; remove all but one");
        }
        if !secret::equal(&held.file.read()?, &held.bytes) {
            return refuse("the key file was written to while it was in use");
        }
        if held.format_1_lock.is_some() {
            format_1::remove_leftover(&held.file, [&old, &contents])?;
        }
        held.file.replace(&held.bytes, &contents).map_err(doing("store the key's new state"))?;
        held.check_alone()
    }
}
