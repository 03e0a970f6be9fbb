//! Algorithms, back ends, options and errors.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::RangeInclusive;
use std::str::FromStr;

use sphincs::{
    Algorithm, Backend, Error, ErrorKind, Options, Prehash, Runtime, Standing, signature,
};

use crate::support::{Plain, Unwind, assert_distinct, frozen};

implements! {
    Algorithm: Plain, Hash, Display, FromStr<Err = Error>;
    Backend: Plain, Hash, Display, FromStr<Err = Error>;
    Error: Debug, Display, std::error::Error, From<io::Error>, Into<signature::Error>;
    ErrorKind: Plain;
    Options<'_>: Clone, Copy, Debug, Default, Unwind;
    Prehash: Plain, Hash, Display, FromStr<Err = Error>;
    Runtime: Clone, Debug, Default;
    Standing: Plain, Hash, Display;
}

const _: fn(&Algorithm) -> Standing = Algorithm::standing;
const _: fn(&Algorithm) -> bool = Algorithm::is_stateful;
const _: fn(&Algorithm) -> usize = Algorithm::seed_len;
const _: fn(&Algorithm) -> usize = Algorithm::public_key_len;
const _: fn(&Algorithm) -> RangeInclusive<usize> = Algorithm::signature_len;
const _: fn(&Algorithm) -> u32 = Algorithm::signatures_log2;
const _: fn(&Algorithm, &Runtime) -> Backend = Algorithm::backend;
const _: fn(&Error) -> ErrorKind = Error::kind;
const _: fn(&Error) -> Option<&io::Error> = Error::as_io;
const _: fn(Options<'static>, &'static [u8]) -> Options<'static> = Options::context;
const _: fn(Options<'static>, Prehash) -> Options<'static> = Options::prehash;
const _: fn(Options<'static>) -> Options<'static> = Options::deterministic;
const _: fn(&Options<'static>, Algorithm) -> Result<(), Error> = Options::check;
const _: fn(Runtime, Backend) -> Runtime = Runtime::backend;
const _: fn(Runtime, fn(u64, u64)) -> Runtime = Runtime::progress;
#[cfg(feature = "rayon")]
const _: fn(Runtime, usize) -> Runtime = Runtime::threads;

// Auto traits show through `impl Iterator`.
const _: fn() = || {
    fn check<T>(_: impl Iterator<Item = T> + Send + Sync + Unpin + 'static) {}
    check::<Algorithm>(Algorithm::all());
    check::<Backend>(Backend::available());
};

/// Whether this build has the family of an algorithm's name.
pub fn is_enabled(name: &str) -> bool {
    let families = [
        ("slh-dsa", cfg!(feature = "has-slh-dsa")),
        ("sphincs-plus", cfg!(feature = "has-sphincs-plus")),
        ("custom", cfg!(feature = "has-sphincs-plus")),
        ("sphincs-256", cfg!(feature = "has-sphincs-256")),
        ("gravity", cfg!(feature = "has-gravity")),
        ("xmssmt", cfg!(feature = "has-xmss-mt")),
    ];
    families.iter().any(|&(family, enabled)| enabled && name.starts_with(family))
}

/// Unoptimised, this back end is the quickest for SHA-2.
pub fn portable() -> Runtime {
    Runtime::default().backend("portable".parse().unwrap())
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
}

#[test]
fn every_name_keeps_its_facts() {
    let all: HashSet<Algorithm> = Algorithm::all().collect();
    let table = String::from_utf8(frozen("61ef558/algorithms.csv")).unwrap();
    for row in table.lines().filter(|row| is_enabled(row)) {
        let name = row.split(',').next().unwrap();
        let algorithm: Algorithm = name.parse().unwrap();
        assert!(all.contains(&algorithm), "{name}");
        assert_eq!(name.to_uppercase().replace('-', "_").parse::<Algorithm>().unwrap(), algorithm);
        let found = format!(
            "{algorithm},{},{},{},{},{},{},{}",
            algorithm.standing(),
            algorithm.is_stateful(),
            algorithm.seed_len(),
            algorithm.public_key_len(),
            algorithm.signature_len().start(),
            algorithm.signature_len().end(),
            algorithm.signatures_log2(),
        );
        assert_eq!(found, row);
    }
    assert_fails("rsa".parse::<Algorithm>(), ErrorKind::InvalidInput);
}

#[test]
fn standings_keep_their_names() {
    assert_eq!(Standing::Standard.to_string(), "standard");
    assert_eq!(Standing::Superseded.to_string(), "superseded by FIPS 205");
    assert_eq!(Standing::Research.to_string(), "research");
    assert_eq!(Standing::NonStandard.to_string(), "non-standard");
}

#[test]
fn back_ends_are_listed_parsed_and_obeyed() {
    let available: HashSet<Backend> = Backend::available().collect();
    for backend in &available {
        assert_eq!(backend.to_string().parse::<Backend>().unwrap(), *backend);
    }
    for algorithm in Algorithm::all() {
        assert!(available.contains(&algorithm.backend(&Runtime::default())));
        assert_eq!(algorithm.backend(&portable()).to_string(), "portable");
    }
    assert_fails("abacus".parse::<Backend>(), ErrorKind::InvalidInput);
}

#[test]
fn only_slh_dsa_has_contexts_and_prehashing() {
    let plain = Options::default();
    for algorithm in Algorithm::all().filter(|algorithm| is_enabled(&algorithm.to_string())) {
        let is_slh_dsa = algorithm.to_string().starts_with("slh-dsa");
        plain.deterministic().check(algorithm).unwrap();
        assert_eq!(plain.context(&[0; 255]).check(algorithm).is_ok(), is_slh_dsa);
        assert_eq!(plain.prehash(Prehash::Sha2_512).check(algorithm).is_ok(), is_slh_dsa);
        assert_fails(plain.context(&[0; 256]).check(algorithm), ErrorKind::InvalidInput);
    }
}

#[test]
fn errors_convert() {
    let error = Error::from(io::Error::from(io::ErrorKind::TimedOut));
    assert_eq!(error.kind(), ErrorKind::Io);
    assert_eq!(error.as_io().unwrap().kind(), io::ErrorKind::TimedOut);

    let error = "md5".parse::<Prehash>().unwrap_err();
    assert!(error.as_io().is_none());
    let wrapped = signature::Error::from(error);
    let source = std::error::Error::source(&wrapped).unwrap();
    assert_eq!(source.downcast_ref::<Error>().unwrap().kind(), ErrorKind::InvalidInput);

    assert_distinct(&[
        ErrorKind::InvalidSignature,
        ErrorKind::InvalidInput,
        ErrorKind::MalformedKey,
        ErrorKind::DamagedKey,
        ErrorKind::Passphrase,
        ErrorKind::MessageChanged,
        ErrorKind::Exhausted,
        ErrorKind::Io,
    ]);
}
