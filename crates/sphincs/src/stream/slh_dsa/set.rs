use core::fmt;

use sphincs_core::slh_dsa::{Context, Params};
use sphincs_hashes::serial::{Chip, Sha256, Sha256Engine};

use crate::prehash::Prehash;
use crate::stream::error::Error;
use crate::stream::tagged;

/// An SLH-DSA parameter set, with the SHA-256 that it verifies over.
///
/// A program links only the operations that it calls, and only the hashes of a set that is a constant
/// there. The sets `*_24` are a draft, NIST SP 800-230. They only verify: each key takes a billion
/// hashes to make.
#[derive(Clone, Copy)]
pub struct SlhDsa<S = Sha256> {
    pub(super) params: &'static Params,
    pub(super) is_shake: bool,
    pub(super) sha256: S,
}

macro_rules! sets {
    ($($name:ident: $is_shake:literal, $params:ident, $text:literal;)*) => { $(
        #[doc = concat!("`slh-dsa-", $text, "`.")]
        pub const $name: Self = Self { params: &Params::$params, is_shake: $is_shake, sha256: Sha256 };
    )* };
}

impl SlhDsa {
    sets! {
        SHA2_128S: false, SMALL_128, "sha2-128s";
        SHA2_128F: false, FAST_128, "sha2-128f";
        SHA2_192S: false, SMALL_192, "sha2-192s";
        SHA2_192F: false, FAST_192, "sha2-192f";
        SHA2_256S: false, SMALL_256, "sha2-256s";
        SHA2_256F: false, FAST_256, "sha2-256f";
        SHAKE_128S: true, SMALL_128, "shake-128s";
        SHAKE_128F: true, FAST_128, "shake-128f";
        SHAKE_192S: true, SMALL_192, "shake-192s";
        SHAKE_192F: true, FAST_192, "shake-192f";
        SHAKE_256S: true, SMALL_256, "shake-256s";
        SHAKE_256F: true, FAST_256, "shake-256f";
        SHA2_128_24: false, LIMITED_128, "sha2-128-24";
        SHA2_192_24: false, LIMITED_192, "sha2-192-24";
        SHA2_256_24: false, LIMITED_256, "sha2-256-24";
        SHAKE_128_24: true, LIMITED_128, "shake-128-24";
        SHAKE_192_24: true, LIMITED_192, "shake-192-24";
        SHAKE_256_24: true, LIMITED_256, "shake-256-24";
    }

    /// Bytes in a seed: the first three quarters of a raw secret key.
    pub const fn seed_len(&self) -> usize {
        self.params.seed_len()
    }

    /// Bytes in a public key.
    pub const fn public_key_len(&self) -> usize {
        self.params.public_key_len()
    }

    /// Bytes in a signature.
    pub const fn signature_len(&self) -> usize {
        self.params.layout().signature_len()
    }

    /// Bytes in a signer's stream.
    pub const fn stream_len(&self) -> usize {
        tagged::stream_len(&self.params.layout())
    }

    /// Puts a signer's `stream` in order, in a buffer of exactly a signature's length. It refuses
    /// missing, repeated and stray pieces; other damage shows when the signature is verified.
    pub fn reassemble(&self, stream: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        tagged::reassemble(&self.params.layout(), stream, signature)
    }

    /// The set, verifying over a chip's `engine`. That does all the hashing of `SHA2_128S` and
    /// `SHA2_128F`. The other SHA2 sets keep SHA-512 in software, and the SHAKE sets have no use for it.
    #[inline(always)]
    pub fn with_engine<G: Sha256Engine>(self, engine: G) -> SlhDsa<Chip<G>> {
        SlhDsa { params: self.params, is_shake: self.is_shake, sha256: Chip::new(engine) }
    }
}

impl<S> SlhDsa<S> {
    /// What precedes a `digest` under `hash`, if it has the length of one.
    #[inline(always)]
    pub(super) fn pre_hash<'a, E>(
        context: &'a [u8],
        hash: Prehash,
        digest: &[u8],
    ) -> Result<Context<'a>, Error<E>> {
        if digest.len() != hash.digest_len() {
            return Err(Error::WrongLength);
        }
        Context::pre_hash(context, hash.identifier()).map_err(Error::of)
    }
}

impl<S> fmt::Debug for SlhDsa<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SlhDsa").field("params", &self.params).finish_non_exhaustive()
    }
}
