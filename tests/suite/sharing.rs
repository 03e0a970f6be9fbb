//! Reservations, splits and passphrases, in every stateful family.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;

use sphincs::{
    Algorithm, Error, ErrorKind, Index, KeyKind, Options, Runtime, Signature, StatefulKey, Store,
    Zeroizing,
};
use sphincs_tests::{frozen, resealed};

use crate::support::{all_cores, as_people_save, assert_says, binary, is_valid, seed};

const NAMES: [&str; 5] = [
    "lms-sha256-n32-h5-w4",
    "hss-shake-n24-h5-w2-h5-w4",
    "xmss-sha2-10-192",
    "xmssmt-sha2-20-4-256",
    "xmssmt-shake256-20-4-192",
];

/// A store whose clones share their contents.
#[derive(Clone, Default)]
struct Shared {
    contents: Rc<RefCell<Vec<u8>>>,
    /// Counts down before and after each write of all the stores that share it, which fail at zero.
    steps_left: Rc<Cell<u32>>,
}

impl Shared {
    fn of(contents: Vec<u8>) -> Self {
        Self { contents: Rc::new(contents.into()), steps_left: Rc::new(u32::MAX.into()) }
    }

    fn get(&self) -> Vec<u8> {
        self.contents.borrow().clone()
    }

    fn writes(&self) -> u32 {
        (u32::MAX - self.steps_left.get()) / 2
    }

    fn write(&self, contents: &[u8]) -> Result<(), Error> {
        let count_down = || {
            let left = self.steps_left.get().checked_sub(1).ok_or(io::Error::other("killed"));
            left.map(|left| self.steps_left.set(left))
        };
        count_down()?;
        self.contents.replace(contents.to_vec());
        Ok(count_down()?)
    }
}

impl Store for Shared {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        if !self.get().is_empty() {
            return Err(io::Error::from(io::ErrorKind::AlreadyExists).into());
        }
        self.write(contents)
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        Ok(self.get().into())
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        self.write(&change(&self.get())?)
    }
}

type Key = StatefulKey<Shared>;

fn empty() -> Shared {
    Shared::of(Vec::new())
}

/// The file of a new key.
fn fresh(name: &str) -> Vec<u8> {
    let algorithm: Algorithm = name.parse().unwrap();
    let store = empty();
    Key::from_unused_seed(algorithm, &seed(algorithm, 0), store.clone(), &all_cores()).unwrap();
    store.get()
}

fn open(store: &Shared) -> Key {
    Key::open(store.clone(), &all_cores()).unwrap()
}

/// The index of a valid signature that `key` makes now.
fn sign(key: &mut Key) -> Index {
    let signature = key.sign(b"m").unwrap();
    assert!(is_valid(&key.verifying_key(), b"m", signature.as_bytes()));
    key.verifying_key().inspect(&signature).unwrap().index.unwrap()
}

fn assert_spent(key: &mut Key) {
    let error = key.sign(b"m").unwrap_err();
    assert_eq!(key.remaining(), 0);
    assert_eq!(error.kind(), ErrorKind::Exhausted);
    assert!(error.to_string().contains("spent"), "{error}");
}

#[test]
fn a_key_of_height_5_makes_exactly_32_signatures_wherever_it_is_split() {
    let file = fresh(NAMES[0]);
    for taken in 0..=29 {
        let store = &Shared::of(file.clone());
        let mut indices = Vec::from_iter((0..3).map(|_| sign(&mut open(store))));
        let mut stores = vec![store.clone()];
        if taken > 0 {
            stores.push(empty());
            assert_eq!(open(store).split(taken, stores[1].clone()).unwrap().remaining(), taken);
        }
        for store in &stores {
            indices.extend((0..open(store).remaining()).map(|_| sign(&mut open(store))));
            assert_spent(&mut open(store));
        }
        assert!(indices.into_iter().eq((0..32).map(Index::from)), "{taken}");
    }
}

#[test]
fn split_keys_meet_within_a_tree_and_can_be_split_again() {
    for name in NAMES {
        let mut first = open(&Shared::of(fresh(name)));
        let total = first.remaining();
        let mut second = first.split(total - 5, empty()).unwrap();
        let mut third = second.split(7, empty()).unwrap();
        let mut rest = second.split(total - 5 - 7 - 3, empty()).unwrap();
        assert_eq!(sign(&mut rest), 8.into());
        for (key, indices) in
            [(&mut first, 0..5), (&mut second, 5..8), (&mut third, total - 7..total)]
        {
            assert_eq!(key.verifying_key(), rest.verifying_key());
            indices.for_each(|index| assert_eq!(sign(key), index.into(), "{name}"));
            assert_spent(key);
        }
    }
}

#[test]
fn a_split_that_dies_at_any_point_leaves_no_index_to_both_keys() {
    let file = fresh(NAMES[0]);
    let mut totals = Vec::new();
    for steps in 0..=6 {
        let store = Shared::of(file.clone());
        let other = Shared { steps_left: store.steps_left.clone(), ..empty() };
        store.steps_left.set(steps);
        assert_eq!(open(&store).split(8, other.clone()).is_ok(), steps == 6);
        let mut indices = BTreeSet::new();
        for left in [store.get(), other.get()].into_iter().filter(|left| !left.is_empty()) {
            let mut key = open(&Shared::of(left));
            assert!((0..key.remaining()).all(|_| indices.insert(sign(&mut key))));
        }
        totals.push(indices.len());
    }
    assert_eq!(totals, [32, 32, 32, 24, 24, 32, 32]);
}

#[test]
fn a_refused_split_or_reservation_changes_nothing() {
    let store = &Shared::of(fresh(NAMES[0]));
    let key = &mut open(store);
    let other = empty();
    assert_says!(key.split(0, other.clone()), "at least one");
    assert_says!(key.split(33, other.clone()), "only 32 signatures left");
    assert_says!(key.split(8, Shared::of(b"taken".to_vec())), "exists");
    assert_eq!(key.reserve(33).unwrap_err().kind(), ErrorKind::Exhausted);
    key.reserve(0).unwrap();
    assert_eq!([store.writes(), other.writes()], [0, 0]);
}

#[test]
fn a_file_from_before_a_split_is_refused_by_a_key_that_saw_it() {
    let file = fresh(NAMES[0]);
    let store = &Shared::of(file.clone());
    let key = &mut open(store);
    key.split(8, empty()).unwrap();
    store.contents.replace(file);
    assert_says!(key.sign(b"m"), "gone backwards");
}

#[test]
fn a_key_that_disagrees_on_a_shared_tree_signs_nothing_in_it() {
    let store = &Shared::of(fresh(NAMES[1]));
    open(store).split(1024 - 40, empty()).unwrap();
    let mut file = binary(store.get());
    file[11 + NAMES[1].len() + 40 + 3 * 32] ^= 1;
    let key = &mut open(&Shared::of(resealed(&file)));
    (0..32).for_each(|index| assert_eq!(sign(key), index.into()));
    assert_says!(key.sign(b"m"), "a tree that it shares");
}

#[test]
fn a_key_with_over_2_to_the_64_signatures_saturates_and_splits_at_its_true_end() {
    let mut key = open(&Shared::of(fresh(&format!("hss-sha256-n24{}", "-h10-w1".repeat(7)))));
    let mut spare = key.split(2, empty()).unwrap();
    key.reserve(2).unwrap();
    assert_eq!(sign(&mut key), 0.into());
    assert_eq!(key.remaining(), u64::MAX);
    let end = Index::from(1) << 70;
    assert_eq!([sign(&mut spare), sign(&mut spare)], [end - 2.into(), end - 1.into()]);
    assert_spent(&mut spare);
}

#[test]
fn a_reservation_takes_one_write_and_changes_no_byte() {
    // The last count is reached by building afresh, and the others by walking.
    for (name, count) in
        NAMES.into_iter().flat_map(|name| [(name, 5), (name, 31)]).chain([(NAMES[3], 140)])
    {
        let file = fresh(name);
        let [plain, busy] = &[(); 2].map(|()| Shared::of(file.clone()));
        let [mut one_by_one, mut key] = [plain, busy].map(open);
        let total = key.remaining();
        key.reserve(count).unwrap();
        key.reserve(count - 1).unwrap();
        assert_eq!(
            [key.remaining(), key.reserved(), open(busy).remaining()],
            [total, count, total - count]
        );
        for i in 0..=count {
            assert_eq!(busy.writes(), 1);
            let signature: Signature = match i % 3 {
                0 => key.sign(b"").unwrap(),
                1 => key.sign_with(b"", &Options::default().redundant()).unwrap(),
                _ => key.signer(&Options::default()).unwrap().finish().unwrap(),
            };
            assert_eq!(signature, one_by_one.sign(b"").unwrap(), "{name} at {i}");
        }
        assert_eq!(busy.writes(), 2);
        assert_eq!(key.remaining(), total - count - 1);
    }
}

#[test]
fn reservations_of_two_signers_never_meet_and_a_dropped_one_is_skipped() {
    let store = &Shared::of(fresh(NAMES[1]));
    let [mut a, mut b] = [store; 2].map(open);
    a.reserve(2).unwrap();
    b.reserve(40).unwrap();
    a.reserve(4).unwrap();
    assert_eq!(sign(&mut b), 2.into());
    drop(b);
    assert_eq!([(); 5].map(|()| sign(&mut a)), [0, 1, 42, 43, 44].map(Index::from));
    a.reserve(a.remaining()).unwrap();
    assert_spent(&mut open(store));
    assert_eq!(sign(&mut a), 45.into());
}

#[test]
fn a_reservation_that_may_not_be_durable_is_not_used() {
    let file = fresh(NAMES[0]);
    for (steps, next) in [(0, 0), (1, 10)] {
        let store = &Shared::of(file.clone());
        let key = &mut open(store);
        store.steps_left.set(steps);
        assert_eq!(key.reserve(10).unwrap_err().kind(), ErrorKind::Io);
        assert!(key.reserved() == 0 && key.sign(b"m").is_err());
        store.steps_left.set(u32::MAX);
        assert_eq!(sign(key), next.into());
    }
}

#[test]
fn a_passphrase_hides_the_seed_and_is_needed_once() {
    let runtime = &Runtime::default();
    for name in [NAMES[1], NAMES[3]] {
        let file = fresh(name);
        let [plain, store] = &[(); 2].map(|()| Shared::of(file.clone()));
        open(store).set_passphrase(Some(b"one")).unwrap();
        assert_eq!(KeyKind::of(&store.get()).unwrap(), KeyKind::EncryptedStateful);
        let secret = &seed(name.parse().unwrap(), 0)[16..32];
        assert!(!binary(store.get()).windows(16).any(|window| window == secret));
        assert_says!(Key::open(store.clone(), runtime), "needs its passphrase");
        assert_says!(Key::open_encrypted(store.clone(), b"two", runtime), "passphrase is wrong");

        let [mut key, mut admin] =
            [(); 2].map(|()| Key::open_encrypted(store.clone(), b"one", runtime).unwrap());
        admin.set_passphrase(Some(b"two")).unwrap();
        assert_eq!(key.sign(b"m").unwrap(), open(plain).sign(b"m").unwrap());
        Key::open_encrypted(store.clone(), b"two", runtime).unwrap().set_passphrase(None).unwrap();
        assert_eq!(store.get(), plain.get());
    }
}

#[test]
fn a_split_inherits_the_passphrase_and_nobody_without_it_can_set_an_index() {
    let runtime = &Runtime::default();
    let [store, other] = [empty(), empty()];
    let mut key =
        Key::generate_encrypted(NAMES[0].parse().unwrap(), b"one", store, runtime).unwrap();
    key.split(8, other.clone()).unwrap();
    assert_says!(Key::open(other.clone(), runtime), "needs its passphrase");
    assert_eq!(sign(&mut Key::open_encrypted(other.clone(), b"one", runtime).unwrap()), 24.into());

    let mut file = binary(other.get());
    let range = [Index::from(25), Index::from(32)].map(Index::to_be_bytes).concat();
    let start = file.windows(64).position(|window| window == range).unwrap();
    file[start + 31] = 0;
    assert_says!(Key::open_encrypted(Shared::of(resealed(&file)), b"one", runtime), "checksum");
}

#[test]
fn a_file_as_people_save_it_is_split_and_locked_like_a_clean_one() {
    let text = String::from_utf8(frozen("xmss-mt.key")).unwrap();
    let runtime = &Runtime::default();
    let expected = open(&Shared::of(text.clone().into())).sign(b"m").unwrap();
    for saved in as_people_save(&text).into_iter().chain([binary(&text)]) {
        let store = &Shared::of(saved.clone());
        open(store).split(100, empty()).unwrap();
        open(store).set_passphrase(Some(b"one")).unwrap();
        let mut key = Key::open_encrypted(store.clone(), b"one", runtime).unwrap();
        assert_eq!(key.remaining(), (1 << 20) - 30 - 100);
        assert_eq!(key.sign(b"m").unwrap(), expected);
        assert_eq!(store.get()[..2], saved[..2]);
        assert_eq!(store.get().ends_with(b"regards"), saved.ends_with(b"regards"));
    }
}

#[test]
fn kept_leaves_change_no_byte_of_a_signature_or_a_state() {
    for name in ["lms-sha256-n24-h15-w1", NAMES[2]] {
        let file = fresh(name);
        let [plain, store] = &[(); 2].map(|()| Shared::of(file.clone()));
        let [mut without, mut key] = [plain, store].map(open);
        key.keep_leaves().unwrap();
        for key in [&mut without, &mut key] {
            key.reserve(200).unwrap();
        }
        for _ in 0..210 {
            assert_eq!(key.sign(b"m").unwrap(), without.sign(b"m").unwrap());
        }
        assert_eq!(store.get(), plain.get());
    }
    assert_says!(open(&Shared::of(fresh(NAMES[1]))).keep_leaves(), "several trees");
}
