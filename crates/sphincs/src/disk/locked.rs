use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::context::doing;
use super::{journal, lock, platform};
use crate::secret;

/// No key is nearly this large.
const MAX_LEN: usize = 16 << 20;

/// What a file is locked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// Reading, beside other readers.
    Read,
    /// Anything but writing, alone.
    Hold,
    /// Writing, alone.
    Write,
}

/// An open file with a lock on the file itself, which follows it through any rename.
pub(crate) struct LockedFile {
    file: File,
    path: PathBuf,
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "a stateful key's file has at most 16 MiB")
}

fn open(path: &Path, access: Access) -> io::Result<File> {
    // Opening a pipe would wait for its other end.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    let open = || OpenOptions::new().read(true).write(access == Access::Write).open(path);
    match open() {
        Err(error)
            if access == Access::Write && error.kind() == io::ErrorKind::PermissionDenied =>
        {
            // People take the write permission from keys, but this kind has to change.
            platform::let_owner_write(path).map_err(|_| error).and_then(|()| open())
        }
        opened => opened,
    }
}

fn read(mut file: &File) -> io::Result<Zeroizing<Vec<u8>>> {
    let len = file.metadata()?.len();
    if len > journal::max_file_len(MAX_LEN) as u64 {
        return Err(too_large());
    }
    let mut bytes = secret::room_for(len as usize + 1)?;
    file.rewind()?;
    file.take(len).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The bytes of the regular file at `path`, without waiting for anyone.
pub(crate) fn read_unlocked(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    read(&open(path, Access::Read)?)
}

impl LockedFile {
    /// Waits until it has locked the file that is then at `path`.
    pub(crate) fn open(path: &Path, access: Access) -> io::Result<Self> {
        loop {
            let file = open(path, access)?;
            match access {
                Access::Write => lock::exclusive(&file)
                    .map_err(|error| doing(&format!("lock {path:?}"))(error))?,
                // Where there are no locks, there is no writer to wait for.
                Access::Read => _ = lock::shared(&file),
                Access::Hold => _ = lock::exclusive(&file),
            }
            let locked = Self { file, path: path.to_owned() };
            if locked.is_in_place()? {
                return Ok(locked);
            }
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn metadata(&self) -> io::Result<fs::Metadata> {
        self.file.metadata()
    }

    /// Whether its path still leads to it.
    pub(crate) fn is_in_place(&self) -> io::Result<bool> {
        match open(&self.path, Access::Read) {
            Ok(named) => Ok(platform::inode(&named)?.id == platform::inode(&self.file)?.id),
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
        read(&self.file)
    }

    /// Durably replaces its contents, given what it [`read`](Self::read).
    pub(crate) fn replace(&self, read: &[u8], contents: &[u8]) -> io::Result<()> {
        if contents.len() > MAX_LEN {
            return Err(too_large());
        }
        journal::replace(&mut &self.file, read, contents)
    }
}
