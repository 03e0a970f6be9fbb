use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use zeroize::Zeroizing;

use super::Store;
use crate::Error;

/// No key is nearly this large.
const MAX_LEN: u64 = 16 << 20;

/// A [`Store`] that is one file on a local file system.
///
/// An update locks `PATH.lock`, writes and syncs `PATH.next`, renames that over the key and syncs
/// the directory. A signer that finds the lock taken waits its turn. Symbolic links are followed,
/// and a file with several hard links is refused, since its other names would keep the old state.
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
}

/// The other files that a store uses.
#[derive(Debug)]
pub struct Companions {
    /// What signers lock. It is a file of its own because the rename replaces the key's.
    pub lock: PathBuf,
    /// Where the new contents are written first.
    pub next: PathBuf,
}

impl Companions {
    /// Those of the key that really is at `path`.
    pub fn of(path: &Path) -> Self {
        let [lock, next] = [".lock", ".next"].map(|suffix| {
            let mut name = path.as_os_str().to_owned();
            name.push(suffix);
            name.into()
        });
        Self { lock, next }
    }
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

fn doing(what: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {what}: {error}"))
}

/// Waits for the lock, which lasts until the file is closed.
fn lock(path: &Path) -> io::Result<File> {
    let locked = private().create(true).truncate(false).open(Companions::of(path).lock);
    locked.and_then(|file| file.lock().map(|()| file)).map_err(doing("lock the key"))
}

fn read(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_LEN {
        return Err(io::Error::other("a stateful key must be a regular file of at most 16 MiB"));
    }
    let mut contents = Zeroizing::new(Vec::with_capacity(metadata.len() as usize + 1));
    File::open(path)?.take(MAX_LEN).read_to_end(&mut contents)?;
    Ok(contents)
}

/// Durably replaces the file, whose lock is held.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let next = Companions::of(path).next;
    // A signer that was killed may have left one. Anything else of that name is not ours to remove.
    let label = &contents[..contents.len().min(32)];
    if let Ok(left) = read(&next) {
        if !left.iter().zip(label).all(|(found, expected)| found == expected || *found == 0) {
            return Err(io::Error::other("a file of the key's name and .next is in the way"));
        }
        fs::remove_file(&next)?;
    }
    let mut file = private().create_new(true).open(&next)?;
    let written = file
        .write_all(contents)
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&next, path));
    if written.is_err() {
        let _ = fs::remove_file(&next);
    }
    written?;
    // Windows cannot open a directory; there the renamed file is flushed once more.
    match path.parent() {
        Some(directory) if cfg!(unix) => File::open(directory)?.sync_all(),
        _ => file.sync_all(),
    }
}

impl Store for FileStore {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        let _lock = lock(&self.path)?;
        if fs::symlink_metadata(&self.path).is_ok() {
            return Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                "the key file already exists",
            )
            .into());
        }
        Ok(replace(&self.path, contents).map_err(doing("store the key"))?)
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        Ok(read(&self.path)?)
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let path = fs::canonicalize(&self.path)?;
        let _lock = lock(&path)?;
        let contents = change(&read(&path)?)?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&fs::metadata(&path)?) > 1 {
            return Err(io::Error::other(
                "the key file has several hard links, and the others would keep its old state",
            )
            .into());
        }
        Ok(replace(&path, &contents).map_err(doing("store the key's new state"))?)
    }
}
