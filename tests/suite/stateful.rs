//! No index is used twice. The command's tests do the same with processes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use sphincs::hidden::{open_as, small_xmss};
use sphincs::{Error, ErrorKind, FileStore, Runtime, StatefulKey, Store, Zeroizing};
use sphincs_tests::Memory;
use tempfile::TempDir;

use crate::support::{assert_says, is_valid};

fn open(path: &Path) -> StatefulKey<FileStore> {
    StatefulKey::open(FileStore::new(path), &Runtime::default()).unwrap()
}

fn new_key() -> (TempDir, PathBuf) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("key");
    StatefulKey::generate(
        "xmssmt-sha2-20-4-256".parse().unwrap(),
        FileStore::new(&path),
        &Runtime::default(),
    )
    .unwrap();
    (directory, path)
}

#[test]
fn a_small_key_gives_exactly_its_signatures_and_still_loads() {
    let (algorithm, store) = (small_xmss(6, 2), &mut Memory::default());
    let public =
        StatefulKey::generate(algorithm, &mut *store, &Runtime::default()).unwrap().verifying_key();
    for index in 0..64 {
        let signature = open_as(algorithm, &mut *store).unwrap().sign(b"m").unwrap();
        assert!(signature.as_bytes()[0] == index && is_valid(&public, b"m", signature.as_bytes()));
    }
    let mut spent = open_as(algorithm, store).unwrap();
    assert_eq!(
        (spent.remaining(), spent.sign(b"m").unwrap_err().kind()),
        (0, ErrorKind::Exhausted)
    );
}

#[test]
fn eight_threads_never_share_an_index() {
    let (_directory, path) = new_key();
    let indices: BTreeSet<_> = thread::scope(|scope| {
        let signer = || {
            let mut key = open(&path);
            [(); 10].map(|()| key.sign(b"m").unwrap().as_bytes()[2])
        };
        [(); 8]
            .map(|()| scope.spawn(signer))
            .into_iter()
            .flat_map(|signer| signer.join().unwrap())
            .collect()
    });
    assert!(indices.into_iter().eq(0..80));
}

/// Fails every update, before the write or after it.
struct Failing<'a>(&'a mut Memory, bool);

impl Store for Failing<'_> {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        self.0.create(contents)
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        self.0.load()
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let changed = change(&self.0.0)?;
        if self.1 {
            self.0.0 = changed.to_vec();
        }
        Err(io::Error::from(io::ErrorKind::StorageFull).into())
    }
}

#[test]
fn a_failed_write_releases_nothing_and_the_key_stays_usable() {
    let (algorithm, store) = (small_xmss(6, 2), &mut Memory::default());
    StatefulKey::generate(algorithm, &mut *store, &Runtime::default()).unwrap();
    for written in [false, true] {
        assert_eq!(
            open_as(algorithm, Failing(store, written)).unwrap().sign(b"m").unwrap_err().kind(),
            ErrorKind::Io
        );
    }
    assert_eq!(open_as(algorithm, store).unwrap().sign(b"m").unwrap().as_bytes()[0], 1);
}

#[test]
fn a_restored_replaced_or_damaged_state_is_refused() {
    let ((_directory, path), (_other_directory, other)) = (new_key(), new_key());
    let (mut key, backup) = (open(&path), fs::read_to_string(&path).unwrap());
    key.sign(b"m").unwrap();
    fs::write(&path, &backup).unwrap();
    assert_says!(key.sign(b"m"), "gone backwards");
    fs::copy(other, &path).unwrap();
    assert_says!(key.sign(b"m"), "replaced by another");
    let mut lines: Vec<_> = backup.lines().collect();
    lines.swap(5, 6);
    fs::write(&path, lines.join("\n")).unwrap();
    assert_says!(StatefulKey::open(FileStore::new(&path), &Runtime::default()), "checksum");
}

#[test]
fn an_existing_key_is_never_overwritten() {
    let (_directory, path) = new_key();
    let key = open(&path);
    assert_says!(
        StatefulKey::generate(key.algorithm(), FileStore::new(&path), &Runtime::default()),
        "already exists"
    );
    assert_eq!(open(&path).verifying_key(), key.verifying_key());
}

#[test]
fn only_a_killed_signers_leftover_is_cleared_away() {
    let (directory, path) = new_key();
    let next = directory.path().join("key.next");
    fs::write(&next, &fs::read(&path).unwrap()[..100]).unwrap();
    open(&path).sign(b"m").unwrap();
    assert!(!next.exists());
    fs::write(&next, "notes").unwrap();
    assert_says!(open(&path).sign(b"m"), "in the way");
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_and_hard_links_refused() {
    let (directory, path) = new_key();
    let link = directory.path().join("link");
    std::os::unix::fs::symlink(&path, &link).unwrap();
    open(&link).sign(b"m").unwrap();
    assert!(link.is_symlink() && open(&path).remaining() == (1 << 20) - 1);
    fs::hard_link(&path, directory.path().join("twin")).unwrap();
    assert_says!(open(&path).sign(b"m"), "hard links");
}
