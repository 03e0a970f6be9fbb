//! Adapts the caller's closures to the schemes' messages, sinks and sources.

use core::cell::Cell;

pub(super) use sphincs_core::Pieces;
use sphincs_core::{Seek, Source};
use sphincs_hashes::serial::Hash;

use super::error::Error;

/// The function to which a message hands its pieces.
pub type Absorb<'a> = &'a mut dyn FnMut(&[u8]);

pub(super) type Outcome<T = ()> = Result<T, sphincs_core::Error>;

/// A message that is in memory.
#[inline(always)]
pub(super) fn whole<E>(bytes: &[u8]) -> impl FnMut(Absorb) -> Result<(), E> {
    |absorb| {
        absorb(bytes);
        Ok(())
    }
}

/// The first error of any of the caller's closures. The scheme gets an error of its own in its place.
struct FirstError<E>(Cell<Option<E>>);

impl<E> FirstError<E> {
    /// Makes a call, unless an earlier one has failed.
    fn attempt<T>(&self, call: impl FnOnce() -> Result<T, E>) -> Outcome<T> {
        self.0.take().map_or_else(call, Err).map_err(|error| {
            self.0.set(Some(error));
            sphincs_core::Error::InvalidSignature
        })
    }

    fn or(&self, outcome: Outcome) -> Result<(), Error<E>> {
        self.0.take().map_or(Ok(()), |error| Err(Error::Io(error)))?;
        outcome.map_err(Error::of)
    }
}

/// Runs `sign` on the caller's closures.
pub(super) fn signing<E>(
    mut message: impl FnMut(Absorb) -> Result<(), E>,
    mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    sign: impl FnOnce(Pieces, Absorb) -> Outcome,
) -> Result<(), Error<E>> {
    let error = FirstError(Cell::new(None));
    let send: Absorb = &mut |bytes| _ = error.attempt(|| sink(bytes));
    error.or(sign(&mut |absorb| error.attempt(|| message(absorb)), send))
}

/// Runs `verify` on the caller's closures. `source` is given the offset of the bytes that it is asked
/// for.
#[inline(always)]
pub(super) fn verifying<E>(
    mut message: impl FnMut(Absorb) -> Result<(), E>,
    mut source: impl FnMut(usize, &mut [u8]) -> Result<usize, E>,
    verify: impl FnOnce(Pieces, &mut Incoming) -> Outcome,
) -> Result<(), Error<E>> {
    let error = FirstError(Cell::new(None));
    let read = &mut |offset, bytes: &mut [u8]| error.attempt(|| source(offset, bytes)).ok();
    let source = &mut Incoming { read, offset: 0, ran_dry: false };
    error.or(verify(&mut |absorb| error.attempt(|| message(absorb)), source))
}

/// A `verdict` that was reached over `hash`, unless that has failed.
#[inline(always)]
pub(super) fn unless_failed<E>(
    hash: &impl Hash,
    verdict: Result<(), Error<E>>,
) -> Result<(), Error<E>> {
    if hash.has_failed() { Err(Error::Engine) } else { verdict }
}

/// A signature that comes from a closure, which gives `None` if it fails.
pub(super) struct Incoming<'a> {
    read: &'a mut dyn FnMut(usize, &mut [u8]) -> Option<usize>,
    offset: usize,
    ran_dry: bool,
}

impl Source for Incoming<'_> {
    // A verifier reads in many places.
    #[inline(never)]
    fn read(&mut self, mut bytes: &mut [u8]) {
        while !bytes.is_empty() && !self.ran_dry {
            let len = (self.read)(self.offset, bytes).unwrap_or(0);
            self.offset = self.offset.wrapping_add(len);
            self.ran_dry = len == 0 || bytes.split_off_mut(..len).is_none();
        }
    }

    fn finish(&mut self) -> bool {
        !self.ran_dry && (self.read)(self.offset, &mut [0]) == Some(0)
    }
}

impl Seek for Incoming<'_> {
    fn seek(&mut self, offset: usize) {
        self.offset = offset;
    }
}
