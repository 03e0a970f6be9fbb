use core::convert::Infallible;
use core::fmt;

/// Why streaming stopped. `E` is the error of the caller's closures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error<E = Infallible> {
    /// The message, sink or source failed.
    Io(E),
    /// The two passes over the message differed. Nothing was sent.
    MessageChanged,
    /// The signature is not valid, or its source ended early or late.
    InvalidSignature,
    /// The signature did not lead to the signer's own public key, so a fault has occurred. Discard
    /// what was sent.
    Fault,
    /// A key, seed, context, digest or buffer has the wrong length, or a set that only verifies was
    /// asked for a signer.
    WrongLength,
    /// The stream to reassemble is cut short.
    MissingPiece,
    /// The stream to reassemble has a piece twice.
    RepeatedPiece,
    /// The stream to reassemble has a piece that belongs nowhere.
    StrayPiece,
    /// The public key is malformed, or not one of the sets that were named.
    InvalidKey,
    /// An upper level of an HSS signature does not fit the buffer.
    BufferTooShort,
    /// The [`Sha256Engine`](super::Sha256Engine) failed, so nothing is known about the signature.
    Engine,
}

impl<E> Error<E> {
    /// A scheme's error.
    #[inline]
    pub(super) fn of(error: sphincs_core::Error) -> Self {
        match error {
            sphincs_core::Error::InvalidSignature | sphincs_core::Error::Malformed(_) => {
                Self::InvalidSignature
            }
            sphincs_core::Error::MessageChanged => Self::MessageChanged,
            sphincs_core::Error::DamagedKey | sphincs_core::Error::Fault => Self::Fault,
            // Only a key names parameters.
            sphincs_core::Error::Params(_) => Self::InvalidKey,
            _ => Self::WrongLength,
        }
    }
}

impl<E: fmt::Display> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Io(error) => return error.fmt(f),
            Self::MessageChanged => "the message changed while it was being signed",
            Self::InvalidSignature => "the signature does not match this message and key",
            Self::Fault => "signing did not lead to the public key",
            Self::WrongLength => "a key, seed, context or buffer has the wrong length",
            Self::MissingPiece => "the stream is missing a piece",
            Self::RepeatedPiece => "the stream repeats a piece",
            Self::StrayPiece => "the stream has a stray piece",
            Self::InvalidKey => "the public key is malformed, or of another set",
            Self::BufferTooShort => "an upper level of the HSS signature does not fit the buffer",
            Self::Engine => "the SHA-256 engine failed",
        })
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for Error<E> {}
