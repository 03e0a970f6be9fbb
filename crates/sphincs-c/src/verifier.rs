//! The three families behind one interface.

use sphincs::stream::{Absorb, Error, Lms, Sha256Engine, SlhDsa, Xmss};
use sphincs_hashes::serial::{Chip, Hash, Sha256};

use crate::input::Input;

/// One SLH-DSA set, or one hash of LMS or XMSS. Its methods are always inlined, so that the set is a
/// constant in each function for C.
pub(crate) trait Verifier {
    /// The most bytes in a context.
    const MAX_CONTEXT_LEN: usize = 0;

    fn check<I: Input>(&self, signed: Signed<I>) -> Result<(), Error<I::Error>>;
}

/// What a verifier checks.
pub(crate) struct Signed<'a, I> {
    pub key: &'a [u8],
    pub context: &'a [u8],
    pub message: I,
    pub signature: I,
}

/// A source that reads `input` from front to back.
#[inline(always)]
fn in_order<I: Input>(input: I) -> impl FnMut(&mut [u8]) -> Result<usize, I::Error> {
    let mut offset = 0;
    move |buffer| input.read_at(offset, buffer).inspect(|len| offset += len)
}

impl<S: Hash> Verifier for SlhDsa<S> {
    const MAX_CONTEXT_LEN: usize = 255;

    #[inline(always)]
    fn check<I: Input>(&self, signed: Signed<I>) -> Result<(), Error<I::Error>> {
        let Signed { key, context, message, signature } = signed;
        self.verify(key, context, move |absorb: Absorb| message.feed(absorb), in_order(signature))
    }
}

impl<S: Hash> Verifier for Xmss<S> {
    #[inline(always)]
    fn check<I: Input>(&self, signed: Signed<I>) -> Result<(), Error<I::Error>> {
        let Signed { key, message, signature, .. } = signed;
        self.verify(key, move |absorb: Absorb| message.feed(absorb), in_order(signature))
    }
}

impl<S: Hash> Verifier for Lms<S> {
    #[inline(always)]
    fn check<I: Input>(&self, signed: Signed<I>) -> Result<(), Error<I::Error>> {
        let Signed { key, message, signature, .. } = signed;
        let source = move |offset, buffer: &mut [u8]| signature.read_at(offset, buffer);
        self.verify_at(key, move |absorb: Absorb| message.feed(absorb), source)
    }
}

/// LMS with one level. If the key lacks the four bytes that HSS puts first, so must the signature.
pub(crate) struct OneLevel<S>(pub Lms<S>);

impl OneLevel<Sha256> {
    #[inline(always)]
    pub fn with_engine<G: Sha256Engine>(self, engine: G) -> OneLevel<Chip<G>> {
        OneLevel(self.0.with_engine(engine))
    }
}

impl<S: Hash> Verifier for OneLevel<S> {
    #[inline(always)]
    fn check<I: Input>(&self, signed: Signed<I>) -> Result<(), Error<I::Error>> {
        const LEVELS: [u8; 4] = 1u32.to_be_bytes();
        const MAX_KEY_LEN: usize = 60;
        let Signed { key, message, signature, .. } = signed;
        // A bare key starts with its type, which is never 1.
        let (bare_key, zeros_lacking) =
            key.strip_prefix(&LEVELS).map_or((key, 4), |rest| (rest, 0));
        let mut room = [0; MAX_KEY_LEN];
        room[..4].copy_from_slice(&LEVELS);
        room[4..].get_mut(..bare_key.len()).ok_or(Error::InvalidKey)?.copy_from_slice(bare_key);
        let key = &room[..4 + bare_key.len()];
        let source = move |offset: usize, buffer: &mut [u8]| match offset.checked_sub(zeros_lacking)
        {
            Some(offset) => signature.read_at(offset, buffer),
            // A bare signature lacks HSS's four leading zeros, so we supply them, one for each call.
            None => Ok(buffer.first_mut().map_or(0, |byte| {
                *byte = 0;
                1
            })),
        };
        self.0.verify_at(key, move |absorb: Absorb| message.feed(absorb), source)
    }
}
