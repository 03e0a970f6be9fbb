//! XMSS^MT keys, in a file and in a user's own store. They sign only through copies.

use std::cell::RefCell;
use std::fmt::Debug;
use std::path::PathBuf;
use std::rc::Rc;
use std::{fs, io};

use sphincs::signature::SignerMut;
use sphincs::{
    Algorithm, ErrorKind, FileStore, Runtime, Signature, StatefulKey, Store, Verifier,
    VerifyingKey, Zeroizing,
};

use crate::algorithms::{assert_fails, portable};
use crate::keys::{Result, Unseekable, public};
use crate::support::{MESSAGE, Unwind, assert_checksum, body, frozen};

implements! {
    FileStore: Debug, Unwind, Store;
    StatefulKey<FileStore>: Debug, SignerMut<Signature>;
}

type Key = StatefulKey<Memory>;

const _: fn(PathBuf) -> FileStore = FileStore::new;
const _: fn(&'static str) -> FileStore = FileStore::new;
const _: fn(Algorithm, Memory, &Runtime) -> Result<Key> = Key::generate;
const _: fn(Algorithm, &[u8], Memory, &Runtime) -> Result<Key> = Key::from_unused_seed;
const _: fn(Memory, &Runtime) -> Result<Key> = Key::open;
const _: fn(&Key) -> Algorithm = Key::algorithm;
const _: fn(&Key) -> VerifyingKey = Key::verifying_key;
const _: fn(&Key) -> u64 = Key::remaining;
const _: fn(&mut Key, &[u8]) -> Result<Signature> = Key::sign;
const _: fn(&mut Key, Unseekable) -> Result<Signature> = Key::sign_reader;

/// A store that is neither `Send` nor `Debug`. Its clones share their contents.
#[derive(Clone, Default)]
struct Memory(Rc<RefCell<Vec<u8>>>);

impl Store for Memory {
    fn create(&mut self, contents: &[u8]) -> Result {
        if !self.0.borrow().is_empty() {
            return Err(io::Error::from(io::ErrorKind::AlreadyExists).into());
        }
        self.0.replace(contents.to_vec());
        Ok(())
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>> {
        Ok(Zeroizing::new(self.0.borrow().clone()))
    }

    fn update(&mut self, change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>>) -> Result {
        let contents = change(&self.0.borrow())?;
        self.0.replace(contents.to_vec());
        Ok(())
    }
}

fn copy_of(name: &str) -> Memory {
    Memory(Rc::new(frozen(name).into()))
}

/// The path of a key in a folder that is emptied first.
fn fresh_path(folder: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(folder);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder.join("key")
}

#[test]
fn frozen_states_go_on_across_a_tree_boundary() {
    for (stem, used, more, expected) in
        [("xmss-mt", 30, 4, 0xa32c99de), ("xmss-mt-tall", 1000, 26, 0x0ac13981)]
    {
        let store = copy_of(&format!("{stem}.key"));
        let mut key = StatefulKey::open(store.clone(), &portable()).unwrap();
        assert_eq!(key.verifying_key(), public(stem));
        assert_eq!(key.algorithm(), public(stem).algorithm());
        assert_eq!(key.remaining(), (1 << 20) - used);
        let signatures: Vec<_> = (0..more).map(|_| key.sign(MESSAGE).unwrap()).collect();
        let last = signatures.last().unwrap();
        public(stem).verify(MESSAGE, last).unwrap();
        assert_checksum(last.as_bytes(), expected);
        let again = StatefulKey::open(store, &portable()).unwrap();
        assert_eq!(again.remaining(), (1 << 20) - used - more);
    }
}

#[test]
fn the_frozen_seed_makes_the_frozen_signature() {
    let algorithm = public("xmss-mt").algorithm();
    let seed = &body("xmss-mt.key")[..96];
    let mut key = Key::from_unused_seed(algorithm, seed, Memory::default(), &portable()).unwrap();
    assert_eq!(key.sign_reader(MESSAGE).unwrap().as_bytes(), frozen("xmss-mt.sig"));
}

#[test]
fn a_restored_state_is_refused() {
    let store = copy_of("xmss-mt.key");
    let mut key = StatefulKey::open(store.clone(), &portable()).unwrap();
    key.sign(MESSAGE).unwrap();
    store.0.replace(frozen("xmss-mt.key"));
    assert_fails(key.sign(MESSAGE), ErrorKind::DamagedKey);
    assert!(!format!("{key:?}").is_empty());
}

#[test]
fn a_spent_key_opens_and_does_not_sign() {
    let mut key = StatefulKey::open(copy_of("61ef558/xmss-mt.last.key"), &portable()).unwrap();
    assert_eq!(key.remaining(), 1);
    public("xmss-mt").verify(MESSAGE, &key.sign(MESSAGE).unwrap()).unwrap();
    assert_fails(key.sign(MESSAGE), ErrorKind::Exhausted);

    let mut key = StatefulKey::open(copy_of("61ef558/xmss-mt.spent.key"), &portable()).unwrap();
    assert_eq!(key.remaining(), 0);
    assert_fails(key.sign(MESSAGE), ErrorKind::Exhausted);
}

#[test]
fn signers_share_a_frozen_file() {
    let path = fresh_path("shared");
    fs::write(&path, frozen("xmss-mt.key")).unwrap();
    let open = || StatefulKey::open(FileStore::new(&path), &portable()).unwrap();
    for (mut key, index) in [(open(), 30), (open(), 31)] {
        let signature = SignerMut::try_sign(&mut key, MESSAGE).unwrap();
        public("xmss-mt").verify(MESSAGE, &signature).unwrap();
        assert_eq!(signature.as_bytes()[..3], [0, 0, index]);
    }
    assert_eq!(open().remaining(), (1 << 20) - 32);
}

#[test]
fn a_new_key_goes_into_its_file() {
    let path = fresh_path("new");
    let algorithm = public("xmss-mt").algorithm();
    let key = StatefulKey::generate(algorithm, FileStore::new(&path), &portable()).unwrap();
    let opened = StatefulKey::open(FileStore::new(&path), &portable()).unwrap();
    assert_eq!(opened.verifying_key(), key.verifying_key());
    assert_eq!(opened.remaining(), 1 << 20);
}

/// A user's store may wrap a `FileStore` and encrypt what it passes on, so any bytes must do.
#[test]
fn a_file_store_keeps_any_contents() {
    let mut store = FileStore::new(fresh_path("any"));
    assert_fails(store.load(), ErrorKind::Io);
    store.create(b"first").unwrap();
    assert_fails(store.create(b"second"), ErrorKind::Io);
    store.update(|old| Ok([old, b" and more"].concat().into())).unwrap();
    assert_fails(store.update(|_| Err(io::Error::other("no").into())), ErrorKind::Io);
    assert_eq!(*store.load().unwrap(), b"first and more");
    store.update(|_| Ok(b"less".to_vec().into())).unwrap();
    assert_eq!(*store.load().unwrap(), b"less");
}
