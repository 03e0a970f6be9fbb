//! Signing that reads its message twice: for a keyed randomizer, and then for the digest under it.
//!
//! Whoever changes the message between the passes can have one few-time key sign many digests, and
//! in time forge. So the second pass derives the randomizer again from the very bytes that it
//! digests, and the two must agree.

use core::hint::black_box;

use crate::error::Error;
use crate::flow::{Digesting, Workers};
use crate::hash::MessageHash;
use crate::parts::tree_cache::TreeCache;
use crate::parts::tree_store::TreeStore;

/// A signer that reads its message twice: SLH-DSA's or SPHINCS-256's. It cannot be implemented
/// elsewhere.
pub trait TwoPass: Steps {}

impl<S: Steps> TwoPass for S {}

/// The steps of such a signer. It is not exported, since they are safe only in this order.
pub trait Steps: Sized {
    /// What else goes into a signature.
    type Options<'a>: Copy;
    /// What a signature starts with: the randomizer, and anything derived with it.
    type Header: AsRef<[u8]> + AsMut<[u8]>;
    type PrfMsg: MessageHash;
    type HMsg: MessageHash;
    type Digest;

    fn prf_msg(&self, options: Self::Options<'_>) -> Self::PrfMsg;

    fn header(&self, prf_msg: Self::PrfMsg) -> Self::Header;

    fn h_msg(
        &self,
        top: TreeCache,
        options: Self::Options<'_>,
        header: &Self::Header,
    ) -> Digesting<Self::HMsg, Self::Digest>;

    fn sign_digest(
        &self,
        top: TreeCache,
        header: &Self::Header,
        digest: &Self::Digest,
        store: Option<&mut dyn TreeStore>,
        workers: &mut dyn Workers<Self>,
    ) -> Result<(), Error>;
}

/// Bytes that are wiped when they are dropped. A header comes from the secret key, and stays secret
/// if no signature is released. (`Zeroizing` would cost a device kilobytes of flash.)
pub(crate) struct Wiped<B: AsMut<[u8]>>(pub(crate) B);

impl<B: AsMut<[u8]>> Drop for Wiped<B> {
    fn drop(&mut self) {
        self.0.as_mut().fill(0);
        zeroize::optimization_barrier(self.0.as_mut());
    }
}

/// A signature that waits for its message.
pub struct Signing<'a, S: TwoPass> {
    pub(crate) signer: &'a S,
    pub(crate) top: TreeCache<'a>,
    pub(crate) options: S::Options<'a>,
}

impl<'a, S: TwoPass> Signing<'a, S> {
    /// Signs a `message` in memory, as [`Prepared::sign`] does.
    pub fn sign(self, message: &[u8], workers: &mut dyn Workers<S>) -> Result<(), Error> {
        self.prepare(message).sign(workers)
    }

    /// Makes both passes over a `message` in memory.
    pub fn prepare(self, message: &[u8]) -> Prepared<'a, S> {
        let mut prf_msg = self.signer.prf_msg(self.options);
        prf_msg.update(message);
        let header = Wiped(self.signer.header(prf_msg));
        let digest = self.signer.h_msg(self.top, self.options, &header.0).finish_with(message);
        Prepared { signer: self.signer, top: self.top, header, digest }
    }

    /// Starts on a message that arrives in pieces, twice.
    pub fn first_pass(self) -> FirstPass<'a, S> {
        FirstPass { prf_msg: self.signer.prf_msg(self.options), signing: self }
    }
}

/// The first pass over a message.
pub struct FirstPass<'a, S: TwoPass> {
    signing: Signing<'a, S>,
    prf_msg: S::PrfMsg,
}

impl<'a, S: TwoPass> FirstPass<'a, S> {
    /// Takes the message's next piece.
    pub fn update(&mut self, piece: &[u8]) {
        self.prf_msg.update(piece);
    }

    /// Ends the message, which must now be given again.
    pub fn finish(self) -> SecondPass<'a, S> {
        let Signing { signer, top, options } = self.signing;
        let header = Wiped(signer.header(self.prf_msg));
        let h_msg = signer.h_msg(top, options, &header.0);
        SecondPass { again: self.signing.first_pass(), header, h_msg }
    }
}

/// The second pass over a message.
pub struct SecondPass<'a, S: TwoPass> {
    again: FirstPass<'a, S>,
    header: Wiped<S::Header>,
    h_msg: Digesting<S::HMsg, S::Digest>,
}

impl<'a, S: TwoPass> SecondPass<'a, S> {
    /// Takes the message's next piece.
    pub fn update(&mut self, piece: &[u8]) {
        self.again.update(piece);
        self.h_msg.update(piece);
    }

    /// Lends the two hashes that [`update`](Self::update) feeds, to be run side by side: the keyed
    /// one, and one that holds no secret.
    ///
    /// Both must get the very same bytes, from one reading. Otherwise [`finish`](Self::finish)
    /// checks nothing.
    ///
    /// The bound asks that the signer's hash of messages and its digest be `Send`.
    pub fn hashes(&mut self) -> (impl FnMut(&[u8]), impl FnMut(&[u8]) + Send)
    where
        S: TwoPass<HMsg: Send, Digest: Send>,
    {
        let prf_msg = &mut self.again.prf_msg;
        let h_msg = &mut self.h_msg;
        (|piece: &[u8]| prf_msg.update(piece), |piece: &[u8]| h_msg.update(piece))
    }

    /// Ends the message. Fails unless it was the same as in the first pass: whoever could change it
    /// between them could in time forge.
    pub fn finish(self) -> Result<Prepared<'a, S>, Error> {
        let Signing { signer, top, .. } = self.again.signing;
        let second_header = Wiped(signer.header(self.again.prf_msg));
        // Stopping at the first difference would show how near two messages came to a collision.
        let pairs = second_header.0.as_ref().iter().zip(self.header.0.as_ref());
        if black_box(pairs.fold(0, |difference, (a, b)| difference | (a ^ b))) != 0 {
            return Err(Error::MessageChanged);
        }
        Ok(Prepared { signer, top, header: self.header, digest: self.h_msg.finish() })
    }
}

/// A message that has been read twice.
pub struct Prepared<'a, S: TwoPass> {
    signer: &'a S,
    top: TreeCache<'a>,
    header: Wiped<S::Header>,
    digest: S::Digest,
}

impl<S: TwoPass> Prepared<'_, S> {
    /// Writes the signature to the workers' sink. Fails afterwards, with [`Error::DamagedKey`], if
    /// the secrets do not lead to the key's top tree, or with [`Error::Fault`] if its cache is
    /// damaged.
    pub fn sign(&self, workers: &mut dyn Workers<S>) -> Result<(), Error> {
        self.sign_with(None, workers)
    }

    /// [`sign`](Self::sign), with the lower trees in a `store` of this key's, if there is one.
    pub fn sign_with(
        &self,
        store: Option<&mut dyn TreeStore>,
        workers: &mut dyn Workers<S>,
    ) -> Result<(), Error> {
        self.signer.sign_digest(self.top, &self.header.0, &self.digest, store, workers)
    }
}
