//! The files that are signed and verified, which may be pipes and of any size.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use crate::failure::{About, Failure, Result};
use crate::progress::Progress;
use crate::{notes, streams};

/// What shows that a regular file was written to, or is another one.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    len: u64,
    modified: Option<SystemTime>,
    identity: [u64; 2],
    /// When the file itself last changed. Unlike `modified` it cannot be set back, and it also moves
    /// when the file is renamed or loses its name, which is all that shows behind `<`.
    changed: [i64; 2],
}

impl Stamp {
    /// Only a regular file has one.
    pub fn of(file: &File) -> Option<Self> {
        if !streams::is_regular(file) {
            return None;
        }
        let metadata = file.metadata().ok()?;
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            ([metadata.dev(), metadata.ino()], [metadata.ctime(), metadata.ctime_nsec()])
        };
        #[cfg(windows)]
        let (identity, changed) = {
            let facts = winapi_util::file::information(file).ok()?;
            ([facts.volume_serial_number(), facts.file_index()], [0; 2])
        };
        Some(Self { len: metadata.len(), modified: metadata.modified().ok(), identity, changed })
    }

    fn at(path: &Path) -> Option<Self> {
        // Opening a pipe would wait for its writer.
        streams::pipe(path).is_none().then(|| Self::of(&streams::open(path).ok()?))?
    }
}

static STDIN: LazyLock<Option<Stamp>> = LazyLock::new(|| Stamp::at(Path::new("-")));

/// Notes what standard input is now. The shell has opened it, so it can be replaced before its turn.
pub fn watch_stdin() {
    LazyLock::force(&STDIN);
}

/// A message as it was when it was opened.
#[derive(Clone, Copy)]
pub struct Opened<'a> {
    path: &'a Path,
    /// A pipe has none.
    stamp: Option<Stamp>,
}

impl Opened<'_> {
    /// Fails if the file has visibly been written to, replaced or removed. This catches accidents,
    /// also where there is only one pass; against an attacker the library compares its two passes.
    pub fn check(&self) -> Result {
        if self.stamp.is_some() && Stamp::at(self.path) != self.stamp {
            return Err(Failure::new("the file changed while it was being signed"))
                .about(self.path);
        }
        Ok(())
    }
}

/// How far reading a message has got, which tells whose fault an error is.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    NotBegun,
    Begun,
    Failed,
}

pub struct Message<'a> {
    file: File,
    pub opened: Opened<'a>,
    pub reading: Reading,
    progress: Progress,
    done: u64,
    /// The bytes of all passes, if they are known.
    total: Option<u64>,
}

impl<'a> Message<'a> {
    /// Opens `path` to be read `passes` times.
    pub fn open(path: &'a Path, passes: u64, quiet: bool) -> Result<Self> {
        let file = streams::open(path).about(path)?;
        if file.metadata().is_ok_and(|metadata| metadata.is_dir()) {
            return Err(Failure::new("this is a directory")).about(path);
        }
        let stamp = if streams::is_stdin(path) { *STDIN } else { Stamp::of(&file) };
        let new = |file, len: Option<u64>| Self {
            file,
            opened: Opened { path, stamp },
            reading: Reading::NotBegun,
            progress: Progress::new(notes::name(path), quiet),
            done: 0,
            total: len.map(|len| len.saturating_mul(passes)),
        };
        let mut message = new(file, stamp.map(|stamp| stamp.len));
        if passes == 1 || stamp.is_some() {
            return Ok(message);
        }
        match message.spool() {
            Ok(copy) => Ok(new(copy, Some(message.done))),
            Err(error) if message.reading == Reading::Failed => Err(error).about(path),
            Err(error) => Err(Failure::new(format!(
                "cannot copy {} to a temporary file there: {error}",
                notes::name(path)
            )))
            .about(&env::temp_dir()),
        }
    }

    /// Goes back over all that one pass has read.
    pub fn start_again(&mut self) -> io::Result<()> {
        match std::mem::take(&mut self.done) {
            0 => Ok(()),
            done => self.seek_relative(-(done as i64)),
        }
    }

    /// Copies a pipe to a private file that has no name.
    fn spool(&mut self) -> io::Result<File> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 16, self), &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    }

    fn noting<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        let failed = result.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::Interrupted);
        self.reading = if failed { Reading::Failed } else { Reading::Begun };
        result
    }
}

impl Read for Message<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer);
        let len = self.noting(read)?;
        self.done += len as u64;
        self.progress.update(self.done, self.total);
        Ok(len)
    }
}

impl Seek for Message<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let sought = self.file.seek(position);
        self.noting(sought)
    }
}
