//! Signing and verifying in a few KiB of memory, without `std` or an allocator.
//!
//! Neither the message nor the signature is ever held. Everything goes through three closures:
//!
//! - A **message** is given a function, and hands it the whole message in pieces of any size.
//!   Signing asks twice, and sends nothing unless both passes carry the same bytes.
//! - A **sink** receives the stream that a signer sends. That is the signature with some of its
//!   nodes out of order, each behind a two-byte tag; `reassemble` turns it into the signature.
//! - A **source** fills a buffer with the next bytes of a signature and says how many, 0 at its
//!   end, like `Read::read`.
//!
//! ```
//! use sphincs::stream::{Absorb, Sphincs256};
//!
//! let scheme = Sphincs256::CHACHA;
//! let secret_key = [7; Sphincs256::SECRET_KEY_LEN]; // In real use, random bytes.
//! let signer = scheme.signer(&secret_key);
//! let message = |absorb: Absorb| Ok::<_, std::io::Error>(absorb(b"firmware image"));
//!
//! // On the device.
//! let mut line = Vec::new();
//! signer.sign(message, |bytes| Ok(line.extend_from_slice(bytes)))?;
//!
//! // On the host.
//! let mut signature = [0; Sphincs256::SIGNATURE_LEN];
//! Sphincs256::reassemble(&line, &mut signature)?;
//!
//! // On either.
//! let mut rest = &signature[..];
//! scheme.verify(&signer.public_key(), message, |buffer| std::io::Read::read(&mut rest, buffer))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The keys and signatures are those of the rest of this crate, as raw bytes.

mod io;
mod slh_dsa;
mod sphincs256;

use core::convert::Infallible;
use core::fmt;

pub use self::slh_dsa::{SlhDsa, SlhDsaSigner};
pub use self::sphincs256::{Sphincs256, Sphincs256Signer};

/// The function to which a message hands its pieces.
pub type Absorb<'a> = &'a mut dyn FnMut(&[u8]);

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
    /// The signer's top tree did not lead to its public key, so a fault has occurred. Discard what
    /// was sent.
    Fault,
    /// A key, seed, context or buffer has the wrong length.
    WrongLength,
    /// The stream to reassemble is cut short.
    MissingPiece,
    /// The stream to reassemble has a piece twice.
    RepeatedPiece,
    /// The stream to reassemble has a piece that belongs nowhere.
    StrayPiece,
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
        })
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for Error<E> {}
