//! A cache of trees changes no byte. The library's own tests damage it.

use std::io::Cursor;
use std::thread;

use sphincs::{Options, Runtime, SigningKey, hidden};

use crate::support::{all_cores, key, seed};

#[test]
fn no_budget_changes_a_signature() {
    let names = ["slh-dsa-shake-192f", "sphincs-plus-sha256-128f-robust", "sphincs-256-chacha"];
    let gravity = hidden::small_gravity();
    let gravity = SigningKey::from_seed(gravity, &seed(gravity, 1), &Runtime::default()).unwrap();
    let options = &Options::default().deterministic();
    for key in names.map(key).into_iter().chain([hidden::uncounted(gravity)]) {
        let sound = Vec::from_iter((0..8).map(|i| key.sign_with(&[i], options).unwrap()));
        for budget in [0, 1, 100, 10_000, 1 << 20, usize::MAX] {
            let key = key.clone().with_cache(budget).with_runtime(&all_cores());
            for (i, sound) in (0..).zip(&sound) {
                assert_eq!(&key.sign_with(&[i], options).unwrap(), sound);
                assert_eq!(&key.sign_reader(Cursor::new([i]), options).unwrap(), sound);
            }
        }
    }
}

#[test]
fn threads_fill_and_read_one_cache_at_once() {
    let plain = key("slh-dsa-sha2-128f");
    let options = Options::default().deterministic();
    let sound = &Vec::from_iter((0..24).map(|i| plain.sign_with(&[i], &options).unwrap()));
    let cached = plain.with_cache(usize::MAX);
    thread::scope(|scope| {
        for options in [options, options.redundant()].repeat(3) {
            let key = cached.clone().with_runtime(&all_cores());
            let sign = move |i| key.sign_with(&[i], &options).unwrap();
            let small = thread::Builder::new().stack_size(128 * 1024);
            let work = move || assert!(Vec::from_iter((0..24).map(sign)) == *sound);
            small.spawn_scoped(scope, work).unwrap();
        }
    });
}
