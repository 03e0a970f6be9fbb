use hmac::Hmac;
use sha2::{Digest, Sha256, Sha512};
use sphincs_core::MessageHash;

use crate::serial::Mac;

enum Either<A, B> {
    Short(A),
    Long(B),
}

/// The state of [`Sha2`](super::Sha2)'s `PRF_msg`, which is HMAC.
pub struct Sha2PrfMsg(Either<Mac<Hmac<Sha256>>, Mac<Hmac<Sha512>>>);

impl Sha2PrfMsg {
    pub(super) fn new(uses_512: bool, key: &[u8], opt_rand: &[u8]) -> Self {
        let mut mac = Self(match uses_512 {
            false => Either::Short(Mac::new(key)),
            true => Either::Long(Mac::new(key)),
        });
        mac.update(opt_rand);
        mac
    }
}

impl MessageHash for Sha2PrfMsg {
    fn update(&mut self, piece: &[u8]) {
        match &mut self.0 {
            Either::Short(mac) => mac.update(piece),
            Either::Long(mac) => mac.update(piece),
        }
    }

    fn finish(self, digest: &mut [u8]) {
        match self.0 {
            Either::Short(mac) => mac.finish(digest),
            Either::Long(mac) => mac.finish(digest),
        }
    }
}

/// MGF1 of a prefix and the hash of a message.
struct Mgf1<D> {
    outer: D,
    inner: D,
}

impl<D: Digest + Clone> Mgf1<D> {
    fn new(prefix: &[&[u8]], repeated: usize) -> Self {
        let after = |parts: &[&[u8]]| parts.iter().fold(D::new(), D::chain_update);
        Self { outer: after(&prefix[..repeated]), inner: after(prefix) }
    }

    fn finish(self, output: &mut [u8]) {
        let outer = self.outer.chain_update(self.inner.finalize());
        for (counter, chunk) in (0u32..).zip(output.chunks_mut(<D as Digest>::output_size())) {
            let block = outer.clone().chain_update(counter.to_be_bytes()).finalize();
            chunk.copy_from_slice(&block[..chunk.len()]);
        }
    }
}

/// The state of [`Sha2`](super::Sha2)'s `H_msg`, which is MGF1.
pub struct Sha2HMsg(Either<Mgf1<Sha256>, Mgf1<Sha512>>);

impl Sha2HMsg {
    /// The message follows `prefix`, and its hash the first `repeated` parts of that.
    pub(super) fn new(uses_512: bool, prefix: &[&[u8]], repeated: usize) -> Self {
        Self(match uses_512 {
            false => Either::Short(Mgf1::new(prefix, repeated)),
            true => Either::Long(Mgf1::new(prefix, repeated)),
        })
    }
}

impl MessageHash for Sha2HMsg {
    fn update(&mut self, piece: &[u8]) {
        match &mut self.0 {
            Either::Short(mgf1) => mgf1.inner.update(piece),
            Either::Long(mgf1) => mgf1.inner.update(piece),
        }
    }

    fn finish(self, digest: &mut [u8]) {
        match self.0 {
            Either::Short(mgf1) => mgf1.finish(digest),
            Either::Long(mgf1) => mgf1.finish(digest),
        }
    }
}
