//! A forked child has a copy of all its parent's memory and open files, and must use none of it twice.

use std::fs::{self, File};
use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use fork::Fork;
use sphincs::{Error, ErrorKind, FileStore, Options, Runtime, StatefulKey, Store, Zeroizing};
use sphincs_tests::Memory;
use tempfile::TempDir;

use crate::support::file_store;

type Key = StatefulKey<FileStore>;

fn generate<S: Store>(store: S) -> StatefulKey<S> {
    let algorithm = "lms-sha256-n32-h5-w4".parse().unwrap();
    StatefulKey::generate(algorithm, store, &Runtime::default()).unwrap()
}

fn new_key() -> (TempDir, PathBuf, Key) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("key");
    let key = generate(file_store(&path));
    (directory, path, key)
}

/// The index of a signature that `key` makes now.
fn sign(key: &mut Key) -> u64 {
    let signature = key.sign(b"m").unwrap();
    key.verifying_key().inspect(&signature).unwrap().index.unwrap().try_into().unwrap()
}

/// A child that must end well.
struct Child(i32);

impl Child {
    /// Starts one that does `work`, and then ends without dropping anything.
    fn doing(work: impl FnOnce()) -> Self {
        match fork::fork().unwrap() {
            Fork::Parent(id) => Self(id),
            Fork::Child => exit(panic::catch_unwind(AssertUnwindSafe(work)).is_ok()),
        }
    }

    #[track_caller]
    fn wait(self) {
        assert_eq!(fork::waitpid(self.0).unwrap(), 0, "the child failed");
    }
}

fn exit(is_well: bool) -> ! {
    std::process::exit(i32::from(!is_well))
}

fn is_locked(path: &PathBuf) -> bool {
    File::open(path).unwrap().try_lock().is_err()
}

/// `key` reserves, and then it and a child sign.
fn assert_child_leaves_reservation(key: &mut Key, before_fork: impl FnOnce(), in_child: fn()) {
    key.reserve(10).unwrap();
    before_fork();
    Child::doing(|| {
        in_child();
        assert_eq!([key.reserved(), sign(key)], [0, 10]);
        key.reserve(2).unwrap();
        assert_eq!([key.reserved(), sign(key)], [2, 11]);
    })
    .wait();
    assert_eq!([key.reserved(), sign(key)], [10, 0]);
}

#[test]
fn a_child_takes_indices_of_its_own_and_leaves_its_parents_reservation() {
    let (_directory, _, mut key) = new_key();
    assert_child_leaves_reservation(&mut key, || {}, || {});
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root"]
fn root_a_child_with_its_parents_process_id_leaves_its_reservation_too() {
    let new_ids = || nix::sched::unshare(nix::sched::CloneFlags::CLONE_NEWPID).unwrap();
    let assert_first = || assert_eq!(std::process::id(), 1);
    let (_directory, _, mut key) = new_key();
    Child::doing(|| {
        new_ids();
        Child::doing(|| {
            assert_first();
            assert_child_leaves_reservation(&mut key, new_ids, assert_first);
        })
        .wait();
    })
    .wait();
}

#[test]
fn only_the_parent_finishes_a_signature_that_it_began() {
    let (_directory, _, mut key) = new_key();
    for reserved in [0, 1] {
        key.reserve(reserved).unwrap();
        let mut signing = Some(key.signer(&Options::default()).unwrap());
        let mut finish = || signing.take().unwrap().finish();
        Child::doing(|| assert_eq!(finish().unwrap_err().kind(), ErrorKind::Copied)).wait();
        finish().unwrap();
    }
}

/// Forks, and in the parent waits for the child. Returns whether this is the child.
fn fork_and_wait() -> bool {
    match fork::fork().unwrap() {
        Fork::Parent(id) => Child(id).wait(),
        Fork::Child => return true,
    }
    false
}

/// Runs `work`, which forks and says so through its argument. It must fail in the child alone.
fn assert_fails_in_child(work: impl FnOnce(&mut bool) -> Result<(), Error>) {
    let mut is_child = false;
    let result = work(&mut is_child);
    if is_child {
        exit(result.is_err());
    }
    result.unwrap();
}

/// An empty reader that forks.
struct ForkingReader<'a>(&'a mut bool);

impl Read for ForkingReader<'_> {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        *self.0 = fork_and_wait();
        Ok(0)
    }
}

#[test]
fn a_child_that_is_forked_while_a_long_message_is_read_gets_no_signature() {
    let (_directory, _, mut key) = new_key();
    assert_fails_in_child(|is_child| {
        key.sign_reader(io::repeat(0).take(2 << 20).chain(ForkingReader(is_child))).map(drop)
    });
}

/// A store that forks once it has been updated.
struct ForkingStore<'a>(&'a mut Memory, &'a mut bool);

impl Store for ForkingStore<'_> {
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
        self.0.update(change).map(|()| *self.1 = fork_and_wait())
    }
}

#[test]
fn a_child_that_is_forked_within_a_reservation_gets_none() {
    let memory = &mut Memory::default();
    assert_fails_in_child(|is_child| generate(ForkingStore(memory, is_child)).reserve(5));
}

#[test]
fn a_child_that_is_forked_within_an_update_writes_nothing() {
    let (_directory, path, _) = new_key();
    assert_fails_in_child(|is_child| {
        file_store(&path).update(|contents| {
            *is_child = fork_and_wait();
            Ok(contents.to_vec().into())
        })
    });
}

#[test]
fn a_lock_ends_with_the_parents_hold_while_a_child_lives() {
    let (_directory, path, _) = new_key();
    let (mut wait, mut done) = io::pipe().unwrap();
    let held = file_store(&path).hold().unwrap();
    let child = Child::doing(|| wait.read_exact(&mut [0]).unwrap());
    drop(held);
    let was_locked = is_locked(&path);
    io::Write::write_all(&mut done, &[0]).unwrap();
    child.wait();
    assert!(!was_locked);
}

#[test]
fn a_child_does_not_end_its_parents_lock() {
    let (_directory, path, _) = new_key();
    let mut held = Some(file_store(&path).hold().unwrap());
    Child::doing(|| drop(held.take())).wait();
    assert!(is_locked(&path) && *held.unwrap().contents().unwrap() == fs::read(&path).unwrap());
}
