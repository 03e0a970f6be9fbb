use sphincs_core::Function;
use sphincs_core::lms::{Level, PublicKey};
use sphincs_hashes::lms::Serial;
use sphincs_hashes::serial::{Chip, Hash, Sha256, Sha256Engine};

use super::error::Error;
use super::function::{OTHER_SET, for_function};
use super::io::{self, Absorb, Incoming, Outcome, Pieces};
use super::rewind::Rewind;

/// A verifier of LMS and HSS over one hash function. Keys and signatures name their heights and
/// widths, and have HSS's form even with one level.
///
/// An upper level of HSS arrives before the key that it signs, and cannot be checked without it. So
/// such a signature needs [`verify_at`](Self::verify_at) or [`verify_buffered`](Self::verify_buffered).
/// As NIST SP 800-208 asks, all its levels must have the same function.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "Hss")]
pub struct Lms<S = Sha256> {
    function: Function,
    sha256: S,
}

impl Lms {
    /// `lms-sha256-n32-*` and `hss-sha256-n32-*`.
    pub const SHA256_N32: Self = Self { function: Function::Sha256, sha256: Sha256 };
    /// `lms-sha256-n24-*` and `hss-sha256-n24-*`.
    pub const SHA256_N24: Self = Self { function: Function::Sha256_192, sha256: Sha256 };
    /// `lms-shake-n32-*` and `hss-shake-n32-*`.
    pub const SHAKE_N32: Self = Self { function: Function::Shake256, sha256: Sha256 };
    /// `lms-shake-n24-*` and `hss-shake-n24-*`.
    pub const SHAKE_N24: Self = Self { function: Function::Shake256_192, sha256: Sha256 };

    /// Bytes that an upper level takes in the buffer of [`verify_buffered`](Self::verify_buffered), if
    /// there is one of that `height` (`h`) and `width` (`w`).
    pub const fn buffer_len(&self, height: u32, width: u32) -> Option<usize> {
        match Level::new(self.function, height, width) {
            Some(level) => Some(level.signature_len()),
            None => None,
        }
    }

    /// The verifier over a chip's `engine`, for which the SHAKE sets have no use.
    #[inline(always)]
    pub fn with_engine<G: Sha256Engine>(self, engine: G) -> Lms<Chip<G>> {
        Lms { function: self.function, sha256: Chip::new(engine) }
    }
}

impl<S: Hash> Lms<S> {
    /// Checks a signature of one level. It reads the header and the randomizer from `source`, then
    /// `message`, then the rest. A key of more levels gives [`Error::BufferTooShort`].
    #[inline(always)]
    pub fn verify<E>(
        &self,
        public_key: &[u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        if let [0, 0, 0, 2..=8, ..] = public_key {
            return Err(Error::BufferTooShort);
        }
        self.verify_at(public_key, message, |_, bytes| source(bytes))
    }

    /// Checks a signature of any number of levels that can be read out of order, as in flash. `source`
    /// is given the offset of the bytes that it is asked for, and is never asked for one twice.
    #[inline(always)]
    pub fn verify_at<E>(
        &self,
        public_key: &[u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        source: impl FnMut(usize, &mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let verdict = io::verifying(
            message,
            source,
            #[inline(always)]
            |message, source| {
                for_function!(self.function, verify(&self.sha256, public_key, message, source))
            },
        );
        io::unless_failed(&self.sha256, verdict)
    }

    /// Checks a signature of any number of levels as it arrives. Each upper level in turn waits in
    /// `buffer`; see [`buffer_len`](Lms::buffer_len). `message` is read when the lowest level begins.
    #[inline(always)]
    pub fn verify_buffered<E>(
        &self,
        public_key: &[u8],
        buffer: &mut [u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let mut rewind = Rewind::new(buffer);
        let source = |offset, bytes: &mut [u8]| rewind.read_at(offset, bytes, &mut source);
        match self.verify_at(public_key, message, source) {
            Err(Error::InvalidSignature) if rewind.has_overflowed() => Err(Error::BufferTooShort),
            verdict => verdict,
        }
    }
}

// Inlined, it calls the message directly, which saves a device over 500 bytes.
#[inline(always)]
fn verify<H: Hash, const N: usize>(
    hash: &H,
    public_key: &[u8],
    message: Pieces,
    source: &mut Incoming,
) -> Outcome {
    let key = PublicKey::new(public_key)?;
    let hash = &Serial::<H, N>::new(hash, key.identifier());
    key.verify_arriving(H::function(N).ok_or(OTHER_SET)?, hash, message, source)
}
