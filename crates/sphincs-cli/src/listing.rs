//! Finds the files beneath the paths that a manifest is to cover.
//!
//! Links can lead to one folder by billions of paths. So each folder is read once, and its names are
//! counted before any of them is spelled out.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use sphincs::manifest::Name;

use crate::failure::{About, Failure, Result};
use crate::output::Inputs;
use crate::{input, streams};

/// The bytes of a list's shortest line, without its name.
const LINE_LEN: u64 = 64 + 3;

/// The most folders in one path. It bounds the recursion.
const MAX_DEPTH: usize = 500;

/// Something that is not a folder.
pub struct Found<'a> {
    /// The folder from which `path` starts.
    base: &'a Path,
    pub path: &'a Path,
    is_link: bool,
}

impl Found<'_> {
    pub fn name(&self) -> Result<Name> {
        Name::new(self.path).about(self.path)
    }

    pub fn is_among(&self, files: &Inputs) -> bool {
        files.has(&self.base.join(self.path), self.is_link)
    }
}

enum Entry {
    /// Anything but a folder. It may be missing, as a link's target can be.
    File {
        is_link: bool,
    },
    Folder(Rc<Folder>),
    Unreadable(String),
}

#[derive(Default)]
struct Folder {
    /// Folders without any file are left out.
    entries: Vec<(OsString, Entry)>,
    size: Size,
}

/// How much of a list some entries take.
#[derive(Clone, Copy, Default)]
struct Size {
    lines: u64,
    bytes: u64,
    depth: usize,
}

impl Size {
    /// Counts `entry` too, under a name of `name_len` bytes. Fails if that passes a limit.
    fn add(&mut self, name_len: usize, entry: &Entry) -> Result {
        let size = match entry {
            Entry::Folder(folder) => Self { depth: folder.size.depth + 1, ..folder.size },
            _ => Self { lines: 1, bytes: LINE_LEN, depth: 0 },
        };
        self.lines += size.lines;
        self.bytes += size.bytes + size.lines * (name_len as u64 + 1);
        self.depth = self.depth.max(size.depth);
        if self.bytes > input::MAX_MANIFEST_LEN as u64 {
            return Err(Failure::new(
                "the list of these files would be over 256 MiB; each path through a link counts",
            ));
        }
        check_depth(self.depth)
    }
}

fn check_depth(depth: usize) -> Result {
    match depth > MAX_DEPTH {
        true => Err(Failure::new(format!("folders are nested over {MAX_DEPTH} deep here"))),
        false => Ok(()),
    }
}

pub struct Walker<'a> {
    /// The folder from which paths start.
    base: &'a Path,
    /// Each folder by its real path. It is `None` while that folder is being read.
    folders: HashMap<PathBuf, Option<Rc<Folder>>>,
    size: Size,
}

impl<'a> Walker<'a> {
    pub fn new(base: &'a Path) -> Self {
        Self { base, folders: HashMap::new(), size: Size::default() }
    }

    /// Gives `visit` the `root` itself if it is no folder, and otherwise all that is beneath it.
    /// Symbolic links are followed, as `sha256sum` follows them.
    pub fn walk(&mut self, root: &Path, visit: &mut dyn FnMut(Result<Found>) -> Result) -> Result {
        let path = &self.base.join(root);
        let entry = self.read(path, path.is_symlink(), 0).about(root)?;
        self.size.add(root.as_os_str().len(), &entry).about(root)?;
        self.visit_paths(root, &entry, visit)
    }

    fn visit_paths(
        &self,
        path: &Path,
        entry: &Entry,
        visit: &mut dyn FnMut(Result<Found>) -> Result,
    ) -> Result {
        match entry {
            &Entry::File { is_link } => visit(Ok(Found { base: self.base, path, is_link })),
            Entry::Unreadable(cause) => visit(Err(Failure::new(cause)).about(path)),
            Entry::Folder(folder) => (folder.entries.iter())
                .try_for_each(|(name, entry)| self.visit_paths(&path.join(name), entry, visit)),
        }
    }

    /// What is at `path`, which lies `depth` folders beneath a root. It fails only at a limit.
    fn read(&mut self, path: &Path, is_link: bool, depth: usize) -> Result<Entry> {
        check_depth(depth)?;
        let real_folder = fs::metadata(path)
            .and_then(|facts| facts.is_dir().then(|| fs::canonicalize(path)).transpose());
        match real_folder {
            Ok(Some(real)) => self.read_folder(path, real, depth),
            Err(error) if !is_missing(&error) => Ok(Entry::Unreadable(error.to_string())),
            _ => Ok(Entry::File { is_link }),
        }
    }

    fn read_folder(&mut self, path: &Path, real: PathBuf, depth: usize) -> Result<Entry> {
        if let Some(known) = self.folders.get(&real) {
            let circle = || Entry::Unreadable("this link leads back to a folder above it".into());
            return Ok(known.clone().map_or_else(circle, Entry::Folder));
        }
        let children = match children(path) {
            Ok(children) => children,
            Err(error) => return Ok(Entry::Unreadable(error.to_string())),
        };
        self.folders.insert(real.clone(), None);
        let mut folder = Folder::default();
        for (name, kind) in children {
            let entry = match kind.is_file() {
                true => Entry::File { is_link: false },
                false => self.read(&path.join(&name), kind.is_symlink(), depth + 1)?,
            };
            folder.size.add(name.len(), &entry)?;
            if !matches!(&entry, Entry::Folder(inner) if inner.entries.is_empty()) {
                folder.entries.push((name, entry));
            }
        }
        let folder = Rc::new(folder);
        self.folders.insert(real, Some(folder.clone()));
        Ok(Entry::Folder(folder))
    }
}

fn children(folder: &Path) -> io::Result<Vec<(OsString, fs::FileType)>> {
    let facts = |child: fs::DirEntry| Ok((child.file_name(), child.file_type()?));
    fs::read_dir(folder)?.map(|child| child.and_then(facts)).collect()
}

/// Fails unless `root`, or anything beneath it, can be listed.
pub fn check_root(root: &Path) -> Result {
    if streams::is_standard(root) {
        return Err(Failure::new("standard input has no name, so a manifest cannot list it"));
    }
    // `.` is no name, but a file in it has one.
    Name::new(&root.join("file")).map(drop).about(root)
}

/// The folder from which a manifest's paths start: that of `-C`, or else the current one.
pub fn base(option: Option<&Path>) -> Result<&Path> {
    match option {
        Some(folder) if !fs::metadata(folder).about(folder)?.is_dir() => {
            Err(Failure::new("this is not a folder, and -C needs one")).about(folder)
        }
        _ => Ok(option.unwrap_or(Path::new(""))),
    }
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
