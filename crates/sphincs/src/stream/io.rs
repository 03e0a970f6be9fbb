//! Adapts the caller's closures to the schemes' messages, sinks and sources.

use core::cell::Cell;

use sphincs_core::{
    Digesting, Discard, Layout, MessageHash, Node, Prepared, Signing, Sink, Source, TwoPass,
    Workspace,
};

use super::error::Error;
use super::tagged::Tagger;

/// The function to which a message hands its pieces.
pub type Absorb<'a> = &'a mut dyn FnMut(&[u8]);

pub(super) type Outcome<T = ()> = Result<T, sphincs_core::Error>;

/// The caller's message. Its error stands in for the caller's own, which [`FirstError`] has kept.
pub(super) type Message<'a> = &'a mut dyn FnMut(Absorb) -> Outcome;

/// The caller's sink.
pub(super) type Send<'a> = &'a mut dyn FnMut(&[u8]);

/// The first error of any of the caller's closures.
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
    sign: impl FnOnce(Message, Send) -> Outcome,
) -> Result<(), Error<E>> {
    let error = FirstError(Cell::new(None));
    let send: Send = &mut |bytes| _ = error.attempt(|| sink(bytes));
    error.or(sign(&mut |absorb| error.attempt(|| message(absorb)), send))
}

/// Runs `verify` on the caller's closures.
pub(super) fn verifying<E>(
    mut message: impl FnMut(Absorb) -> Result<(), E>,
    mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    verify: impl FnOnce(Message, &mut Incoming) -> Outcome,
) -> Result<(), Error<E>> {
    let error = FirstError(Cell::new(None));
    let read = &mut |bytes: &mut [u8]| error.attempt(|| source(bytes)).ok();
    let source = &mut Incoming { read, ran_dry: false };
    error.or(verify(&mut |absorb| error.attempt(|| message(absorb)), source))
}

// The steps below stay out of line, so that a device never holds a message's hashes and the scratch
// memory at once.

/// Pushes `message` through both passes. The outer error is the message's own.
#[inline(never)]
fn read_twice<'a, S: TwoPass, E>(
    signing: Signing<'a, S>,
    message: &mut dyn FnMut(Absorb) -> Result<(), E>,
) -> Result<Outcome<Prepared<'a, S>>, E> {
    let mut first = signing.first_pass();
    message(&mut |piece| first.update(piece))?;
    let mut second = first.finish();
    message(&mut |piece| second.update(piece))?;
    Ok(second.finish())
}

/// Pushes `message` into the digest that `begin` starts.
#[inline(never)]
pub(super) fn digest<M: MessageHash, D>(
    begin: impl FnOnce() -> Outcome<Digesting<M, D>>,
    message: Message,
) -> Outcome<D> {
    let mut digesting = begin()?;
    message(&mut |piece| digesting.update(piece))?;
    Ok(digesting.finish())
}

/// Runs `work` with the least scratch memory, and wipes that.
#[inline(never)]
pub(super) fn in_little_memory<R>(
    sink: &mut dyn Sink,
    work: impl FnOnce(&mut Workspace) -> R,
) -> R {
    let scratch = &mut [Node::default(); Workspace::SMALL];
    let result = work(&mut Workspace { scratch, sink });
    zeroize::zeroize_bytes(scratch.as_flattened_mut());
    result
}

/// Reads `message` twice, and sends the stream of its signature.
pub(super) fn sign<S: TwoPass>(
    signing: Signing<S>,
    layout: Layout,
    message: Message,
    send: Send,
) -> Outcome {
    match &read_twice(signing, message) {
        Ok(Ok(prepared)) => {
            in_little_memory(&mut Tagger::new(layout, send), |workspace| prepared.sign(workspace))
        }
        Ok(Err(error)) | Err(error) => Err(*error),
    }
}

/// Runs `verify` with the least scratch memory.
pub(super) fn verify(verify: impl FnOnce(&mut [Node]) -> Outcome) -> Outcome {
    in_little_memory(&mut Discard, |workspace| verify(workspace.scratch))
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
