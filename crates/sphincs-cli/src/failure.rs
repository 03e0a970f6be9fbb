//! Errors, and the exit status that they lead to.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, PoisonError};

use sphincs::{ErrorKind, FileError};

use crate::notes;

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

const INVALID_SIGNATURE: u8 = 1;
const TROUBLE: u8 = 2;

static WORST_STATUS: AtomicU8 = AtomicU8::new(0);

#[derive(Clone)]
pub struct Failure {
    status: u8,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { status: TROUBLE, message: message.to_string() }
    }

    pub fn invalid_signature(message: impl Display) -> Self {
        Self { status: INVALID_SIGNATURE, ..Self::new(message) }
    }

    /// Whether something was checked and is not valid.
    pub fn is_verdict(&self) -> bool {
        self.status == INVALID_SIGNATURE
    }

    /// Names what it concerns.
    pub fn of(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }

    pub fn with_hint(self, hint: &str) -> Self {
        Self { message: self.message + hint, ..self }
    }
}

pub fn refuse_if(is_refused: bool, message: impl Display) -> Result {
    if is_refused { Err(Failure::new(message)) } else { Ok(()) }
}

/// Prints a failure, and has it count for the exit status. A cause that all files share, such as a
/// closed pipe or a spent key, is printed once.
pub fn report(result: Result) {
    /// So that a million missing files do not fill the memory.
    const MAX_RECENT: usize = 10_000;
    static RECENT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

    let Err(Failure { status, message }) = result else { return };
    WORST_STATUS.fetch_max(status, Ordering::Relaxed);
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if recent.len() == MAX_RECENT {
        recent.clear();
    }
    if recent.insert(message.clone()) {
        notes::note(&format!("sphincs: {message}"));
    }
}

/// The highest status that has been reported.
pub fn exit_status() -> u8 {
    WORST_STATUS.load(Ordering::Relaxed)
}

impl From<sphincs::Error> for Failure {
    fn from(error: sphincs::Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidSignature | ErrorKind::InvalidChain => Self::invalid_signature(error),
            _ => Self::new(error),
        }
    }
}

impl From<FileError> for Failure {
    fn from(failed: FileError) -> Self {
        Self::from(failed.error).of(&notes::name(&failed.path))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

pub trait About<T> {
    /// Names the file that a failure concerns.
    fn about(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Failure>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().of(&notes::name(path)))
    }
}
