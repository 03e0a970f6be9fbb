//! Replaces a file's contents in place, so that the old or the new ones survive any kill or loss of
//! power, and no other file ever holds either.
//!
//! ```text
//! contents | the new contents, inverted | zeros | trailer
//! ```
//!
//! An update writes the trailer, then the copy before it, then the contents, and syncs after each.
//! Then it cuts the file back. A reader that finds a trailer takes the copy if that is whole, and
//! otherwise the contents, which have then not been touched or are already new.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use ctutils::CtEq;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::platform;
use crate::secret;

const MAGIC: &[u8; 20] = b"\0sphincs journal v1\0";

/// The trailer is aligned to its length, so it lies in one sector and is written whole or not at all.
const TRAILER_LEN: usize = 64;

/// The most bytes in a file whose contents have at most `len`, a multiple of 64.
pub(super) const fn max_file_len(len: usize) -> usize {
    2 * len + TRAILER_LEN
}

/// What an update does to a file. The tests' version loses power.
pub(crate) trait Medium {
    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()>;
    fn truncate(&mut self, len: usize) -> io::Result<()>;
    fn sync(&mut self) -> io::Result<()>;
}

impl Medium for &File {
    fn write_at(&mut self, offset: usize, bytes: &[u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset as u64))?;
        self.write_all(bytes)
    }

    fn truncate(&mut self, len: usize) -> io::Result<()> {
        self.set_len(len as u64)
    }

    fn sync(&mut self) -> io::Result<()> {
        platform::sync(self, File::sync_data)
    }
}

struct Trailer {
    old_len: usize,
    new_len: usize,
    /// The length of the contents if the copy is not whole: the old one, until the new are written.
    kept_len: usize,
    /// The SHA-256 of the copy.
    check: [u8; 32],
}

impl Trailer {
    /// The one that ends `file`, if that is where it belongs.
    fn of(file: &[u8]) -> Option<Self> {
        let (before, trailer) = file.split_last_chunk::<TRAILER_LEN>()?;
        let (magic, fields) = trailer.split_at(MAGIC.len());
        if !secret::reveal(magic.ct_eq(MAGIC)) {
            return None;
        }
        let len = |field: usize| {
            let len = u32::from_be_bytes(fields.as_chunks().0[field]);
            usize::try_from(len).ok().filter(|&len| len <= before.len())
        };
        let check = *fields.last_chunk()?;
        let trailer = Self { old_len: len(0)?, new_len: len(1)?, kept_len: len(2)?, check };
        (trailer.offset() == before.len()).then_some(trailer)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let lens =
            [self.old_len, self.new_len, self.kept_len].map(|len| (len as u32).to_be_bytes());
        [&MAGIC[..], lens.as_flattened(), &self.check].concat()
    }

    fn copy_offset(&self) -> usize {
        self.old_len.max(self.new_len)
    }

    fn offset(&self) -> usize {
        (self.copy_offset() + self.new_len).next_multiple_of(TRAILER_LEN)
    }

    /// The new contents, if their copy in `file` is whole.
    fn new_contents(&self, file: &[u8]) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
        let copy = &file[self.copy_offset()..][..self.new_len];
        secret::reveal(check(copy).ct_eq(&self.check)).then(|| inverted(copy)).transpose()
    }
}

fn check(copy: &[u8]) -> [u8; 32] {
    secret::wiping(|| Sha256::digest(copy).into())
}

/// Inverted text is invisible to a PEM reader, so the copy is never taken for a second key.
pub(crate) fn inverted(bytes: &[u8]) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut inverted = secret::room_for(bytes.len())?;
    inverted.extend(bytes.iter().map(|byte| !byte));
    Ok(inverted)
}

/// The contents of a `file` in which an update may have been cut short.
pub(crate) fn contents(file: &[u8]) -> io::Result<Zeroizing<Vec<u8>>> {
    match Trailer::of(file) {
        None => secret::copy(file),
        Some(trailer) => {
            trailer.new_contents(file)?.map_or_else(|| secret::copy(&file[..trailer.kept_len]), Ok)
        }
    }
}

/// What lies before the journal of `file`, if it has one. That may be old, new or torn.
pub(crate) fn before_journal(file: &[u8]) -> Option<&[u8]> {
    Trailer::of(file).map(|trailer| &file[..trailer.kept_len])
}

/// Whether `rest` can be what is left of a journal without its trailer, after contents that begin
/// with `start`: zeros, and perhaps some of the copy. Of a copy, only that start is looked at.
pub(crate) fn is_remnant(rest: &[u8], start: &[u8]) -> bool {
    let copy = rest.iter().skip_while(|&&byte| byte == 0);
    copy.zip(start).all(|(&found, &expected)| found == !expected || found == 0)
}

pub(super) fn write_durably(
    medium: &mut impl Medium,
    offset: usize,
    bytes: &[u8],
) -> io::Result<()> {
    medium.write_at(offset, bytes)?;
    medium.sync()
}

/// Writes the `new` contents, whose copy is durable, and cuts the journal off.
fn finish(medium: &mut impl Medium, trailer: Trailer, new: &[u8]) -> io::Result<()> {
    write_durably(medium, 0, new)?;
    // The cut is not synced, so the trailer may come back after a loss of power, with its copy
    // spoilt by the next update. It must then lead to `new` too.
    if trailer.kept_len != new.len() {
        let trailer = Trailer { kept_len: new.len(), ..trailer };
        write_durably(medium, trailer.offset(), &trailer.to_bytes())?;
    }
    medium.truncate(new.len())
}

/// Finishes or undoes an update that was cut short, and returns the length of the contents.
fn recover(medium: &mut impl Medium, file: &[u8]) -> io::Result<usize> {
    let Some(trailer) = Trailer::of(file) else { return Ok(file.len()) };
    // A killed writer may have left some of what we have read in the cache only.
    medium.sync()?;
    match trailer.new_contents(file)? {
        Some(new) => finish(medium, trailer, &new).map(|()| new.len()),
        None => medium.truncate(trailer.kept_len).map(|()| trailer.kept_len),
    }
}

/// Durably gives `medium`, which now holds `file`, the contents `new`, of less than 4 GiB.
pub(crate) fn replace(medium: &mut impl Medium, file: &[u8], new: &[u8]) -> io::Result<()> {
    let copy = inverted(new)?;
    let old_len = recover(medium, file)?;
    let trailer = Trailer { old_len, new_len: new.len(), kept_len: old_len, check: check(&copy) };
    let copied = write_durably(medium, trailer.offset(), &trailer.to_bytes())
        .and_then(|()| write_durably(medium, trailer.copy_offset(), &copy));
    if copied.is_err() {
        let _ = medium.truncate(old_len);
        return copied;
    }
    finish(medium, trailer, new)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small, so that short contents tear.
    const SECTOR: usize = 64;

    #[derive(Clone)]
    enum Change {
        Write(usize, Vec<u8>),
        Truncate(usize),
    }

    /// A disk whose user dies after `steps` more sectors, truncations and syncs.
    #[derive(Clone, Default)]
    struct Disk {
        durable: Vec<u8>,
        cached: Vec<Change>,
        steps: usize,
    }

    impl Disk {
        /// The file if the cached changes whose bits are set in `kept` reach the disk.
        fn with(&self, kept: u64) -> Vec<u8> {
            let mut file = self.durable.clone();
            for (_, change) in self.cached.iter().enumerate().filter(|(i, _)| kept >> i & 1 == 1) {
                match change {
                    Change::Truncate(len) => file.resize(*len, 0),
                    Change::Write(offset, bytes) => {
                        file.resize(file.len().max(offset + bytes.len()), 0);
                        file[*offset..][..bytes.len()].copy_from_slice(bytes);
                    }
                }
            }
            file
        }

        fn step(&mut self) -> io::Result<()> {
            self.steps = self.steps.checked_sub(1).ok_or(io::ErrorKind::Interrupted)?;
            Ok(())
        }
    }

    impl Medium for Disk {
        fn write_at(&mut self, mut offset: usize, mut bytes: &[u8]) -> io::Result<()> {
            while !bytes.is_empty() {
                self.step()?;
                let (piece, rest) = bytes.split_at(bytes.len().min(SECTOR - offset % SECTOR));
                self.cached.push(Change::Write(offset, piece.to_vec()));
                offset += piece.len();
                bytes = rest;
            }
            Ok(())
        }

        fn truncate(&mut self, len: usize) -> io::Result<()> {
            self.step().map(|()| self.cached.push(Change::Truncate(len)))
        }

        fn sync(&mut self) -> io::Result<()> {
            self.step()?;
            self.durable = self.with(u64::MAX);
            self.cached.clear();
            Ok(())
        }
    }

    /// Makes each of `updates`, killed at every step and with every loss of power. The contents must
    /// always be among `allowed`, or newer.
    fn explore(disk: &Disk, allowed: &[&[u8]], updates: &[Vec<u8>]) {
        let Some((new, later)) = updates.split_first() else { return };
        for steps in 0.. {
            let mut disk = Disk { steps, ..disk.clone() };
            let file = disk.with(u64::MAX);
            let done = replace(&mut disk, &file, new).is_ok();
            let allowed = [if done { &[] } else { allowed }, &[new]].concat();
            for kept in 0..1 << disk.cached.len() {
                let file = disk.with(kept);
                assert!(allowed.contains(&&contents(&file).unwrap()[..]), "{steps} {kept:b}");
                explore(&Disk { durable: file, ..Disk::default() }, &allowed, later);
            }
            explore(&disk, &allowed, later);
            if done {
                return assert_eq!(disk.with(u64::MAX), *new);
            }
        }
    }

    #[test]
    fn contents_stay_whole_and_never_go_back_through_two_kills_or_losses_of_power() {
        for lens in [[100, 100, 100], [100, 150, 70], [150, 70, 70], [70, 70, 150], [0, 64, 0]] {
            let versions = Vec::from_iter((1..).zip(lens).map(|(version, len)| {
                Vec::from_iter((0..len).map(|i: u8| i.wrapping_mul(7) ^ version))
            }));
            let disk = Disk { durable: versions[0].clone(), ..Disk::default() };
            explore(&disk, &[&versions[0]], &versions[1..]);
        }
    }

    #[test]
    fn a_trailer_that_an_editor_has_moved_cuts_nothing_off() {
        let mut disk = Disk { durable: b"old".to_vec(), steps: 2, ..Disk::default() };
        replace(&mut disk, b"old", b"new").unwrap_err();
        assert_eq!(*contents(&disk.durable).unwrap(), b"old");
        let edited = [b"note", &disk.durable[..]].concat();
        assert_eq!(*contents(&edited).unwrap(), edited);
    }
}
