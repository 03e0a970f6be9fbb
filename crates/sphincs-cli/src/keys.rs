//! Loads the key files that commands are given.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sphincs::import::Program;
use sphincs::{
    Algorithm, AnySigningKey, ErrorKind, FileStore, KeyFile, KeyKind, Record, Runtime, Signature,
    StatefulKey, VerifyingKey, Zeroizing,
};

use crate::failure::{About, Failure, Result, refuse_if};
use crate::passphrase::Passphrase;
use crate::{input, notes, streams};

/// The user's record of signatures, which all keys of one run share.
static RECORD: LazyLock<Record> = LazyLock::new(Record::default);

pub fn store(path: &Path) -> FileStore {
    FileStore::new(path).with_record(RECORD.clone())
}

/// Says so if the record has missed something in this run.
pub fn warn_if_unrecorded() {
    if let Some(failure) = RECORD.failure() {
        notes::warn(&format!("{failure}; set XDG_STATE_HOME to a folder that lasts"));
    }
}

pub fn read(path: &Path) -> Result<KeyFile> {
    with_contents(path, input::read(path, "a key")?)
}

pub fn with_contents(path: &Path, contents: Zeroizing<Vec<u8>>) -> Result<KeyFile> {
    const PIPED: &str =
        "a stateful key must be a file, where its state can be stored, and cannot come from a pipe";
    let is_piped = streams::is_standard(path) || !path.is_file();
    refuse_if(is_piped && KeyKind::of(&contents).is_ok_and(KeyKind::is_stateful), PIPED)
        .and_then(|()| Ok(KeyFile::with_contents(store(path), contents)?))
        .about(path)
}

/// The secret key of the `file` at `path`. Nobody is asked for a passphrase until the file is known
/// to be worth one.
pub fn open(
    file: &mut KeyFile,
    path: &Path,
    passphrase: &Passphrase,
    runtime: &Runtime,
) -> Result<AnySigningKey> {
    let is_locked = |key: &Result<_, sphincs::Error>| {
        key.as_ref().is_err_and(|error| error.kind() == ErrorKind::Passphrase)
    };
    let mut key = file.open(None, runtime);
    if !is_locked(&key) {
        return key.about(path);
    }
    let readings = passphrase.readings();
    let readings = if passphrase.is_given() { readings } else { readings.about(path) }?;
    for reading in &readings {
        key = file.open(Some(reading), runtime);
        if !is_locked(&key) {
            return key.about(path);
        }
    }
    let hint = match &readings[0][..] {
        [] => "; the one given is empty",
        given if given.trim_ascii() != given => "; the one given has spaces around it, which count",
        _ => "",
    };
    key.about(path).map_err(|failure| failure.with_hint(hint))
}

/// Opens a stateful key, for a command that takes no other. `verb` says what that does to it.
pub fn open_stateful(
    path: &PathBuf,
    verb: &str,
    passphrase: &Passphrase,
    runtime: &Runtime,
) -> Result<StatefulKey<FileStore>> {
    input::check_streams(passphrase.file.iter().chain([path]))?;
    let mut file = read(path)?;
    let kind = file.kind();
    if kind.is_stateful()
        && let AnySigningKey::Stateful(key) = open(&mut file, path, passphrase, runtime)?
    {
        return Ok(*key);
    }
    let text = format!("only a stateful secret key can be {verb}, and this {kind} is not one");
    Err(Failure::new(text)).about(path)
}

pub fn not_of(found: Algorithm, expected: Algorithm) -> Failure {
    Failure::new(format!("this is a key of {found}, not of {expected}"))
}

/// `key`, unless it has another than the `expected` algorithm. A public key of HSS fits many names,
/// and then takes only the signatures of that one.
pub fn expecting(key: &VerifyingKey, expected: Option<Algorithm>) -> Result<VerifyingKey> {
    let Some(expected) = expected else { return Ok(key.clone()) };
    let pinned = VerifyingKey::from_bytes(expected, key.as_bytes()).ok();
    pinned.filter(|pinned| pinned == key).ok_or_else(|| not_of(key.algorithm(), expected))
}

/// The key of a public key file, or of the scheme's own bytes. Those need an `algorithm`, unless they
/// are LMS or HSS.
pub fn public(contents: Zeroizing<Vec<u8>>, algorithm: Option<Algorithm>) -> Result<VerifyingKey> {
    const SECRET: &str =
        "this is a secret key, and the public one is needed; `pubkey -k KEY` prints it";
    let error = match VerifyingKey::from_pem(&contents) {
        Ok(key) => return expecting(&key, algorithm),
        Err(error) => Failure::from(error),
    };
    let kind = KeyKind::of(&contents).ok();
    refuse_if(kind.is_some_and(KeyKind::is_secret), SECRET)?;
    if kind.is_some()
        || Program::of(&contents).is_some()
        || memchr::memmem::find(&contents, b"-----").is_some()
    {
        return Err(error);
    }
    let starts_like_der = contents.starts_with(b"\x30") && !contents.is_ascii();
    let raw = input::binary(contents);
    let fits = |algorithm: Algorithm| algorithm.public_key_len() == raw.len();
    match algorithm {
        Some(algorithm) if fits(algorithm) || !starts_like_der => {
            Ok(VerifyingKey::from_bytes(algorithm, &raw)?)
        }
        Some(_) => Err(error),
        None => VerifyingKey::from_lms_bytes(&raw).map_err(|_| match Algorithm::all().any(fits) {
            true => error.with_hint("; for a raw public key, name its algorithm with -a"),
            false => error,
        }),
    }
}

/// `signature` in the form that `keys` take. It changes only if it is bare LMS, which fits none of them.
pub fn with_level_count<'a>(
    signature: Signature,
    mut keys: impl Iterator<Item = &'a VerifyingKey> + Clone,
) -> Signature {
    let bytes = signature.as_bytes();
    if keys.clone().any(|key| key.algorithm().signature_len().contains(&bytes.len())) {
        return signature;
    }
    keys.find_map(|key| Signature::from_bare_lms(key.algorithm(), bytes).ok()).unwrap_or(signature)
}
