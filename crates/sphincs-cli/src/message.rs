//! The files that are signed and verified, which may be pipes and of any size.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use crate::progress::Progress;
use crate::{console, input};

enum Source {
    /// A regular file, with its stamp from when it was opened.
    File(File, Stamp),
    Pipe(Box<dyn Read>),
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(file: &File) -> io::Result<Stamp> {
    file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

pub struct Message {
    source: Source,
    progress: Progress,
    done: u64,
    passes: u64,
}

impl Message {
    /// Opens `path` to be read `passes` times.
    pub fn open(path: &Path, passes: u64, quiet: bool) -> io::Result<Self> {
        let source = if input::is_standard(path) {
            Source::Pipe(Box::new(io::stdin().lock()))
        } else {
            let file = File::open(path)?;
            match file.metadata()?.file_type() {
                kind if kind.is_dir() => return Err(io::Error::other("this is a directory")),
                kind if kind.is_file() => stamp(&file).map(|stamp| Source::File(file, stamp))?,
                _ => Source::Pipe(Box::new(file)),
            }
        };
        let progress = || Progress::new(console::name(path), quiet);
        let mut message = Self { source, progress: progress(), done: 0, passes };
        if passes > 1 && matches!(message.source, Source::Pipe(_)) {
            let source = message.spool().map_err(|error| {
                io::Error::other(format!("cannot copy it to a temporary file: {error}"))
            })?;
            message = Self { source, progress: progress(), done: 0, passes };
        }
        Ok(message)
    }

    /// Copies a pipe to a private file that has no name.
    fn spool(&mut self) -> io::Result<Source> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 16, self), &mut file)?;
        file.rewind()?;
        stamp(&file).map(|stamp| Source::File(file, stamp))
    }

    /// Fails if the file was visibly written to since it was opened. This catches accidents, also
    /// where there is only one pass; against an attacker the library compares its two passes.
    pub fn check_unchanged(&self) -> io::Result<()> {
        match &self.source {
            Source::File(file, opened) if stamp(file)? != *opened => {
                Err(io::Error::other("the file changed while it was being signed"))
            }
            _ => Ok(()),
        }
    }
}

impl Read for Message {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (len, total) = match &mut self.source {
            Source::File(file, (len, _)) => {
                (file.read(buffer)?, Some(len.saturating_mul(self.passes)))
            }
            Source::Pipe(pipe) => (pipe.read(buffer)?, None),
        };
        self.done += len as u64;
        self.progress.update(self.done, total);
        Ok(len)
    }
}

impl Seek for Message {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match &mut self.source {
            Source::File(file, _) => file.seek(position),
            Source::Pipe(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}
