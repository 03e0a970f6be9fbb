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

/// Reports each failure as it comes, goes on, and ends with the worst. A cause that all files share,
/// such as a closed pipe or a spent key, is reported once.
pub fn keep_going(results: impl Iterator<Item = Result>) -> Result {
    let mut reported = HashSet::new();
    let report = |failure: Failure| {
        if reported.insert(failure.message.clone()) { failure.report() } else { failure.status }
    };
    let worst = results.filter_map(Result::err).map(report).max();
    worst.map_or(Ok(()), |status| Err(Failure { status, message: String::new() }))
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
