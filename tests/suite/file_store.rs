//! A signer advances only the very file that it read, and harms nothing else. The command's tests
//! add processes and kills.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use sphincs::{Error, FileStore, Runtime, Signature, StatefulKey, Store, Zeroizing};
use sphincs_tests::frozen;
use tempfile::TempDir;

use crate::support::{assert_says, file_store, is_valid};

fn open(path: &Path) -> StatefulKey<FileStore> {
    StatefulKey::open(file_store(path), &Runtime::default()).unwrap()
}

fn new_key() -> (TempDir, PathBuf) {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("key");
    StatefulKey::generate(
        "xmssmt-sha2-20-4-256".parse().unwrap(),
        file_store(&path),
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
    fs::write(&path, file_store(&other).load().unwrap()).unwrap();
    assert_says!(key.sign(b"m"), "replaced by another");
    let mut lines: Vec<_> = backup.lines().collect();
    lines.swap(5, 6);
    fs::write(&path, lines.join("\n")).unwrap();
    assert_says!(StatefulKey::open(file_store(&path), &Runtime::default()), "checksum");
}

#[test]
fn an_existing_key_is_never_overwritten() {
    let (_directory, path) = new_key();
    let key = open(&path);
    assert_says!(
        StatefulKey::generate(key.algorithm(), file_store(&path), &Runtime::default()),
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
    StatefulKey::open(Meanwhile(file_store(path), meanwhile), &Runtime::default())?.sign(b"m")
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
    assert_eq!(listing(&directory), "key moved record");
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
fn any_contents_of_any_length_are_kept() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("key");
    let mut store = file_store(&path);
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

#[test]
fn a_binary_key_signs_on_wherever_its_journal_was_cut_off() {
    let key = crate::support::binary(frozen("lms.key"));
    let copy = Vec::from_iter(key.iter().map(|byte| !byte));
    for remnant in
        [vec![0], vec![0; key.len() + 70], copy[..5].to_vec(), [copy, vec![0; 9]].concat()]
    {
        let (_directory, path) = key_with(&[&key[..], &remnant].concat());
        let left = open(&path).remaining();
        let signature = open(&path).sign(b"m").unwrap();
        assert!(is_valid(&open(&path).verifying_key(), b"m", signature.as_bytes()));
        assert_eq!(open(&path).remaining(), left - 1);
        assert_eq!(fs::read(&path).unwrap().len(), 48 + key.len());
    }
    let (_directory, path) = key_with(&[&key[..], b"\n"].concat());
    assert_says!(StatefulKey::open(file_store(&path), &Runtime::default()), "its length");
}

#[test]
fn only_whoever_opened_the_present_passphrase_can_change_it() {
    let (_directory, path) = new_key();
    let runtime = &Runtime::default();
    let with = |passphrase| StatefulKey::open_encrypted(file_store(&path), passphrase, runtime);
    let mut first = open(&path);
    first.set_passphrase(Some(b"one")).unwrap();
    let mut second = with(b"one").unwrap();
    first.set_passphrase(Some(b"two")).unwrap();
    second.sign(b"m").unwrap();
    for passphrase in [Some(&b"three"[..]), None] {
        assert_says!(second.set_passphrase(passphrase), "changed meanwhile");
    }
    assert_says!(with(b"one"), "passphrase is wrong");
    with(b"two").unwrap();
}

#[cfg(unix)]
#[test]
fn a_key_that_loses_its_passphrase_becomes_private() {
    use std::os::unix::fs::PermissionsExt;

    let (_directory, path) = key_with(&frozen("lms.encrypted.key"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o664)).unwrap();
    let passphrase = sphincs_tests::PASSPHRASE;
    let opened = StatefulKey::open_encrypted(file_store(&path), passphrase, &Runtime::default());
    opened.unwrap().set_passphrase(None).unwrap();
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_passphrase_is_not_added_beside_a_copy_that_a_crash_has_left() {
    let key = frozen("lms.key");
    let (_directory, path) =
        key_with(&[key.clone(), key.iter().map(|byte| !byte).collect()].concat());
    open(&path).sign(b"m").unwrap();
    assert_says!(open(&path).set_passphrase(Some(b"one")), "a crash has left");
}
