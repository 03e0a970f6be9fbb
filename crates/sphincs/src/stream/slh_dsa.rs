use core::fmt;

use sphincs_core::slh_dsa::{self as scheme, Context, Params, PublicKey, SecretKey, SlhDsaHash};
use sphincs_core::{Discard, Node, TreeCache};
use sphincs_hashes::slh_dsa::{Sha2, Shake};

use super::error::Error;
use super::io::{self, Absorb, Incoming, Message, Outcome, Send};
use super::tagged;

/// An SLH-DSA parameter set, for pure signatures.
#[derive(Clone, Copy)]
pub struct SlhDsa {
    params: Params,
    // Functions, so that firmware links only the hash that it names.
    root: fn(&Params, SecretKey) -> Outcome<Node>,
    sign: fn(&SlhDsaSigner, Context, Option<&Node>, Message, Send) -> Outcome,
    verify: fn(&Params, &PublicKey, Context, Message, &mut Incoming) -> Outcome,
}

macro_rules! sets {
    ($($name:ident: $hash:ident, $params:ident, $text:literal;)*) => { $(
        #[doc = concat!("`slh-dsa-", $text, "`.")]
        pub const $name: Self = Self {
            params: Params::$params,
            root: root::<$hash>,
            sign: sign::<$hash>,
            verify: verify::<$hash>,
        };
    )* };
}

impl SlhDsa {
    sets! {
        SHA2_128S: Sha2, SMALL_128, "sha2-128s";
        SHA2_128F: Sha2, FAST_128, "sha2-128f";
        SHA2_192S: Sha2, SMALL_192, "sha2-192s";
        SHA2_192F: Sha2, FAST_192, "sha2-192f";
        SHA2_256S: Sha2, SMALL_256, "sha2-256s";
        SHA2_256F: Sha2, FAST_256, "sha2-256f";
        SHAKE_128S: Shake, SMALL_128, "shake-128s";
        SHAKE_128F: Shake, FAST_128, "shake-128f";
        SHAKE_192S: Shake, SMALL_192, "shake-192s";
        SHAKE_192F: Shake, FAST_192, "shake-192f";
        SHAKE_256S: Shake, SMALL_256, "shake-256s";
        SHAKE_256F: Shake, FAST_256, "shake-256f";
    }

    /// Bytes in a seed: the first three quarters of a raw secret key.
    pub const fn seed_len(&self) -> usize {
        self.params.seed_len()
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

    /// Computes the public key of `seed`, which is [`seed_len`](Self::seed_len) random bytes.
    pub fn signer<'k>(&self, seed: &'k [u8]) -> Result<SlhDsaSigner<'k>, Error> {
        let key = SecretKey::new(&self.params, seed).map_err(Error::of)?;
        let root = (self.root)(&self.params, key).map_err(Error::of)?;
        let mut public_key = [0; 64];
        let bytes = key.public_key(&root).parts().into_iter().flatten();
        public_key.iter_mut().zip(bytes).for_each(|(to, byte)| *to = *byte);
        Ok(SlhDsaSigner { set: *self, seed, public_key })
    }

    /// Checks a signature under a `context` of up to 255 bytes, usually none. It reads the
    /// randomizer from `source`, then `message`, then the rest.
    pub fn verify<E>(
        &self,
        public_key: &[u8],
        context: &[u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let key = &PublicKey::new(&self.params, public_key).map_err(Error::of)?;
        let context = Context::pure(context).map_err(Error::of)?;
        io::verifying(message, source, |message, source| {
            (self.verify)(&self.params, key, context, message, source)
        })
    }
}

/// A hash of FIPS 205.
trait Standard: SlhDsaHash + Sized {
    fn under(pk_seed: &[u8]) -> Outcome<Self>;
}

impl Standard for Sha2 {
    fn under(pk_seed: &[u8]) -> Outcome<Self> {
        Self::new(pk_seed)
    }
}

impl Standard for Shake {
    fn under(pk_seed: &[u8]) -> Outcome<Self> {
        Self::new(pk_seed)
    }
}

fn root<H: Standard>(params: &Params, key: SecretKey) -> Outcome<Node> {
    let hash = H::under(key.pk_seed())?;
    let scheme = scheme::SlhDsa::new(params, &hash)?;
    let signer = scheme.signer(key)?;
    io::in_little_memory(&mut Discard, |workspace| signer.build(0, workspace))
}

fn sign<H: Standard>(
    owner: &SlhDsaSigner,
    context: Context,
    randomness: Option<&Node>,
    message: Message,
    send: Send,
) -> Outcome {
    let params = &owner.set.params;
    let key = SecretKey::new(params, owner.seed)?;
    let root = &PublicKey::new(params, owner.public_key())?.root();
    let hash = H::under(key.pk_seed())?;
    let scheme = scheme::SlhDsa::new(params, &hash)?;
    let signer = scheme.signer(key)?;
    let signing = signer.signing(TreeCache::of_root(root), context, randomness);
    io::sign(signing, params.layout(), message, send)
}

fn verify<H: Standard>(
    params: &Params,
    key: &PublicKey,
    context: Context,
    message: Message,
    source: &mut Incoming,
) -> Outcome {
    let hash = H::under(key.pk_seed())?;
    let scheme = scheme::SlhDsa::new(params, &hash)?;
    let digest = io::digest(|| Ok(scheme.digesting(key, context, source)), message)?;
    io::verify(|scratch| scheme.verify_digest(key, &digest, source, scratch))
}

/// A borrowed SLH-DSA seed, with its public key.
pub struct SlhDsaSigner<'k> {
    set: SlhDsa,
    seed: &'k [u8],
    public_key: [u8; 64],
}

impl SlhDsaSigner<'_> {
    /// The public key.
    pub fn public_key(&self) -> &[u8] {
        &self.public_key[..self.set.params.public_key_len()]
    }

    /// Reads `message` twice, then sends the stream to `sink`. The signature is hedged with
    /// `randomness` if there is any, and is otherwise deterministic.
    pub fn sign<E>(
        &self,
        context: &[u8],
        randomness: Option<&[u8; 32]>,
        message: impl FnMut(Absorb) -> Result<(), E>,
        sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), Error<E>> {
        let context = Context::pure(context).map_err(Error::of)?;
        io::signing(message, sink, |message, send| {
            (self.set.sign)(self, context, randomness, message, send)
        })
    }
}

impl fmt::Debug for SlhDsa {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SlhDsa").field("params", &self.params).finish_non_exhaustive()
    }
}

impl fmt::Debug for SlhDsaSigner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SlhDsaSigner").field("set", &self.set).finish_non_exhaustive()
    }
}
