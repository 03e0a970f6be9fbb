use std::fmt::Debug;
use std::thread;
use std::time::{Duration, Instant};

use sphincs::{Error, ErrorKind, Runtime, Signature, StatefulKey, Store, Verifier, VerifyingKey};
use sphincs_postgres::PostgresStore;

pub type Key = StatefulKey<PostgresStore>;

/// Quick to make, with 2^20 signatures and a new lowest tree after every 32.
pub const ALGORITHM: &str = "hss-sha256-n32-h10-w2-h5-w2-h5-w2";

pub fn try_generate<S: Store>(store: S) -> Result<StatefulKey<S>, Error> {
    StatefulKey::generate(ALGORITHM.parse()?, store, &Runtime::default())
}

pub fn generate<S: Store>(store: S) -> StatefulKey<S> {
    try_generate(store).unwrap()
}

pub fn open(store: PostgresStore) -> Key {
    StatefulKey::open(store, &Runtime::default()).unwrap()
}

/// The index of `signature`, which must be valid for the message `m`.
pub fn index_of(signature: &Signature, public: &VerifyingKey) -> u64 {
    public.verify(b"m", signature).unwrap();
    public.inspect(signature).unwrap().index.unwrap().try_into().unwrap()
}

/// The index of a signature that `key` makes now.
#[track_caller]
pub fn sign<S: Store>(key: &mut StatefulKey<S>) -> u64 {
    index_of(&key.sign(b"m").unwrap(), &key.verifying_key())
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

#[track_caller]
pub fn wait_until(event: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {event}");
        thread::sleep(Duration::from_millis(10));
    }
}
