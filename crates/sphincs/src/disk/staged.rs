use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::file_id::FileId;
use super::lock::{Lockable, Mode};
use super::locked::FileLock;
use super::platform;

/// A new file that gets its name only when it is whole and on disk.
///
/// On Linux it has no name at all until then, so a killed process leaves nothing. Elsewhere, and on
/// file systems that cannot do that, it has a temporary one.
#[derive(Debug)]
pub struct StagedFile {
    file: Lockable,
    temporary: Option<TempPath>,
    target: PathBuf,
    private: bool,
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes it durable that a file has the name `path`.
pub(crate) fn sync_name(path: &Path) -> io::Result<()> {
    platform::sync_names(directory(path))
}

/// Unlike `tempfile`'s own, the standard rename replaces an open file on Windows, where it can.
fn rename(temporary: &mut TempPath, target: &Path) -> io::Result<()> {
    fs::rename(&temporary, target).map(|()| temporary.disable_cleanup(true))
}

impl StagedFile {
    /// An empty file that is to become `target`. A `private` one is for its owner alone. The file
    /// stays locked, under any name, while this value lives.
    pub fn new(target: &Path, private: bool) -> io::Result<Self> {
        let directory = directory(target);
        let (file, temporary) = match unnamed::create(directory, private) {
            Some(file) => (file, None),
            None => {
                let create = |path: &Path| platform::create(path, private);
                let named = tempfile::Builder::new().prefix(".sphincs-").make_in(directory, create);
                named.map(|named| named.into_parts()).map(|(file, name)| (file, Some(name)))?
            }
        };
        let file = Lockable::new(file);
        match file.lock(Mode::Exclusive, target) {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(Self { file, temporary, target: target.to_owned(), private }),
        }
    }

    pub(crate) fn id(&self) -> io::Result<FileId> {
        FileId::of(&self.file)
    }

    /// Durably adds `contents`.
    pub fn with(self, contents: &[u8]) -> io::Result<Self> {
        (&*self.file).write_all(contents)?;
        platform::sync(&self.file, File::sync_all)?;
        Ok(self)
    }

    /// On Unix, gives it the owner and the group of `model`, as far as this user may. If
    /// `with_group`, the group may read and write it as it may `model`. Nobody else may.
    pub(crate) fn share_like(&self, model: &Metadata, with_group: bool) {
        platform::share_like(&self.file, model, with_group);
    }

    /// Gives it its name, unless that is taken.
    pub fn create(&mut self) -> io::Result<()> {
        let Some(temporary) = self.temporary.take() else {
            return unnamed::link(&self.file, &self.target);
        };
        temporary.persist_noclobber(&self.target).map_err(|failed| {
            self.temporary = Some(failed.path);
            failed.error
        })
    }

    /// Gives it its name, in place of any file that has it.
    pub fn replace(&mut self) -> io::Result<()> {
        if let Some(temporary) = &mut self.temporary {
            return rename(temporary, &self.target);
        }
        match unnamed::link(&self.file, &self.target) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                rename(&mut unnamed::link_beside(&self.file, &self.target)?, &self.target)
            }
            linked => linked,
        }
    }

    /// Gives it its name, in place of the file that `old` has locked. With no `old` the name should
    /// be free. If another file has just taken it, this returns false: lock that, and try again.
    pub fn replace_locked(&mut self, old: Option<FileLock>) -> io::Result<bool> {
        if old.is_none() && !self.target.is_symlink() {
            match self.create() {
                Ok(()) => return Ok(true),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
                Err(_) => {}
            }
        }
        let mut replaced = self.replace();
        if cfg!(windows) && replaced.is_err() {
            // Some file systems there replace no file that is open.
            drop(old);
            replaced = self.replace();
        }
        replaced.map(|()| true)
    }

    /// Makes the name that it was given durable.
    pub fn sync_name(&self) -> io::Result<()> {
        if self.private {
            platform::sync(&self.file, File::sync_all)?;
        }
        sync_name(&self.target)
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::MetadataExt;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    /// The only way to link a file without a name, unless one is root.
    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub(super) fn create(directory: &Path, private: bool) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = rustix::fs::open(directory, flags, Mode::from_raw_mode(platform::mode(private)));
        file.ok().map(File::from).filter(|file| handle(file).exists())
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    /// Only a rename replaces a file, so the locked `file` needs a name for one system call. That is
    /// made from the number of the file to be replaced: whoever replaces it next finds what a killed
    /// process left, and removes it.
    pub(super) fn link_beside(file: &File, target: &Path) -> io::Result<TempPath> {
        let number = fs::symlink_metadata(target).map_or(0, |metadata| metadata.ino());
        let path = directory(target).join(format!(".sphincs-replacing-{number}"));
        loop {
            match link(file, &path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                linked => return linked.and_then(|()| TempPath::try_from_path(path)),
            }
            // A living process keeps its lock until the name is gone.
            match FileLock::wait_for(&path) {
                Ok(_left) => fs::remove_file(&path)?,
                Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {}
                Err(error) => return Err(error),
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub(super) fn create(_: &Path, _: bool) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link_beside(_: &File, _: &Path) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
