//! The guards as the library shows them. The command's tests try each way to copy a key.

use std::fs;
use std::path::{Path, PathBuf};

use sphincs::{Error, ErrorKind, FileStore, Options, Record, Runtime, StatefulKey, Store};
use sphincs_tests::{Memory, frozen};
use tempfile::TempDir;

use crate::support::{as_people_save, assert_says, binary, file_store, seed};

const LMS: &str = "lms-sha256-n32-h5-w4";

fn from_seed<S: Store>(name: &str, store: S) -> Result<StatefulKey<S>, Error> {
    let algorithm = name.parse().unwrap();
    StatefulKey::from_unused_seed(algorithm, &seed(algorithm, 0), store, &Runtime::default())
}

fn open<S: Store>(store: S) -> StatefulKey<S> {
    StatefulKey::open(store, &Runtime::default()).unwrap()
}

/// A folder, and two names in it.
fn two_paths() -> (TempDir, PathBuf, PathBuf) {
    let directory = TempDir::new().unwrap();
    let [key, other] = ["key", "other"].map(|name| directory.path().join(name));
    (directory, key, other)
}

/// The store at `path` as another machine has it, with an empty record.
fn elsewhere(path: &Path) -> FileStore {
    FileStore::new(path).with_record(Record::at(path.with_file_name("elsewhere")))
}

#[track_caller]
fn assert_copied<T: std::fmt::Debug>(result: Result<T, Error>) {
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Copied);
}

#[test]
fn a_copy_opens_and_every_way_to_change_it_is_refused() {
    let (_directory, path, copy) = two_paths();
    let public = from_seed(LMS, file_store(&path)).unwrap().verifying_key();
    fs::copy(&path, &copy).unwrap();
    let key = &mut open(elsewhere(&copy));
    let spare = &mut Memory::default();
    assert_eq!(key.verifying_key(), public);
    assert_copied(key.check());
    assert_copied(key.sign(b"m"));
    assert_copied(key.sign_reader(&[0; 2 << 20][..]));
    assert_copied(key.signer(&Options::default()));
    assert_copied(key.reserve(1));
    assert_copied(key.split(1, &mut *spare));
    assert_copied(key.set_passphrase(None));
    assert!(spare.0.is_empty() && fs::read(&copy).unwrap() == fs::read(&path).unwrap());
    open(elsewhere(&path)).sign(b"m").unwrap();
}

#[test]
fn a_file_store_reads_back_the_bytes_that_any_other_store_keeps() {
    for name in [LMS, "xmssmt-sha2-20-4-256"] {
        let (_directory, path, _) = two_paths();
        let [memory, spare, memorys_spare] = &mut [(); 3].map(|()| Memory::default());
        let mut key = from_seed(name, file_store(&path)).unwrap();
        from_seed(name, &mut *memory).unwrap();
        assert_eq!(*file_store(&path).load().unwrap(), memory.0);
        assert_eq!(key.sign(b"m").unwrap(), open(&mut *memory).sign(b"m").unwrap());
        key.split(8, &mut *spare).unwrap();
        open(&mut *memory).split(8, &mut *memorys_spare).unwrap();
        assert_eq!(*file_store(&path).load().unwrap(), memory.0);
        assert!(spare.0 == memorys_spare.0 && binary(&spare.0)[8] <= 3);
    }
}

#[test]
fn a_files_bytes_are_a_copy_in_any_store_until_they_are_adopted_there() {
    let (_directory, path, other) = two_paths();
    from_seed(LMS, file_store(&path)).unwrap();
    let memory = &mut Memory(fs::read(&path).unwrap());
    assert_copied(open(&mut *memory).sign(b"m"));
    elsewhere(&other).create(&memory.0).unwrap();
    assert_copied(open(elsewhere(&other)).sign(b"m"));

    let adopted = StatefulKey::adopt(&mut *memory, 3, &Runtime::default()).unwrap();
    assert_eq!(adopted.indices(), 3.into()..32.into());
    assert_eq!(binary(&memory.0)[8], 3);
    open(memory).sign(b"m").unwrap();
}

#[test]
fn a_released_key_in_any_form_is_bound_by_its_next_write_and_keeps_that_form() {
    let text = String::from_utf8(frozen("lms.key")).unwrap();
    for saved in as_people_save(&text).into_iter().chain([binary(&text)]) {
        let (_directory, path, copy) = two_paths();
        fs::write(&path, &saved).unwrap();
        let memory = &mut Memory(saved);
        for _ in 0..3 {
            let signature = open(file_store(&path)).sign(b"m").unwrap();
            assert_eq!(signature, open(&mut *memory).sign(b"m").unwrap());
            assert_eq!(*file_store(&path).load().unwrap(), memory.0);
        }
        fs::copy(&path, &copy).unwrap();
        assert_copied(open(elsewhere(&copy)).sign(b"m"));
    }
}

#[test]
fn a_bound_key_that_is_saved_in_another_form_signs_in_its_own_file_alone() {
    let (_directory, path, copy) = two_paths();
    from_seed(LMS, file_store(&path)).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    for (number, saved) in as_people_save(&text).into_iter().chain([binary(&text)]).enumerate() {
        let record = Record::at(path.with_file_name(number.to_string()));
        let store = |path| FileStore::new(path).with_record(record.clone());
        fs::write(&copy, &saved).unwrap();
        assert_copied(open(store(&copy)).sign(b"m"));
        fs::write(&path, &saved).unwrap();
        for left in [31, 30] {
            let mut key = open(store(&path));
            assert!(key.sign(b"m").is_ok() && key.remaining() == left);
        }
    }
}

#[test]
fn no_changed_byte_of_a_binding_lets_the_key_sign() {
    let (_directory, path, _) = two_paths();
    from_seed(LMS, file_store(&path)).unwrap();
    let sound = binary(fs::read(&path).unwrap());
    for position in 0..48 {
        let mut damaged = sound.clone();
        damaged[position] ^= 1;
        fs::write(&path, damaged).unwrap();
        let opened = StatefulKey::open(file_store(&path), &Runtime::default());
        assert!(opened.is_err(), "{position}");
    }
}

#[test]
fn reserved_indices_are_in_the_record_before_they_sign() {
    let (_directory, path, _) = two_paths();
    let mut key = from_seed(LMS, file_store(&path)).unwrap();
    let backup = fs::read(&path).unwrap();
    key.reserve(10).unwrap();
    fs::write(&path, backup).unwrap();
    assert_copied(open(file_store(&path)).sign(b"m"));
    let adopted = StatefulKey::adopt(file_store(&path), 0, &Runtime::default()).unwrap();
    assert_eq!(adopted.indices().start, 10.into());
}

#[test]
fn a_key_that_moved_whole_into_another_store_does_not_come_back_with_its_backup() {
    let (_directory, path, other) = two_paths();
    let mut key = from_seed(LMS, file_store(&path)).unwrap();
    let backup = fs::read(&path).unwrap();
    let memory = &mut Memory::default();
    key.split(32, &mut *memory).unwrap();
    fs::write(&path, backup).unwrap();
    assert_copied(open(file_store(&path)).sign(b"m"));
    assert_eq!(
        StatefulKey::adopt(file_store(&path), 0, &Runtime::default()).unwrap().remaining(),
        0
    );
    open(memory).split(32, file_store(&other)).unwrap().sign(b"m").unwrap();
}

#[test]
fn a_spare_signs_while_its_key_is_worked_on_and_a_copy_that_does_so_wins() {
    let (_directory, path, other) = two_paths();
    let while_updating = |meanwhile: &mut dyn FnMut()| {
        file_store(&path).update(|contents| {
            meanwhile();
            Ok(contents.to_vec().into())
        })
    };
    let mut spare =
        from_seed(LMS, file_store(&path)).unwrap().split(8, file_store(&other)).unwrap();
    while_updating(&mut || _ = spare.sign(b"m").unwrap()).unwrap();

    fs::write(&other, file_store(&path).load().unwrap()).unwrap();
    assert_copied(while_updating(&mut || _ = open(file_store(&other)).sign(b"m").unwrap()));
}

/// A store that wraps a file may start to encrypt what it passes on.
#[test]
fn an_old_state_is_refused_even_if_what_replaces_it_is_no_key() {
    let (_directory, path, _) = two_paths();
    let mut key = from_seed(LMS, file_store(&path)).unwrap();
    let backup = fs::read(&path).unwrap();
    key.sign(b"m").unwrap();
    fs::write(&path, &backup).unwrap();
    assert_copied(file_store(&path).update(|_| Ok(b"wrapped".to_vec().into())));
    assert_eq!(fs::read(&path).unwrap(), backup);
}

#[test]
fn a_used_seed_makes_no_key_of_any_height() {
    let (_directory, path, other) = two_paths();
    from_seed(LMS, file_store(&path)).unwrap().sign(b"m").unwrap();
    for name in [LMS, "lms-sha256-n32-h10-w4"] {
        assert_says!(from_seed(name, file_store(&other)), "same seed");
        assert!(!other.exists());
    }
    // Another hash function makes other one-time keys of it.
    from_seed("lms-shake-n32-h5-w4", file_store(&other)).unwrap().sign(b"m").unwrap();
}

#[test]
fn an_encrypted_key_is_guarded_and_adopted_like_a_plain_one() {
    let (_directory, path, _) = two_paths();
    let runtime = &Runtime::default();
    let store = || file_store(&path);
    let mut key =
        StatefulKey::generate_encrypted(LMS.parse().unwrap(), b"one", store(), runtime).unwrap();
    let backup = fs::read(&path).unwrap();
    key.sign(b"m").unwrap();
    fs::write(&path, backup).unwrap();
    assert_copied(StatefulKey::open_encrypted(store(), b"one", runtime).unwrap().sign(b"m"));
    assert_says!(StatefulKey::adopt(store(), 0, runtime), "needs its passphrase");
    let mut key = StatefulKey::adopt_encrypted(store(), b"one", 2, runtime).unwrap();
    assert!(key.indices().start == 3.into() && key.sign(b"m").is_ok());
    assert_says!(StatefulKey::open(store(), runtime), "needs its passphrase");
}
