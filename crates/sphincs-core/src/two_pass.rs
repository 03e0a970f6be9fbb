//! Reading a message twice: for a keyed randomizer, and then for the digest under that randomizer.
//!
//! Whoever changes the message between the passes can have one few-time key sign many digests, and
//! in time forge. So the second pass derives the randomizer again from the very bytes that it
//! digests, and the two randomizers must agree.

use core::hint::black_box;

use crate::error::Error;
use crate::flow::Digesting;
use crate::hash::MessageHash;

/// The hashes that take a message in one of its two passes.
///
/// Give the whole message to [`update`](Self::update). A caller may instead feed the two hashes on
/// two threads, but both must get the very same bytes, from one reading.
pub struct Pass<'a, P, H> {
    /// The keyed hash that gives the randomizer.
    pub prf_msg: &'a mut P,
    /// The hash that gives the digest, in the second pass. It holds no key, so another thread may run
    /// it. It does hold the randomizer, which is still secret, so the caller wipes that thread's stack.
    pub h_msg: Option<&'a mut H>,
}

impl<P: MessageHash, H: MessageHash> Pass<'_, P, H> {
    /// Takes the message's next piece.
    pub fn update(&mut self, piece: &[u8]) {
        self.prf_msg.update(piece);
        if let Some(h_msg) = &mut self.h_msg {
            h_msg.update(piece);
        }
    }
}

/// Has `message` make both passes, and returns what a signature starts with, and its digest.
///
/// `prf_msg` starts the keyed hash, `header` ends it, and `h_msg` starts the digest under a header.
#[inline(always)]
pub(crate) fn read_twice<P, H: MessageHash, R: AsMut<[u8]>, D, E: From<Error>>(
    prf_msg: impl Fn() -> P,
    header: impl Fn(P) -> Wiped<R>,
    h_msg: impl FnOnce(&R) -> Digesting<H, D>,
    mut message: impl FnMut(Pass<P, H>) -> Result<(), E>,
) -> Result<(Wiped<R>, D), E> {
    let mut pass = |h_msg: Option<&mut H>| {
        let mut prf_msg = prf_msg();
        message(Pass { prf_msg: &mut prf_msg, h_msg }).map(|()| header(prf_msg))
    };
    let mut first = pass(None)?;
    let mut digesting = h_msg(&first.0);
    let mut second = pass(Some(&mut digesting.hash))?;

    // Stopping at the first difference would show how near two messages came to a collision.
    let pairs = first.0.as_mut().iter().zip(second.0.as_mut());
    if black_box(pairs.fold(0, |difference, (a, b)| difference | (*a ^ *b))) != 0 {
        return Err(Error::MessageChanged.into());
    }
    Ok((first, digesting.finish()))
}

/// Bytes that are wiped when they are dropped. A randomizer comes from the secret key, and stays
/// secret if no signature is released. (`Zeroizing` would cost a device kilobytes of flash.)
pub(crate) struct Wiped<B: AsMut<[u8]>>(pub(crate) B);

impl<B: AsMut<[u8]>> Drop for Wiped<B> {
    fn drop(&mut self) {
        self.0.as_mut().fill(0);
        zeroize::optimization_barrier(self.0.as_mut());
    }
}
