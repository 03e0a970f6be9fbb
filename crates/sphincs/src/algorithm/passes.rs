//! Reads a message twice, with the two hashes of the second pass side by side.

#![cfg_attr(not(feature = "slh-dsa"), allow(dead_code, reason = "there may be no such family"))]

use sphincs_core::{Prepared, Signing, TwoPass};

use crate::error::Error;
use crate::message::Message;
use crate::runtime::Runtime;
use crate::stream::Absorb;

/// A block of SHA-256. Each of its rounds waits for the last, so a core can overlap two blocks of
/// different hashes.
const TURN_LEN: usize = 64;

/// A shorter message is hashed before a helper would pay.
#[cfg(feature = "rayon")]
const MIN_SHARED_LEN: u64 = 1 << 20;

/// Makes the passes over `message` that come before its signature.
pub(super) fn prepare<'a, S: TwoPass<HMsg: Send, Digest: Send>>(
    signing: Signing<'a, S>,
    message: &mut Message,
    runtime: &Runtime,
) -> Result<Prepared<'a, S>, Error> {
    if let Message::Bytes(bytes) = message {
        return Ok(signing.prepare(bytes));
    }
    let mut first = signing.first_pass();
    let mut len = 0;
    message.feed(&mut |piece| {
        len += piece.len() as u64;
        first.update(piece);
    })?;
    let mut second = first.finish();
    {
        let (mut prf_msg, mut h_msg) = second.hashes();
        feed_both(message, len, runtime, &mut prf_msg, &mut h_msg)?;
    }
    second.finish().map_err(Error::of)
}

/// Reads `message`, of about `len` bytes, once for both hashes. The keyed one stays on this thread.
#[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is one thread"))]
fn feed_both(
    message: &mut Message,
    len: u64,
    runtime: &Runtime,
    prf_msg: Absorb,
    h_msg: &mut (dyn FnMut(&[u8]) + Send),
) -> Result<(), Error> {
    #[cfg(feature = "rayon")]
    if runtime.threads > 1 && len >= MIN_SHARED_LEN {
        let mut fed = Ok(());
        crate::runtime::relay(h_msg, &mut |relay| {
            fed = message.feed(&mut |mut piece| {
                while !piece.is_empty() {
                    match relay.offer(piece) {
                        0 => return relay.with_hash(|h_msg| in_turns(piece, prf_msg, h_msg)),
                        len => prf_msg(piece.split_off(..len).expect("it took no more")),
                    }
                }
            });
        });
        return fed;
    }
    message.feed(&mut |piece| in_turns(piece, prf_msg, h_msg))
}

fn in_turns(piece: &[u8], prf_msg: Absorb, h_msg: Absorb) {
    for turn in piece.chunks(TURN_LEN) {
        prf_msg(turn);
        h_msg(turn);
    }
}
