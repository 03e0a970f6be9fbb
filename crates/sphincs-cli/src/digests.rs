//! Hashes the files of a manifest, on all threads and behind one progress bar.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{fmt, iter};

use rayon::prelude::*;
use sphincs::Prehash;
use sphincs::manifest::Name;

use crate::listing;
use crate::message::Stamp;
use crate::progress::Progress;

/// Opening a file takes about as long as hashing this many bytes.
const OPENING: u64 = 16 << 10;

/// The files that are hashed together, and whose digests are held at once.
const BATCH_LEN: usize = 1 << 16;

/// Why a file has no digest.
pub enum Unread {
    Missing,
    /// It is not what a list could say it is.
    Unfit(&'static str),
    Failed(String),
}

pub type Outcome = Result<Vec<u8>, Unread>;

impl From<io::Error> for Unread {
    fn from(error: io::Error) -> Self {
        if listing::is_missing(&error) { Self::Missing } else { Self::Failed(error.to_string()) }
    }
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "the file is missing",
            Self::Unfit(cause) => cause,
            Self::Failed(cause) => cause,
        })
    }
}

struct Meter {
    progress: Progress,
    /// Bytes. They can pass 2^32, and not every target has a 64-bit atomic.
    done: Mutex<u64>,
    total: u64,
}

impl Meter {
    fn add(&self, len: u64) {
        if self.progress.is_wanted() {
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += len;
            self.progress.update(*done, Some(self.total));
        }
    }
}

struct Metered<'a>(&'a File, &'a Meter);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&len| self.1.add(len as u64))
    }
}

fn digest(path: &Path, hash: Prehash, meter: &Meter) -> Outcome {
    meter.add(OPENING);
    // Opening a pipe would wait for its writer, and a device may never end.
    if !fs::metadata(path)?.is_file() {
        return Err(Unread::Unfit("this is not a regular file"));
    }
    let file = File::open(path)?;
    let before = Stamp::of(&file).ok_or(Unread::Unfit("this is not a regular file"))?;
    let digest = hash.digest(Metered(&file, meter));
    let digest = digest.map_err(|error| Unread::Failed(error.to_string()))?;
    if Stamp::of(&file) != Some(before) {
        return Err(Unread::Unfit("the file changed while it was being read"));
    }
    Ok(digest)
}

/// With one thread there may be no pool.
fn map<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    match threads {
        1 => items.iter().map(work).collect(),
        // One item may be far larger than the rest, so any can be handed to another thread.
        _ => items.par_iter().with_max_len(1).map(work).collect(),
    }
}

/// `items` in batches for [`of`].
pub fn in_batches<T>(mut items: impl Iterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    iter::repeat_with(move || Vec::from_iter(items.by_ref().take(BATCH_LEN)))
        .take_while(|batch| !batch.is_empty())
}

/// The digest of each of `files`, in order. Their names start from `base`. More than one of `threads`
/// are the global pool's.
pub fn of(base: &Path, files: &[(&Name, Prehash)], threads: usize, quiet: bool) -> Vec<Outcome> {
    let progress = Progress::new(format!("Reading {} files", files.len()), quiet);
    let work = |(name, _): &(&Name, _)| {
        OPENING + fs::metadata(base.join(name.as_path())).map_or(0, |metadata| metadata.len())
    };
    let works = if progress.is_wanted() { map(files, threads, work) } else { Vec::new() };
    let total = works.into_iter().fold(0, u64::saturating_add);
    let meter = Meter { progress, done: Mutex::new(0), total };
    map(files, threads, |&(name, hash)| digest(&base.join(name.as_path()), hash, &meter))
}
