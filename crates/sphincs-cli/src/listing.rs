//! Finds the files beneath the paths that a manifest is to cover.

use std::io;
use std::path::{Path, PathBuf};

use sphincs::manifest::Name;
use walkdir::WalkDir;

use crate::failure::{About, Failure, Result};
use crate::output::Inputs;
use crate::streams;

/// Something that is not a folder.
pub struct Found {
    pub path: PathBuf,
    is_link: bool,
}

impl Found {
    pub fn name(&self) -> Result<Name> {
        Name::new(&self.path).about(&self.path)
    }

    pub fn is_among(&self, files: &Inputs) -> bool {
        files.has(&self.path, self.is_link)
    }
}

/// Fails unless `root`, or anything beneath it, can be listed.
pub fn check_root(root: &Path) -> Result {
    if streams::is_standard(root) {
        return Err(Failure::new("standard input has no name, so a manifest cannot list it"));
    }
    // `.` is no name, but a file in it has one.
    Name::new(&root.join("file")).map(drop).about(root)
}

/// `root` itself if it is no folder, and otherwise all that is beneath it. Symbolic links are
/// followed, as `sha256sum` follows them. What is missing, such as a link's target, is found too.
pub fn walk(root: &Path) -> impl Iterator<Item = Result<Found>> {
    WalkDir::new(root).follow_links(true).into_iter().filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(Ok(Found { is_link: entry.path_is_symlink(), path: entry.into_path() })),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            Some(match error.into_io_error() {
                Some(error) if is_missing(&error) => Ok(Found { path, is_link: false }),
                Some(error) => Err(error).about(&path),
                None => Err(Failure::new("this link leads back to a folder above it")).about(&path),
            })
        }
    })
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
