//! Adapts the caller's closures to the schemes' messages, sinks and sources.

use core::cell::Cell;

use sphincs_core::flow::tagged::{Flaw, Layout, Tagger};
use sphincs_core::flow::{Desk, Discard, Failure, Feed, Message, Source};
use sphincs_core::hash::Node;

use super::{Absorb, Error};

/// The first error of any of the caller's closures.
struct FirstError<E>(Cell<Option<E>>);

impl<E> FirstError<E> {
    /// Makes a call, unless an earlier one has failed.
    fn attempt<T>(&self, call: impl FnOnce() -> Result<T, E>) -> Option<T> {
        let result = self.0.take().map_or_else(call, Err);
        result.map_err(|error| self.0.set(Some(error))).ok()
    }

    fn message(&self, mut message: impl FnMut(Absorb) -> Result<(), E>) -> impl Message {
        Feed::new(move |absorb| self.attempt(|| message(absorb)).ok_or(Failure::Unreadable))
    }

    fn or(&self, result: Result<(), Failure>) -> Result<(), Error<E>> {
        self.0.take().map_or(Ok(()), |error| Err(Error::Io(error)))?;
        result.map_err(|failure| match failure {
            Failure::MessageChanged => Error::MessageChanged,
            Failure::DamagedKey => Error::Fault,
            Failure::Invalid | Failure::Unreadable => Error::InvalidSignature,
        })
    }
}

/// Runs `work` with the least scratch memory, and wipes that.
#[inline(never)]
fn with_scratch<R>(work: impl FnOnce(&mut [Node]) -> R) -> R {
    let scratch = &mut [Node::default(); Desk::SMALL];
    let result = work(scratch);
    zeroize::zeroize_bytes(scratch.as_flattened_mut());
    result
}

pub(super) fn generate(root: impl FnOnce(&mut Desk) -> Node) -> Node {
    with_scratch(|scratch| root(&mut Desk { scratch, sink: &mut Discard }))
}

pub(super) fn sign<E>(
    layout: Layout,
    message: impl FnMut(Absorb) -> Result<(), E>,
    mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    sign: impl FnOnce(&mut dyn Message, &mut Desk) -> Result<(), Failure>,
) -> Result<(), Error<E>> {
    let error = FirstError(Cell::new(None));
    let send = &mut |bytes: &[u8]| _ = error.attempt(|| sink(bytes));
    let sink = &mut Tagger::new(layout, send);
    error.or(with_scratch(|scratch| sign(&mut error.message(message), &mut Desk { scratch, sink })))
}

/// A signature that comes from a closure, which gives `None` if it fails.
pub(super) struct Incoming<'a> {
    read: &'a mut dyn FnMut(&mut [u8]) -> Option<usize>,
    ran_dry: bool,
}

impl Source for Incoming<'_> {
    fn read(&mut self, mut bytes: &mut [u8]) {
        while !bytes.is_empty() && !self.ran_dry {
            let len = (self.read)(bytes).unwrap_or(0);
            self.ran_dry = len == 0 || bytes.split_off_mut(..len).is_none();
        }
    }

    fn finish(&mut self) -> bool {
        !self.ran_dry && (self.read)(&mut [0]) == Some(0)
    }
}

pub(super) fn verify<E>(
    message: impl FnMut(Absorb) -> Result<(), E>,
    mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    verify: impl FnOnce(&mut dyn Message, &mut Incoming, &mut [Node]) -> Result<(), Failure>,
) -> Result<(), Error<E>> {
    let error = FirstError(Cell::new(None));
    let source =
        &mut Incoming { read: &mut |bytes| error.attempt(|| source(bytes)), ran_dry: false };
    error.or(with_scratch(|scratch| verify(&mut error.message(message), source, scratch)))
}

pub(super) fn reassemble(layout: Layout, stream: &[u8], signature: &mut [u8]) -> Result<(), Error> {
    if signature.len() != layout.signature_len() {
        return Err(Error::WrongLength);
    }
    layout.reassemble(stream, signature).map_err(|flaw| match flaw {
        Flaw::Missing => Error::MissingPiece,
        Flaw::Repeated => Error::RepeatedPiece,
        Flaw::Stray => Error::StrayPiece,
    })
}
