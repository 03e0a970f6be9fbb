//! `check_store`, on sound stores and on stores with one flaw each.

use std::sync::{Arc, Mutex};
use std::{io, thread};

use sphincs::{
    Error, ErrorKind, FileStore, Record, Runtime, StatefulKey, Store, Zeroizing, check_store,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    LoadsNothingWhenEmpty,
    UpdateCreates,
    CreateOverwrites,
    CreateGivesIo,
    Truncates,
    Caches,
    SwallowsErrors,
    UnlocksDuringChange,
}

#[derive(Clone, Default)]
struct Flawed {
    flaw: Option<Flaw>,
    shared: Arc<Mutex<Option<Vec<u8>>>>,
    last_loaded: Option<Vec<u8>>,
}

fn no_key() -> Error {
    Error::new(ErrorKind::NoKey, "empty")
}

impl Store for Flawed {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        let mut shared = self.shared.lock().unwrap();
        match (&*shared, self.flaw) {
            (None, _) | (_, Some(Flaw::CreateOverwrites)) => *shared = Some(contents.to_vec()),
            (_, Some(Flaw::CreateGivesIo)) => Err(io::Error::other("taken"))?,
            _ => Err(Error::new(ErrorKind::KeyExists, "taken"))?,
        }
        Ok(())
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        if self.flaw != Some(Flaw::Caches) || self.last_loaded.is_none() {
            self.last_loaded = self.shared.lock().unwrap().clone();
        }
        let nothing = (self.flaw == Some(Flaw::LoadsNothingWhenEmpty)).then(Vec::new);
        Ok(self.last_loaded.clone().or(nothing).ok_or_else(no_key)?.into())
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let mut shared = self.shared.lock().unwrap();
        let nothing = (self.flaw == Some(Flaw::UpdateCreates)).then(Vec::new);
        let old = shared.clone().or(nothing).ok_or_else(no_key)?;
        let changed;
        if self.flaw == Some(Flaw::UnlocksDuringChange) {
            drop(shared);
            changed = change(&old);
            shared = self.shared.lock().unwrap();
        } else {
            changed = change(&old);
        }
        let mut new = match changed {
            Err(_) if self.flaw == Some(Flaw::SwallowsErrors) => old,
            changed => changed?.to_vec(),
        };
        if self.flaw == Some(Flaw::Truncates) {
            new.truncate(65_535);
        }
        *shared = Some(new);
        Ok(())
    }
}

fn check(flaw: Option<Flaw>) -> Result<(), Error> {
    let store = Flawed { flaw, ..Flawed::default() };
    check_store(|| Ok(store.clone()))
}

#[test]
fn a_sound_store_passes() {
    check(None).unwrap();
}

#[test]
fn each_flaw_is_named() {
    for (flaw, rule) in [
        (Flaw::LoadsNothingWhenEmpty, "`load` must then fail with `NoKey`"),
        (Flaw::UpdateCreates, "`update` of an empty store"),
        (Flaw::CreateOverwrites, "only one `create`"),
        (Flaw::CreateGivesIo, "must fail with `KeyExists`"),
        (Flaw::Truncates, "exactly what the last `update` stored"),
        (Flaw::Caches, "exactly what the last `update` stored"),
        (Flaw::SwallowsErrors, "must return its error"),
        (Flaw::UnlocksDuringChange, "keep all others waiting"),
    ] {
        let error = check(Some(flaw)).unwrap_err().to_string();
        assert!(error.contains(rule), "{flaw:?}: {error}");
    }
}

#[test]
fn a_store_that_has_a_key_is_left_alone() {
    let mut store = Flawed::default();
    store.create(b"a key").unwrap();
    assert!(check_store(|| Ok(store.clone())).is_err());
    assert_eq!(*store.load().unwrap(), b"a key");
}

#[test]
fn replicas_that_race_to_open_or_create_a_file_get_one_key() {
    let folder = tempfile::tempdir().unwrap();
    let record = Record::at(folder.path().join("record"));
    let store = || FileStore::new(folder.path().join("key")).with_record(record.clone());
    let runtime = &Runtime::default();
    let missing = StatefulKey::open(store(), runtime).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::NoKey);
    assert_eq!(missing.as_io().unwrap().kind(), io::ErrorKind::NotFound);

    let algorithm = "lms-sha256-n32-h5-w2".parse().unwrap();
    let replica = || match StatefulKey::generate(algorithm, store(), runtime) {
        Err(error) if error.kind() == ErrorKind::KeyExists => StatefulKey::open(store(), runtime),
        made => made,
    };
    let keys = thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(replica)).map(|replica| replica.join().unwrap().unwrap())
    });
    assert!(keys.iter().all(|key| key.verifying_key() == keys[0].verifying_key()));
}
