//! A signer advances only the very file that it read, and harms nothing else. The command's tests
//! add processes and kills.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use base64ct::{Base64, Encoding};
use sphincs::{Error, FileStore, Runtime, Signature, StatefulKey, Store, Zeroizing};
use sphincs_tests::{frozen, resealed};
use tempfile::TempDir;

use crate::support::{assert_says, binary, is_valid};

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

/// A folder with a `key` that has these contents.
fn key_with(contents: &[u8]) -> (TempDir, PathBuf) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("key");
    fs::write(&path, contents).unwrap();
    (directory, path)
}

fn used(path: &Path) -> u64 {
    (1 << 20) - open(path).remaining()
}

fn listing(directory: &TempDir) -> String {
    let names = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name());
    Vec::from_iter(BTreeSet::from_iter(names.map(|name| name.into_string().unwrap()))).join(" ")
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

#[test]
fn a_restored_replaced_or_damaged_state_is_refused() {
    let (_directory, path) = new_key();
    let (_other_directory, other) = new_key();
    let mut key = open(&path);
    let backup = fs::read_to_string(&path).unwrap();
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

/// Does something between reading the file and writing it.
struct Meanwhile<F>(FileStore, F);

impl<F: FnMut()> Store for Meanwhile<F> {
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
        self.0.update(|contents| change(contents).inspect(|_| self.1()))
    }
}

fn sign_while(path: &Path, meanwhile: impl FnMut()) -> Result<Signature, Error> {
    StatefulKey::open(Meanwhile(FileStore::new(path), meanwhile), &Runtime::default())?.sign(b"m")
}

#[test]
fn a_key_that_is_moved_advances_where_it_is_and_its_successor_is_untouched() {
    let (directory, path) = new_key();
    let moved = directory.path().join("moved");
    let other = frozen("xmss-mt-tall.key");
    let swap = || {
        fs::rename(&path, &moved).unwrap();
        fs::write(&path, &other).unwrap();
    };
    sign_while(&path, swap).unwrap();
    assert_eq!(used(&moved), 1);
    assert_eq!(fs::read(&path).unwrap(), other);
    assert_eq!(listing(&directory), "key moved");
}

#[test]
fn a_key_that_is_replaced_or_rewritten_releases_nothing_and_harms_nothing() {
    let other = frozen("xmss-mt-tall.key");
    for old in ["xmss-mt.key", "xmss-mt.v2.key"].map(frozen) {
        let (directory, path) = key_with(&old);
        let new = directory.path().join("new");
        fs::write(&new, &other).unwrap();
        assert_says!(sign_while(&path, || fs::rename(&new, &path).unwrap()), "deleted or replaced");
        assert_eq!(fs::read(&path).unwrap(), other);

        fs::write(&path, &old).unwrap();
        assert_says!(sign_while(&path, || fs::write(&path, &other).unwrap()), "written to");
        assert_eq!(fs::read(&path).unwrap(), other);
    }
}

#[test]
fn a_key_of_format_1_that_is_moved_releases_nothing() {
    let (directory, path) = key_with(&frozen("xmss-mt.key"));
    let moved = directory.path().join("moved");
    assert_says!(sign_while(&path, || fs::rename(&path, &moved).unwrap()), "moved while");
    assert_eq!(used(&moved), 30);
}

#[test]
fn the_lock_file_is_held_for_format_1_and_for_unknown_contents_only() {
    for (contents, is_held) in [
        (frozen("xmss-mt.key"), true),
        (b"wrapped".to_vec(), true),
        (frozen("xmss-mt.v2.key"), false),
    ] {
        let (directory, path) = key_with(&contents);
        let lock = fs::File::create(directory.path().join("key.lock")).unwrap();
        let change = |contents: &[u8]| {
            assert_eq!(lock.try_lock().is_err(), is_held);
            assert!(fs::File::open(&path).unwrap().try_lock_shared().is_err());
            Ok(contents.to_vec().into())
        };
        FileStore::new(&path).update(change).unwrap();
    }
}

/// The frozen key of format 1 after one more signature, as a signer of that format stores it.
fn next_in_format_1() -> String {
    let mut state = binary(frozen("xmss-mt.v2.key"));
    state[8] = 1;
    let digits = Base64::encode_string(&resealed(&state));
    let lines =
        Vec::from_iter(digits.as_bytes().chunks(64).map(String::from_utf8_lossy)).join("\n");
    let label = "SPHINCS STATEFUL SECRET KEY";
    format!("-----BEGIN {label}-----\n{lines}\n-----END {label}-----\n")
}

#[test]
fn a_signer_of_format_1_that_has_the_lock_is_waited_for_and_followed() {
    let (directory, path) = key_with(&frozen("xmss-mt.key"));
    let mut key = open(&path);
    let lock = fs::File::create(directory.path().join("key.lock")).unwrap();
    lock.lock().unwrap();
    let signer = thread::spawn(move || key.sign(b"m").unwrap());
    while !signer.is_finished() && fs::File::open(&path).unwrap().try_lock_shared().is_ok() {
        thread::sleep(Duration::from_millis(1));
    }
    let next = directory.path().join("key.next");
    fs::write(&next, next_in_format_1()).unwrap();
    fs::rename(&next, &path).unwrap();
    drop(lock);
    assert_eq!(signer.join().unwrap().as_bytes()[2], 31);
    assert_eq!(used(&path), 32);
}

#[test]
fn only_a_copy_that_a_signer_of_format_1_left_is_cleared_away() {
    let copy = next_in_format_1().into_bytes();
    for (left, is_ours) in [
        (copy.clone(), true),
        (copy[..4096].to_vec(), true),
        (frozen("xmss-mt.key"), true),
        ([&copy[..], b"notes"].concat(), false),
        (frozen("xmss-mt-tall.key"), false),
        (b"notes".to_vec(), false),
    ] {
        let (directory, path) = key_with(&frozen("xmss-mt.key"));
        let next = directory.path().join("key.next");
        fs::write(&next, &left).unwrap();
        open(&path).sign(b"m").unwrap();
        open(&path).sign(b"m").unwrap();
        assert_eq!(fs::read(&next).ok(), (!is_ours).then_some(left));
    }
}

#[test]
fn any_contents_of_any_length_are_kept() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("key");
    let mut store = FileStore::new(&path);
    let mut stored = vec![0; 64];
    store.create(&stored).unwrap();
    for len in [5000, 0, 1, 70_000, 63] {
        let new = Vec::from_iter((0..len).map(|i| ((i + len) % 251) as u8));
        let change = |contents: &[u8]| {
            assert_eq!(contents, stored);
            Ok(new.clone().into())
        };
        store.update(change).unwrap();
        assert!(*store.load().unwrap() == new && fs::read(&path).unwrap() == new);
        stored = new;
    }
    assert_says!(store.update(|_| Ok(vec![0; (16 << 20) + 1].into())), "at most 16 MiB");
    assert_eq!(*store.load().unwrap(), stored);
}

/// An empty reader that first has another thread sign with the key.
struct SignsMeanwhile(PathBuf);

impl Read for SignsMeanwhile {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        let (done, wait) = mpsc::channel();
        let path = self.0.clone();
        thread::spawn(move || done.send(open(&path).sign(b"other").unwrap()));
        wait.recv_timeout(Duration::from_secs(60)).map(|_| 0).map_err(io::Error::other)
    }
}

#[test]
fn no_signer_waits_for_another_ones_reader() {
    for (len, index) in [(10, 1), (2 << 20, 0)] {
        let (_directory, path) = new_key();
        let message = vec![7; len];
        let mut key = open(&path);
        let signature = key.sign_reader(message.chain(SignsMeanwhile(path.clone()))).unwrap();
        assert!(is_valid(&key.verifying_key(), &message, signature.as_bytes()));
        assert_eq!(signature.as_bytes()[2], index);
        assert_eq!(used(&path), 2);
    }
}
