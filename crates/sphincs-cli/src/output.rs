//! Files are written whole or not at all, and never over a key or an input.

use std::collections::HashSet;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use sphincs::{FileLock, KeyKind, StagedFile, Zeroizing};

use crate::failure::{About, Failure, Result};
use crate::{console, input, signals, streams};

/// The name that a new file at `path` would have, with the links to its folder followed.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(path::absolute(path).ok()?.parent()?).ok()?;
    Some(folder.join(path.file_name()?))
}

/// The file that writing to `path` replaces. A symbolic link keeps pointing at the new one.
pub fn target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Whether `path` is a device, a pipe or a descriptor of ours. It is looked at once, since another
/// process may be replacing it.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
        || streams::descriptor(path).is_some()
}

/// Fails unless a regular file could have the name `path`.
pub fn check_name(path: &Path) -> Result {
    let refusal = if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
        "this is a directory, and the name of a file is needed"
    } else if is_stream(path) {
        "this exists and is not a regular file"
    } else {
        return Ok(());
    };
    Err(Failure::new(refusal)).about(path)
}

/// An empty file that is to get the name `path`. A `private` one is for its owner alone.
pub fn stage(path: &Path, private: bool) -> Result<StagedFile> {
    check_name(path)?;
    StagedFile::new(&target(path), private).about(path)
}

/// Fails if no file can be made at `path`.
pub fn probe(path: &Path) -> Result {
    signals::deferred(|| stage(path, false).map(drop))
}

/// Where a regular file really is.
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
                .filter_map(|path| identity(if streams::is_standard(path) { stdin } else { path }))
                .collect(),
        )
    }

    /// Whether `path` leads to one of them. It is quick unless it is a link, or has such a name.
    pub fn has(&self, path: &Path, is_link: bool) -> bool {
        (is_link || self.0.iter().any(|input| input.file_name() == path.file_name()))
            && identity(path).is_some_and(|identity| self.0.contains(&identity))
    }

    /// Fails if the output `path` is one of them.
    pub fn check_output(&self, path: &Path) -> Result {
        let file = if streams::is_standard(path) { Path::new("/dev/stdout") } else { path };
        if identity(file).is_some_and(|identity| self.0.contains(&identity)) {
            return Err(Failure::new("this is one of the inputs, and will not be replaced"))
                .about(file);
        }
        Ok(())
    }
}

/// Fails if the file at `path` is a key: one of ours, or any PEM private key.
fn check_not_key(path: &Path) -> Result {
    if !path.is_file() {
        return Ok(());
    }
    let contents = match input::read_bounded(&target(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => read.about(path)?,
    };
    refuse_key(path, contents)
}

/// Fails if the `contents` of the file at `path` are such a key.
fn refuse_key(path: &Path, contents: Option<Zeroizing<Vec<u8>>>) -> Result {
    let is_key = |file: &[u8]| {
        KeyKind::all_of(file).is_ok() || memchr::memmem::find(file, b" KEY-----").is_some()
    };
    if contents.is_some_and(|contents| is_key(&contents)) {
        return Err(Failure::new("this is a key, and will not be replaced")).about(path);
    }
    Ok(())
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
        check_name(&path)?;
        Ok(Self::File(path))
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
            Self::File(path) => signals::deferred(|| place(staged(path, contents)?, path)),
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
                refuse_key(path, input::read_open(old.file(), input::MAX_LEN).about(path)?)?;
            }
            let naming = signals::deferred(|| {
                // The new file is locked too, so the next run waits until the second one is in place.
                let mut first = staged(path, contents)?;
                let second = staged(other_path, other_contents)?;
                let is_free = old.is_none() && !path.is_symlink();
                if take_name(&mut first, is_free, old).about(path)? == Naming::LostRace {
                    return Ok(Naming::LostRace);
                }
                let _ = first.sync_name();
                place(second, other_path).map(|()| Naming::Done)
            });
            if naming? == Naming::Done {
                return Ok(());
            }
        }
    }
}

#[derive(PartialEq)]
pub enum Naming {
    Done,
    /// Another file has taken a name that was free. Lock that file, and try again.
    LostRace,
}

/// Gives `staged` its name, which `is_free` or else belongs to a file that `old` keeps locked. That
/// lock is no longer needed afterwards.
pub fn take_name<Lock>(staged: &mut StagedFile, is_free: bool, old: Lock) -> io::Result<Naming> {
    let placed = match is_free.then(|| staged.create()) {
        Some(Err(error)) if error.kind() == io::ErrorKind::AlreadyExists => {
            return Ok(Naming::LostRace);
        }
        Some(Ok(())) => Ok(()),
        _ => staged.replace(),
    };
    if cfg!(windows) && placed.is_err() {
        // Some file systems there replace no file that is open.
        drop(old);
        return staged.replace().map(|()| Naming::Done);
    }
    placed.map(|()| Naming::Done)
}

fn staged(path: &Path, contents: &[u8]) -> Result<StagedFile> {
    stage(path, false)?.with(contents).about(path)
}

fn place(mut staged: StagedFile, path: &Path) -> Result {
    if staged.create().is_err() {
        // A key may have been moved there since the work began.
        check_not_key(path)?;
        staged.replace().about(path)?;
    }
    // Not every system can sync a directory, and the file is whole either way.
    let _ = staged.sync_name();
    Ok(())
}
