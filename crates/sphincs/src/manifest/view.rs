//! Parses a list without copying it.

use super::line::{self, Gap};
use super::name::Name;
use crate::error::Error;
use crate::prehash::Prehash;

/// A listed file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its path.
    pub name: Name,
    /// SHA-256 or SHA-512.
    pub hash: Prehash,
    /// Its digest under that hash.
    pub digest: Vec<u8>,
}

/// A list whose every line has been checked. It keeps only one number for each file, and reads a
/// line again when it is needed.
#[derive(Clone, Debug)]
pub struct View<'a> {
    list: &'a [u8],
    gap: Gap,
    /// Where the line of each file starts, in the order of their names.
    starts: Vec<usize>,
}

pub(super) fn hash_of(digest: &[u8]) -> Result<Prehash, Error> {
    match digest.len() {
        32 => Ok(Prehash::Sha2_256),
        64 => Ok(Prehash::Sha2_512),
        _ => Err(Error::input("the digest has the length of neither SHA-256 nor SHA-512")),
    }
}

pub(super) fn listed_twice() -> Error {
    Error::input("the file is already listed, with another digest")
}

impl<'a> View<'a> {
    /// Reads a list in any form that `sha256sum -c` or `sha512sum -c` reads. It may also have Windows
    /// line endings, a UTF-8 byte-order mark, empty lines and `#` comments. Any other line is an error
    /// that gives its number, and so is a path that [`Name::new`] refuses.
    pub fn parse(list: &'a [u8]) -> Result<Self, Error> {
        if list.starts_with(b"\xff\xfe") || list.starts_with(b"\xfe\xff") {
            return Err(Error::input("the list is in UTF-16; save it as UTF-8, and sign it again"));
        }
        if list.trim_ascii().contains(&b'\r') && !list.contains(&b'\n') {
            return Err(Error::input(
                "the list's lines end in carriage returns, and need line feeds",
            ));
        }
        let list = list.strip_prefix("\u{feff}".as_bytes()).unwrap_or(list);
        let gap =
            line_starts(list).find_map(|start| Gap::of(line_at(list, start))).unwrap_or_default();
        let mut view = Self { list, gap, starts: Vec::new() };
        let mut is_in_order = true;
        let mut last = None;
        for start in line_starts(list) {
            let name = Some(view.read(start).map_err(|error| view.in_line(start, error))?.name);
            is_in_order &= last < name;
            last = name;
            view.starts.push(start);
        }
        if !is_in_order {
            view.starts = view.sorted()?;
        }
        Ok(view)
    }

    /// The listed files, in the order of their names.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> {
        self.starts.iter().map(|&start| self.entry(start))
    }

    /// Whether it lists a file of that `name`.
    pub fn contains(&self, name: &Name) -> bool {
        self.starts.binary_search_by(|&start| self.entry(start).name.cmp(name)).is_ok()
    }

    /// The starts in the order of their names, with each file once.
    fn sorted(&self) -> Result<Vec<usize>, Error> {
        let named = self.starts.iter().map(|&start| (self.entry(start).name, start));
        let mut named = Vec::from_iter(named);
        named.sort_unstable();
        for alike in named.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
            let entry = self.entry(alike[0].1);
            if let Some(&(_, other)) = alike[1..].iter().find(|line| self.entry(line.1) != entry) {
                return Err(self.in_line(other, listed_twice()));
            }
        }
        named.dedup_by(|a, b| a.0 == b.0);
        Ok(named.iter().map(|&(_, start)| start).collect())
    }

    fn read(&self, start: usize) -> Result<Entry, Error> {
        let (name, digest) = line::read(line_at(self.list, start), self.gap)?;
        Ok(Entry { name, hash: hash_of(&digest)?, digest })
    }

    fn entry(&self, start: usize) -> Entry {
        self.read(start).expect("every line was checked")
    }

    fn in_line(&self, start: usize, error: Error) -> Error {
        let number = 1 + memchr::memchr_iter(b'\n', &self.list[..start]).count();
        Error::input(format!("line {number}: {error}"))
    }
}

/// Where each line starts that is neither empty nor a comment.
fn line_starts(list: &[u8]) -> impl Iterator<Item = usize> {
    let all = [0].into_iter().chain(memchr::memchr_iter(b'\n', list).map(|end| end + 1));
    all.filter(|&start| !matches!(line_at(list, start).trim_ascii_start(), [] | [b'#', ..]))
}

/// The line at `start`, without its ending.
fn line_at(list: &[u8], start: usize) -> &[u8] {
    let rest = &list[start..];
    let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
    line.strip_suffix(b"\r").unwrap_or(line)
}
