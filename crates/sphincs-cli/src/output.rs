//! Files are written whole or not at all, and never over a key or an input.

use std::collections::HashSet;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use sphincs::import::Program;
use sphincs::{FileLock, KeyKind, StagedFile, Zeroizing};

use crate::failure::{About, Result, refuse_if};
use crate::{console, input, signals, streams};

pub const IS_INPUT: &str = "this is one of the inputs, and will not be replaced";

/// The file that writing to `path` replaces. A symbolic link keeps pointing at the new one.
pub fn target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The same, with the links to its folder followed even if the file is new.
pub fn place(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(target(path)).ok()?;
    Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
}

/// Whether `path` is a device, a pipe or a descriptor of ours. It is looked at once, since another
/// process may be replacing it.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
        || streams::descriptor(path).is_some()
}

/// Fails unless a regular file could have the name `path`.
pub fn check_name(path: &Path) -> Result {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(path::is_separator);
    refuse_if(is_folder, "this is a directory, and the name of a file is needed").about(path)?;
    refuse_if(is_stream(path), "this exists and is not a regular file").about(path)
}

/// An empty file that is to get the name `path`.
fn stage(path: &Path) -> Result<StagedFile> {
    check_name(path)?;
    StagedFile::new(&target(path), false).about(path)
}

/// Fails if no file can be made at `path`.
pub fn probe(path: &Path) -> Result {
    signals::deferred(|| stage(path).map(drop))
}

/// Where each regular file that a command reads really is.
#[derive(Default)]
pub struct Inputs(pub HashSet<PathBuf>);

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let named = |path: &'a Path| {
            if streams::is_standard(path) { Path::new("/dev/stdin") } else { path }
        };
        let real = paths.into_iter().filter_map(|path| fs::canonicalize(named(path)).ok());
        Self(real.filter(|path| path.is_file()).collect())
    }

    /// Whether `path` leads to one of them.
    pub fn has(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|real| self.0.contains(&real))
    }

    /// Fails if the output `path` is one of them.
    pub fn check_output(&self, path: &Path) -> Result {
        let file = if streams::is_standard(path) { Path::new("/dev/stdout") } else { path };
        refuse_if(self.has(file), IS_INPUT).about(file)
    }
}

/// Fails if the file at `path` is a key: one of ours, or any PEM private key.
fn check_not_key(path: &Path) -> Result {
    match path.is_file().then(|| input::read_bounded(&target(path), input::MAX_LEN)) {
        Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        read => refuse_key(path, read.unwrap_or(Ok(None))),
    }
}

/// Fails if what was `read` from `path` is such a key.
fn refuse_key(path: &Path, read: io::Result<Option<Zeroizing<Vec<u8>>>>) -> Result {
    let is_key = read.about(path)?.is_some_and(|file| {
        KeyKind::all_of(&file).is_ok()
            || Program::of(&file).is_some()
            || memchr::memmem::find(&file, b" KEY-----").is_some()
    });
    refuse_if(is_key, "this is a key, and will not be replaced").about(path)
}

/// Where a signature or chart will go, checked before the work is done.
pub enum Destination {
    Stdout,
    /// A device, a pipe or a descriptor of ours, which is added to and not replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn new(path: PathBuf, inputs: &Inputs) -> Result<Self> {
        inputs.check_output(&path)?;
        if streams::is_standard(&path) {
            return Ok(Self::Stdout);
        }
        check_not_key(&path)?;
        if is_stream(&path) {
            return Ok(Self::Stream(path));
        }
        check_name(&path).map(|()| Self::File(path))
    }

    /// Fails if nothing can be written there.
    pub fn probe(&self) -> Result {
        if let Self::File(path) = self { probe(path) } else { Ok(()) }
    }

    pub fn write(&self, contents: &[u8]) -> Result {
        match self {
            Self::Stdout => console::write(contents),
            // Opened again, a file would have another position than the one that the shell shares.
            Self::Stream(path) => match streams::descriptor(path) {
                Some(1) => console::write(contents),
                Some(2) => io::stderr().write_all(contents).about(path),
                _ => (OpenOptions::new().append(true).open(path))
                    .and_then(|mut file| file.write_all(contents))
                    .about(path),
            },
            Self::File(path) => signals::deferred(|| give_name(staged(path, contents)?, path)),
        }
    }

    /// Writes here and to an `other` place. Of two files, neither gets its name until both are on
    /// disk, and a signal waits for both. Runs that write the same first file take turns.
    pub fn write_with(&self, contents: &[u8], other: &Self, other_contents: &[u8]) -> Result {
        let (Self::File(path), Self::File(other_path)) = (self, other) else {
            self.write(contents)?;
            return other.write(other_contents);
        };
        loop {
            let old = match FileLock::wait_for(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => None,
                locked => Some(locked.about(path)?),
            };
            if let Some(old) = &old {
                // A key may have been moved there since the work began.
                refuse_key(path, input::read_up_to(old.file(), input::MAX_LEN))?;
            }
            let is_done = signals::deferred(|| {
                // The new file is locked too, so the next run waits until the second one is in place.
                let mut first = staged(path, contents)?;
                let second = staged(other_path, other_contents)?;
                if !first.replace_locked(old).about(path)? {
                    return Ok(false);
                }
                let _ = first.sync_name();
                give_name(second, other_path).map(|()| true)
            });
            if is_done? {
                return Ok(());
            }
        }
    }
}

fn staged(path: &Path, contents: &[u8]) -> Result<StagedFile> {
    stage(path)?.with(contents).about(path)
}

fn give_name(mut staged: StagedFile, path: &Path) -> Result {
    if staged.create().is_err() {
        // A key may have been moved there since the work began.
        check_not_key(path)?;
        staged.replace().about(path)?;
    }
    // Not every system can sync a directory, and the file is whole either way.
    let _ = staged.sync_name();
    Ok(())
}
