use std::io;
use std::ops::Range;
use std::path::PathBuf;

use sphincs_core::Index;
use zeroize::Zeroizing;

use super::guards::Guards;
use super::held_file::HeldFile;
use super::outline::Outline;
use super::store::{Store, every_index};
use crate::disk::{Access, FileId, Record, StagedFile, let_owner_write, link_target};
use crate::error::{Error, ErrorKind};
use crate::keys::VerifyingKey;

/// A [`Store`] that is one file on a local file system, and refuses to sign from a copy.
///
/// An update locks the file itself and changes it in place, through a journal at its end. So the
/// key keeps its owner and mode, and may be renamed at any moment. A signer that finds the lock
/// taken waits its turn. Symbolic links are followed, and a file with several hard links is refused.
/// Before a passphrase is removed, the mode becomes 0600.
///
/// Two guards refuse with [`Copied`](crate::ErrorKind::Copied) until the key is
/// [adopted](crate::StatefulKey::adopt):
///
/// - The *binding* names the file in which the key was stored, so a copy does not sign. The store
///   adds it to what it writes, and takes it off what it reads. So back up the file itself, and not
///   what [`load`](Store::load) gives.
/// - The user's [`Record`] notes the indices that have been used, so a restored backup or a seed that
///   is used again does not sign.
///
/// Contents that are no stateful key are kept as they are, without guards.
#[derive(Clone, Debug)]
pub struct FileStore {
    /// The path as it was given, for errors.
    pub(crate) name: PathBuf,
    pub(crate) path: PathBuf,
    pub(crate) record: Record,
    public: Option<VerifyingKey>,
}

impl FileStore {
    /// The store at `path`, with this user's record. Nothing is opened yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let name = path.into();
        // The key must not move when the working directory does.
        let path = std::path::absolute(&name).unwrap_or_else(|_| name.clone());
        Self { name, path, record: Record::default(), public: None }
    }

    /// The same store with another `record`, for a service that has no home folder or for a test.
    #[must_use]
    pub fn with_record(self, record: Record) -> Self {
        Self { record, ..self }
    }

    /// Waits until no signer is using the file, whatever it holds, and keeps them all away. That
    /// lets another key safely take its place.
    pub fn hold(&self) -> io::Result<HeldFile> {
        HeldFile::hold(&self.path)
    }

    /// The file that [`create`](Store::create) would make, before it gets its name.
    pub fn stage(&self, contents: &[u8]) -> Result<StagedFile, Error> {
        let staged = StagedFile::new(&link_target(&self.path), true)?;
        Ok(match self.guards(contents, staged.id()?)? {
            Some(guards) => staged.with(&guards.create()?),
            None => staged.with(contents),
        }?)
    }

    fn open(&self, access: Access) -> Result<HeldFile, Error> {
        HeldFile::new(&self.path, access).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(ErrorKind::NoKey, error),
            _ => error.into(),
        })
    }

    /// Opens the file for writing, after that has failed with `error`. People take the write
    /// permission from keys, but this kind has to change.
    fn make_writable(&self, error: Error) -> Result<HeldFile, Error> {
        let is_denied = error.as_io().map(io::Error::kind) == Some(io::ErrorKind::PermissionDenied);
        if !is_denied || let_owner_write(&self.path).is_err() {
            return Err(error);
        }
        self.open(Access::Write)
    }

    fn guards<'a>(&'a self, contents: &'a [u8], file: FileId) -> Result<Option<Guards<'a>>, Error> {
        Guards::new(contents, file, self.public.as_ref(), &self.record)
    }
}

impl Store for FileStore {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        let created = self.stage(contents).and_then(|mut staged| {
            staged.create()?;
            Ok(staged.sync_name()?)
        });
        created.map_err(|error| {
            let Some(kind) = error.as_io().map(io::Error::kind) else { return error };
            match kind {
                io::ErrorKind::AlreadyExists => {
                    let cause = io::Error::new(kind, "the key file already exists");
                    Error::new(ErrorKind::KeyExists, cause)
                }
                _ => io::Error::new(kind, format!("cannot store the key: {error}")).into(),
            }
        })
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        let contents = self.open(Access::Read)?.contents()?;
        match Outline::of(&contents)? {
            Some(key) => key.unbind(&contents),
            None => Ok(contents),
        }
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        // A read-only copy is refused as a copy, and stays read-only.
        let held = &self
            .open(Access::Write)
            .or_else(|error| self.check().and_then(|()| self.make_writable(error)))?;
        let contents = &held.contents()?;
        match self.guards(contents, held.file.id()?)? {
            Some(guards) => guards.update(held, change),
            None => held.replace(&change(contents)?),
        }
    }

    fn set_public_key(&mut self, public: &VerifyingKey) {
        self.public = Some(public.clone());
    }

    fn check(&mut self) -> Result<(), Error> {
        let held = &self.open(Access::Read)?;
        self.guards(&held.contents()?, held.file.id()?)?.map_or(Ok(()), |guards| guards.check())?;
        held.check_links()
    }

    fn adopt(
        &mut self,
        change: impl FnOnce(&[u8], Range<Index>) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let held = &self.open(Access::Write).or_else(|error| self.make_writable(error))?;
        let contents = &held.contents()?;
        match self.guards(contents, held.file.id()?)? {
            Some(guards) => guards.adopt(held, change),
            None => held.replace(&change(contents, every_index())?),
        }
    }
}
