//! Errors, and the exit status that each leads to.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use sphincs::ErrorKind;

use crate::notes;

pub type Result<T = ()> = std::result::Result<T, Failure>;

const INVALID_SIGNATURE: u8 = 1;
const TROUBLE: u8 = 2;

pub struct Failure {
    status: u8,
    /// Empty if it has been printed.
    message: String,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { status: TROUBLE, message: message.into() }
    }

    pub fn invalid_signature(message: impl Into<String>) -> Self {
        Self { status: INVALID_SIGNATURE, message: message.into() }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// Names what it concerns.
    pub fn of(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }

    pub fn with_hint(self, hint: &str) -> Self {
        Self { message: format!("{}{hint}", self.message), ..self }
    }

    /// Prints the message, and returns the exit status.
    pub fn report(self) -> u8 {
        if !self.message.is_empty() {
            notes::note(&format!("sphincs: {}", self.message));
        }
        self.status
    }
}

/// Reports each failure as it comes, and remembers the worst. A cause that all files share, such as a
/// closed pipe or a spent key, is reported once.
#[derive(Default)]
pub struct Failures {
    recent: HashSet<String>,
    worst: Option<u8>,
}

impl Failures {
    /// So that a million missing files do not fill the memory.
    const MAX_RECENT: usize = 10_000;

    pub fn extend(&mut self, results: impl IntoIterator<Item = Result>) {
        for failure in results.into_iter().filter_map(Result::err) {
            self.worst = self.worst.max(Some(failure.status));
            if self.recent.len() == Self::MAX_RECENT {
                self.recent.clear();
            }
            if self.recent.insert(failure.message.clone()) {
                failure.report();
            }
        }
    }

    pub fn worst(self) -> Result {
        self.worst.map_or(Ok(()), |status| Err(Failure { status, message: String::new() }))
    }
}

/// Goes on through all `results`, and ends with the worst of their [`Failures`].
pub fn keep_going(results: impl IntoIterator<Item = Result>) -> Result {
    let mut failures = Failures::default();
    failures.extend(results);
    failures.worst()
}

impl From<sphincs::Error> for Failure {
    fn from(error: sphincs::Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidSignature => Self::invalid_signature(error.to_string()),
            _ => Self::new(error.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}

pub trait About<T> {
    /// Names the file that a failure concerns.
    fn about(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Failure>> About<T> for std::result::Result<T, E> {
    fn about(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().of(&notes::name(path)))
    }
}
