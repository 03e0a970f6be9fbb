//! Reading vectors, and other things that many tests do.

use std::convert::Infallible;
use std::path::Path;

use base64ct::{Base64, Encoding};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use sha2::{Digest, Sha256};
use sphincs::stream::SlhDsa;
use sphincs::{Algorithm, Backend, FileStore, Record, Runtime, SigningKey, VerifyingKey, hidden};

pub use crate::cases::*;

/// The entries of a section of a JSON file, of which there must be some.
pub fn section(path: &str, name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let entries = serde_json::from_str::<Value>(&text).unwrap()[name].as_array().unwrap().clone();
    assert!(!entries.is_empty());
    entries
}

pub fn vectors(file: &str, name: &str) -> Vec<Value> {
    section(&format!("{}/vectors/{file}.json", env!("CARGO_MANIFEST_DIR")), name)
}

/// What a clean PEM file holds.
pub fn binary(pem: impl AsRef<[u8]>) -> Vec<u8> {
    let lines = str::from_utf8(pem.as_ref()).unwrap().lines();
    Base64::decode_vec(&String::from_iter(lines.filter(|line| !line.starts_with('-')))).unwrap()
}

/// A PEM file as editors, shells and web forms leave it.
pub fn as_people_save(pem: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{pem}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let one_line = pem.replace('\n', "");
    let rewrapped = Vec::from_iter(one_line.as_bytes().chunks(19).map(String::from_utf8_lossy));
    let texts = [
        pem.replace('\n', "\r\n"),
        format!("\u{feff}{pem}"),
        format!("0 our key, für später:\n\n{pem}\nregards"),
        pem.replace('\n', "\n\t  "),
        rewrapped.join("\n"),
        pem.replace('\n', " "),
        format!("KEY=\"{}\"", pem.replace('\n', "\\n").replace('/', "\\/")),
        pem.trim_end().to_owned(),
    ];
    let utf16 = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    texts.map(String::into_bytes).into_iter().chain(utf16).collect()
}

/// The same cases in every run, and no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(205),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    }
}

pub fn all_cores() -> Runtime {
    Runtime::default().threads(0)
}

/// A runtime for each back end that `algorithm` can run on here, the portable one first.
pub fn runtimes(algorithm: Algorithm) -> Vec<Runtime> {
    let applies =
        |&backend: &Backend| algorithm.backend(&Runtime::default().backend(backend)) == backend;
    let backends: Vec<_> = Backend::available().filter(applies).collect();
    println!(
        "{algorithm} on {}",
        backends.iter().map(Backend::to_string).collect::<Vec<_>>().join(", ")
    );
    backends.into_iter().map(|backend| Runtime::default().backend(backend)).collect()
}

pub fn seed(algorithm: Algorithm, variety: u8) -> Vec<u8> {
    (0..algorithm.seed_len())
        .map(|i| Sha256::digest([variety, i as u8, (i >> 8) as u8])[0])
        .collect()
}

/// A key that signs as often as a test likes.
pub fn key(name: &str) -> SigningKey {
    let algorithm = name.parse().unwrap();
    hidden::uncounted(SigningKey::from_seed(algorithm, &seed(algorithm, 0), &all_cores()).unwrap())
}

/// The store at `path`, whose record is beside it and not in the user's home.
pub fn file_store(path: &Path) -> FileStore {
    FileStore::new(path).with_record(Record::at(path.with_file_name("record")))
}

/// The text of the error that `result` must be.
pub fn refusal<T: std::fmt::Debug>(result: Result<T, sphincs::Error>) -> String {
    result.unwrap_err().to_string()
}

macro_rules! assert_says {
    ($result:expr, $words:expr) => {{
        let text = $crate::support::refusal($result);
        assert!(text.contains($words), "{text:?} does not say {:?}", $words);
    }};
}
pub(crate) use assert_says;

/// The set `name` is refused with `cause`, as a name and in the header of either kind of key file.
#[track_caller]
pub fn assert_set_is_refused(name: &str, cause: &str) {
    assert_says!(name.parse::<Algorithm>(), cause);
    let file = |kind| {
        [b"sphincs\0\x01", &[kind, name.len() as u8][..], name.as_bytes(), &[0; 32]].concat()
    };
    assert_says!(VerifyingKey::from_der(&file(b'p')), cause);
    assert_says!(SigningKey::from_der(&file(b's')), cause);
}

/// In the order of [`Algorithm::all`].
pub const SLH_DSA_SETS: [SlhDsa; 12] = [
    SlhDsa::SHA2_128S,
    SlhDsa::SHA2_128F,
    SlhDsa::SHA2_192S,
    SlhDsa::SHA2_192F,
    SlhDsa::SHA2_256S,
    SlhDsa::SHA2_256F,
    SlhDsa::SHAKE_128S,
    SlhDsa::SHAKE_128F,
    SlhDsa::SHAKE_192S,
    SlhDsa::SHAKE_192F,
    SlhDsa::SHAKE_256S,
    SlhDsa::SHAKE_256F,
];

/// A source that serves at most `most` bytes at a time.
pub fn short_reads(
    mut bytes: &[u8],
    most: usize,
) -> impl FnMut(&mut [u8]) -> Result<usize, Infallible> {
    move |buffer| {
        let len = buffer.len().min(most);
        Ok(std::io::Read::read(&mut bytes, &mut buffer[..len]).unwrap())
    }
}
