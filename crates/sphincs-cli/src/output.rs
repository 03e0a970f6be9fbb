//! Files are written whole or not at all, and never over a key or an input.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sphincs::KeyKind;
use tempfile::NamedTempFile;

use crate::failure::{About, Failure, Result};
use crate::{console, input};

/// A file's contents, on disk under a temporary name that goes away unless they are committed.
pub struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The name that a new file at `path` would have, with the links to its folder followed.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    Some(fs::canonicalize(directory(path)).ok()?.join(path.file_name()?))
}

impl Staged {
    /// A `private` file is for its owner alone.
    pub fn new(path: &Path, contents: &[u8], private: bool) -> io::Result<Self> {
        // A symbolic link keeps pointing at the new file.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if fs::metadata(&target).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("this exists and is not a regular file"));
        }
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if private { 0o600 } else { 0o666 });
        #[cfg(not(unix))]
        let _ = private;
        let create = |path: &Path| options.write(true).create_new(true).open(path);
        let mut file =
            tempfile::Builder::new().prefix(".sphincs-").make_in(directory(&target), create)?;
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_all()?;
        Ok(Self { file, target })
    }

    pub fn commit(self, replace: bool) -> io::Result<()> {
        if replace {
            self.file.persist(&self.target)
        } else {
            self.file.persist_noclobber(&self.target)
        }?;
        // Not every system can sync a directory, and the file is whole either way.
        let _ = File::open(directory(&self.target)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

/// Where a regular file really is. Inode numbers would not do: storing a stateful key frees its
/// number, which the next signature may get.
fn identity(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().filter(|path| path.is_file())
}

/// The files that a command reads.
#[derive(Default)]
pub struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let stdin = Path::new("/dev/stdin");
        Self(
            paths
                .into_iter()
                .filter_map(|path| identity(if input::is_standard(path) { stdin } else { path }))
                .collect(),
        )
    }

    /// Fails if `path` is one of them.
    pub fn spare(&self, path: &Path) -> Result {
        if identity(path).is_some_and(|identity| self.0.contains(&identity)) {
            return Err(Failure::new("this is one of the inputs, and will not be replaced"))
                .about(path);
        }
        Ok(())
    }
}

/// Whether the regular file at `path` is a key: one of ours, or any PEM private key.
fn holds_key(path: &Path) -> io::Result<bool> {
    let Some(contents) = input::read_bounded(path)? else { return Ok(false) };
    Ok(KeyKind::of(&contents).is_ok() || contents.windows(9).any(|window| window == b" KEY-----"))
}

/// Where a signature or chart will go, checked before the work is done.
pub enum Destination {
    Stdout,
    /// A device or pipe, which is written to and not replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn new(path: PathBuf, inputs: &Inputs) -> Result<Self> {
        if input::is_standard(&path) {
            return Ok(Self::Stdout);
        }
        inputs.spare(&path)?;
        match fs::metadata(&path) {
            Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => {
                return Ok(Self::Stream(path));
            }
            Ok(metadata) if metadata.is_file() && holds_key(&path).about(&path)? => {
                return Err(Failure::new("this is a key, and will not be replaced")).about(&path);
            }
            _ => {}
        }
        Ok(Self::File(path))
    }

    /// Fails if nothing can be written there, so that no signature of a stateful key is wasted.
    pub fn probe(&self) -> Result {
        if let Self::File(path) = self {
            Staged::new(path, &[], false).about(path)?;
        }
        Ok(())
    }

    pub fn write(&self, contents: &[u8]) -> Result {
        match self {
            Self::Stdout => console::write(contents),
            Self::Stream(path) => OpenOptions::new()
                .write(true)
                .open(path)
                .and_then(|mut file| file.write_all(contents))
                .about(path),
            Self::File(path) => Staged::new(path, contents, false)
                .and_then(|staged| staged.commit(true))
                .about(path),
        }
    }
}
