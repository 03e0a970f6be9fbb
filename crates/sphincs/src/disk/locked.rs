use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::file_id::FileId;
use super::journal::{self, Medium};
use super::lock::{Lockable, Mode};
use super::paths::{MAX_LEN, doing};
use super::platform;
use crate::secret;

/// What a file is locked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// Reading, beside other readers.
    Read,
    /// Reading, with everyone else kept away.
    Hold,
    /// Writing, with everyone else kept away.
    Write,
}

/// A lock on a file of any kind, which follows it through any rename and ends when this is dropped.
///
/// A [`StagedFile`](super::StagedFile) is locked too. So a program that holds this while it replaces a
/// file, and keeps the staged file until it has written a second one, takes turns with others that do.
#[derive(Debug)]
pub struct FileLock {
    file: Lockable,
    path: PathBuf,
    /// Whether the system has no locks there. It can then be read, but never written.
    lacks_lock: bool,
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "a stateful key's file has at most 16 MiB")
}

fn open(path: &Path, access: Access) -> io::Result<File> {
    // Opening a pipe would wait for its other end.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    let open = |write| OpenOptions::new().read(true).write(write).open(path);
    match access {
        Access::Read => open(false),
        // NFS gives an exclusive lock only on a file that is open for writing.
        Access::Hold => open(true).or_else(|_| open(false)),
        Access::Write => open(true),
    }
}

fn lock(file: &Lockable, path: &Path, access: Access) -> io::Result<()> {
    let mode = if access == Access::Read { Mode::Shared } else { Mode::Exclusive };
    match file.lock(mode, path) {
        // This is a read-only file on NFS. A shared lock still keeps every signer away.
        Err(error) if access == Access::Hold && platform::is_bad_descriptor(&error) => {
            file.lock(Mode::Shared, path)
        }
        outcome => outcome,
    }
}

impl FileLock {
    /// Waits until it has locked the file that is then at `path`. On a file system without locks it
    /// succeeds at once.
    pub fn wait_for(path: &Path) -> io::Result<Self> {
        Self::open(path, Access::Hold)
    }

    /// The locked file, open for reading.
    pub fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn open(path: &Path, access: Access) -> io::Result<Self> {
        loop {
            let file = Lockable::new(open(path, access)?);
            let lacks_lock = match lock(&file, path, access) {
                Ok(()) => false,
                Err(error) if error.kind() == io::ErrorKind::Unsupported => true,
                Err(error) => return Err(doing(&format!("lock {path:?}"))(error)),
            };
            let locked = Self { file, path: path.to_owned(), lacks_lock };
            if access == Access::Write {
                locked.require_lock()?;
            }
            if locked.is_in_place()? {
                return Ok(locked);
            }
        }
    }

    /// Fails if it has no lock, because the system has none there.
    pub(crate) fn require_lock(&self) -> io::Result<()> {
        if !self.lacks_lock {
            return Ok(());
        }
        let cause = "there are no file locks here, so two signers could use the same index";
        let text = format!("cannot lock {:?}: {cause}", self.path);
        Err(io::Error::new(io::ErrorKind::Unsupported, text))
    }

    pub(crate) fn id(&self) -> io::Result<FileId> {
        FileId::of(&self.file)
    }

    /// Whether its path still leads to it.
    pub(crate) fn is_in_place(&self) -> io::Result<bool> {
        self.is_at(&self.path)
    }

    /// Whether `path` leads to it.
    pub(crate) fn is_at(&self, path: &Path) -> io::Result<bool> {
        match platform::inode_at(path) {
            Ok(named) => Ok(named.id == platform::inode(&self.file)?.id),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// How many names it has.
    pub(crate) fn links(&self) -> io::Result<u64> {
        Ok(platform::inode(&self.file)?.links)
    }

    /// All its bytes, which may end in a journal.
    pub(crate) fn read(&self) -> io::Result<Zeroizing<Vec<u8>>> {
        let mut file = &*self.file;
        let len = file.metadata()?.len();
        if len > journal::max_file_len(MAX_LEN) as u64 {
            return Err(too_large());
        }
        let mut bytes = secret::room_for(len as usize + 1)?;
        file.rewind()?;
        file.take(len).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Durably replaces its contents, given what it [`read`](Self::read).
    pub(crate) fn replace(&self, read: &[u8], contents: &[u8]) -> io::Result<()> {
        if contents.len() > MAX_LEN {
            return Err(too_large());
        }
        journal::replace(&mut self.writable()?, read, contents)
    }

    /// Durably writes `bytes` over those at `offset`, with no journal.
    #[cfg(feature = "lms")]
    pub(crate) fn write_at(&self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        journal::write_durably(&mut self.writable()?, offset, bytes)
    }

    /// Durably cuts it to `len` bytes.
    pub(crate) fn truncate(&self, len: usize) -> io::Result<()> {
        let mut file = self.writable()?;
        file.truncate(len)?;
        file.sync()
    }

    /// Durably takes all access to it from everyone but its owner.
    pub(crate) fn make_private(&self) -> io::Result<()> {
        platform::make_private(self.writable()?).map_err(doing("make the key's file private"))
    }

    /// Replaces its contents quickly, with no journal and no sync.
    pub(super) fn overwrite(&self, contents: &[u8]) -> io::Result<()> {
        let mut file = self.writable()?;
        file.write_at(0, contents)?;
        // Cutting a file takes long, even where there is nothing to cut.
        if file.metadata()?.len() > contents.len() as u64 {
            file.truncate(contents.len())?;
        }
        Ok(())
    }

    fn writable(&self) -> io::Result<&File> {
        if self.file.is_inherited() {
            return Err(io::Error::other("this process was forked while its parent had the lock"));
        }
        Ok(&self.file)
    }
}
