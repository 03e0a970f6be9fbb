//! A stateful key releases only valid signatures, each once its store has moved on.

use std::io::{self, Read};

use sphincs::hidden::{open_as, small_xmss};
use sphincs::{Error, ErrorKind, Options, Runtime, StatefulKey, Store, Zeroizing};
use sphincs_tests::{Memory, frozen, resealed};

use crate::support::{as_people_save, assert_says, binary, is_valid};

fn open(store: &mut Memory) -> StatefulKey<&mut Memory> {
    StatefulKey::open(store, &Runtime::default()).unwrap()
}

#[test]
fn a_small_key_gives_exactly_its_signatures_and_still_loads() {
    let algorithm = small_xmss(6, 2);
    let store = &mut Memory::default();
    let public =
        StatefulKey::generate(algorithm, &mut *store, &Runtime::default()).unwrap().verifying_key();
    for index in 0..64 {
        let signature = open_as(algorithm, &mut *store).unwrap().sign(b"m").unwrap();
        assert!(signature.as_bytes()[0] == index && is_valid(&public, b"m", signature.as_bytes()));
    }
    let mut spent = open_as(algorithm, store).unwrap();
    assert_eq!(spent.remaining(), 0);
    assert_eq!(spent.sign(b"m").unwrap_err().kind(), ErrorKind::Exhausted);
}

/// Fails every update, before the write or after it.
struct Failing<'a> {
    store: &'a mut Memory,
    written: bool,
}

impl Store for Failing<'_> {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        self.store.create(contents)
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        self.store.load()
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let changed = change(&self.store.0)?;
        if self.written {
            self.store.0 = changed.to_vec();
        }
        Err(io::Error::from(io::ErrorKind::StorageFull).into())
    }
}

#[test]
fn a_failed_write_releases_nothing_and_the_key_stays_usable() {
    let algorithm = small_xmss(6, 2);
    let store = &mut Memory::default();
    StatefulKey::generate(algorithm, &mut *store, &Runtime::default()).unwrap();
    for written in [false, true] {
        assert_eq!(
            open_as(algorithm, Failing { store, written }).unwrap().sign(b"m").unwrap_err().kind(),
            ErrorKind::Io
        );
    }
    assert_eq!(open_as(algorithm, store).unwrap().sign(b"m").unwrap().as_bytes()[0], 1);
}

#[test]
fn a_wrong_seed_or_cache_under_a_right_check_releases_nothing() {
    let sound = binary(frozen("xmss-mt.key"));
    let seed = 11 + "xmssmt-sha2-20-4-256".len();
    let cache = seed + 96 + 32 + 8;
    // The secret seed, the lowest path, and the top layer's signature.
    for position in [seed, cache, sound.len() - 32 * 50] {
        let mut wrong = sound.clone();
        wrong[position] ^= 1;
        let store = &mut Memory(resealed(&wrong));
        assert_says!(open(store).sign(b"m"), "do not lead to its public root");
        assert_eq!(store.0, resealed(&wrong));
        assert_says!(open(store).sign_reader(io::repeat(0).take(2 << 20)), "public root");
    }
}

#[test]
fn a_file_keeps_its_form_and_all_else_that_it_holds() {
    let text = |name| String::from_utf8(frozen(name)).unwrap();
    let others = [text("xmss-mt.key.pub"), text("slh-dsa.key") + &text("xmss-mt-tall.key")];
    let forms = |key: &str| {
        let among_others = format!("{}{key}{}", others[0], others[1]).into_bytes();
        [as_people_save(key), vec![among_others, binary(key)]].concat()
    };
    let clean = &mut Memory(frozen("xmss-mt.key"));
    let signatures = [(); 5].map(|()| open(clean).sign(b"m").unwrap());
    let expected = forms(str::from_utf8(&clean.0).unwrap());
    for (saved, expected) in forms(&text("xmss-mt.key")).into_iter().zip(expected) {
        let store = &mut Memory(saved);
        assert_eq!([(); 5].map(|()| open(store).sign(b"m").unwrap()), signatures);
        if expected.starts_with(b"KEY=") {
            // A slash needs no escape, and a space has taken each one's place.
            let plain =
                |file: &[u8]| String::from_utf8_lossy(file).replace("\\/", "/").replace(' ', "");
            assert_eq!(plain(&store.0), plain(&expected));
        } else {
            assert_eq!(store.0, expected);
        }
    }
}

#[test]
fn the_first_signature_makes_format_1_into_format_2() {
    let store = &mut Memory(frozen("xmss-mt.key"));
    open(store).sign(b"m").unwrap();
    assert_eq!(store.0, frozen("xmss-mt.v2.key"));
    let mut later = binary(&store.0);
    assert_eq!([binary(frozen("xmss-mt.key"))[8], later[8]], [1, 2]);
    later[8] = 5;
    assert_says!(StatefulKey::open(&mut Memory(later), &Runtime::default()), "format version 5");
}

#[test]
fn readers_and_options_give_the_bytes_of_plain_signing() {
    for len in [0, (1 << 20) - 1, 1 << 20, 3 << 19] {
        let message = Vec::from_iter((0..len).map(|i: u32| (i % 251) as u8));
        let [plain, reader, redundant] = &mut [(); 3].map(|()| Memory(frozen("xmss-mt.key")));
        let expected = open(plain).sign(&message).unwrap();
        assert_eq!(open(reader).sign_reader(&message[..]).unwrap(), expected);
        let options = Options::default().redundant();
        assert_eq!(open(redundant).sign_reader_with(&message[..], &options).unwrap(), expected);
        assert!(reader.0 == plain.0 && redundant.0 == plain.0);
    }
    let context = Options::default().context(b"c");
    assert_says!(open(&mut Memory(frozen("xmss-mt.key"))).sign_with(b"", &context), "no context");
}

#[test]
fn a_failing_reader_costs_an_index_only_after_a_mebibyte() {
    let store = &mut Memory(frozen("xmss-mt.key"));
    let mut key = open(store);
    let before = key.remaining();
    for (len, cost) in [(1000, 0), (1 << 20, 1)] {
        let failing = io::repeat(0).take(len).chain(std::fs::File::open(".").unwrap());
        assert_eq!(key.sign_reader(failing).unwrap_err().kind(), ErrorKind::Io);
        assert_eq!(key.remaining(), before - cost);
    }
    assert_eq!(open(store).remaining(), before - 1);
}
