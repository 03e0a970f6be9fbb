//! What the signers share.
//!
//! Each step stays out of line, so that a device never holds a message's hashes and the scratch memory
//! at once.

use sphincs_core::{Layout, Node, Prepared, Signing, Sink, TwoPass, Workspace};

use super::io::{Message, Outcome, Send};
use super::tagged::Tagger;

/// Pushes `message` through both passes.
#[inline(never)]
fn read_twice<'a, S: TwoPass>(
    signing: Signing<'a, S>,
    message: Message,
) -> Outcome<Prepared<'a, S>> {
    let mut first = signing.first_pass();
    message(&mut |piece| first.update(piece))?;
    let mut second = first.finish();
    message(&mut |piece| second.update(piece))?;
    second.finish()
}

/// Runs `work` with so many `NODES` of scratch memory, and wipes them.
#[inline(never)]
pub(super) fn in_little_memory<const NODES: usize, R>(
    sink: &mut dyn Sink,
    work: impl FnOnce(&mut Workspace) -> R,
) -> R {
    let scratch = &mut [Node::default(); NODES];
    let result = work(&mut Workspace { scratch, sink });
    zeroize::zeroize_bytes(scratch.as_flattened_mut());
    result
}

/// Reads `message` twice, and sends the stream of its signature.
pub(super) fn sign<const NODES: usize>(
    signing: Signing<impl TwoPass>,
    layout: Layout,
    message: Message,
    send: Send,
) -> Outcome {
    match &read_twice(signing, message) {
        Ok(prepared) => {
            let sink = &mut Tagger::new(layout, send);
            in_little_memory::<NODES, _>(sink, |workspace| prepared.sign(workspace))
        }
        Err(error) => Err(*error),
    }
}
