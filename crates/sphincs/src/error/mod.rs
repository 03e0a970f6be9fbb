//! Errors, and what they may say.

pub(crate) mod names;

use std::{fmt, io};

/// What went wrong, in the terms that a program acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The signature is not valid for this message and key.
    InvalidSignature,
    /// A certificate does not lead to a trusted root, is out of date, or may not sign code.
    InvalidChain,
    /// An argument is refused, such as an unknown name, a weak parameter set, a malformed manifest,
    /// or an option that the algorithm lacks.
    InvalidInput,
    /// The bytes are not a key of the kind that was asked for.
    MalformedKey,
    /// A secret key or its state fails its own checks.
    DamagedKey,
    /// The key is encrypted, and the passphrase is missing or wrong.
    Passphrase,
    /// The message changed between the two passes that signing makes over it.
    MessageChanged,
    /// A key has made its last signature, or has fewer left than were asked for.
    Exhausted,
    /// Reading, writing or the system's random source failed.
    Io,
    /// The two computations of [`Options::redundant`](crate::Options::redundant) disagreed, or a
    /// tree that a key keeps in memory is damaged.
    Fault,
    /// A stateful key might use an index twice: it is a copy or an old state, its seed has been used
    /// before, or a forked process has inherited an unfinished signature. Nothing was changed.
    Copied,
    /// A stateful key's store is empty.
    NoKey,
    /// A new stateful key was given a store that already has a key. Nothing was changed.
    KeyExists,
}

/// An error. Its text names the cause and never holds a secret.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Error {
    /// An error of `kind`, such as a `Store` of your own returns. The `cause` is a text or another
    /// error. It will be shown, so it must hold no secret.
    #[cold]
    #[inline(never)]
    pub fn new(
        kind: ErrorKind,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self { kind, cause: cause.into() }
    }

    pub(crate) fn input(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, text.into())
    }

    pub(crate) fn malformed(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::MalformedKey, text.into())
    }

    pub(crate) fn damaged(text: impl fmt::Display) -> Self {
        Self::new(ErrorKind::DamagedKey, format!("the secret key is damaged: {text}"))
    }

    pub(crate) fn invalid(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidSignature, text.into())
    }

    /// The same error, about the key at `position` of a file, counted from one.
    pub(crate) fn in_key(self, position: usize) -> Self {
        Self::new(self.kind, format!("key {position} of the file: {self}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The underlying error, if reading or writing failed.
    pub fn as_io(&self) -> Option<&io::Error> {
        self.cause.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, error)
    }
}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}

impl From<sphincs_core::Error> for Error {
    fn from(error: sphincs_core::Error) -> Self {
        use sphincs_core::Error::*;
        match error {
            InvalidSignature | Malformed(_) => Self::invalid(error.to_string()),
            MessageChanged => Self::new(ErrorKind::MessageChanged, error.to_string()),
            DamagedKey => Self::damaged("its seed does not lead to its public root"),
            Fault => Self::new(ErrorKind::Fault, error.to_string()),
            _ => Self::input(error.to_string()),
        }
    }
}
