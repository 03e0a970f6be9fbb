use sphincs_core::slh_dsa::{self as scheme, Context, Params, PublicKey};
use sphincs_core::{MessageHash, Node};
use sphincs_hashes::serial::{self, Hash, Sha512, Shake128, Shake256};

use super::hashes::{Hashes, for_set};
use super::set::SlhDsa;
use crate::prehash::Prehash;
use crate::stream::error::Error;
use crate::stream::io::{self, Absorb, Incoming, Outcome, Pieces};

/// The longest digest of any set (`m`).
const DIGEST_LEN: usize = 49;

impl<S: Hash> SlhDsa<S> {
    /// Checks a signature under a `context` of up to 255 bytes, usually none. It reads the
    /// first 16, 24 or 32 bytes from `source`, then `message`, then the rest.
    #[inline(always)]
    pub fn verify<E>(
        &self,
        public_key: &[u8],
        context: &[u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        self.verify_after(public_key, Context::pure(context).map_err(Error::of)?, message, source)
    }

    /// Checks a pre-hash signature (HashSLH-DSA) under the hash that goes with the set, as in the
    /// algorithms `hash-slh-dsa-*`: SHA-256 or SHAKE128 at 128 bits, and SHA-512 or SHAKE256 above. It
    /// reads all of `message` before any of `source`.
    #[inline(always)]
    pub fn verify_prehashed<E>(
        &self,
        public_key: &[u8],
        context: &[u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let hash = Prehash::paired(self.is_shake, self.params.node_len());
        let digest = &mut [0; 64][..hash.digest_len()];
        let hashed = match hash {
            Prehash::Sha2_256 => prehash(&self.sha256, message, digest),
            Prehash::Sha2_512 => prehash(&Sha512, message, digest),
            Prehash::Shake128 => prehash(&Shake128::NEW, message, digest),
            _ => prehash(&Shake256::NEW, message, digest),
        };
        hashed.map_err(Error::Io)?;
        self.verify_digest(public_key, context, hash, digest, source)
    }

    /// Checks a pre-hash signature, given the message's `digest` under any `hash`.
    #[inline(always)]
    pub fn verify_digest<E>(
        &self,
        public_key: &[u8],
        context: &[u8],
        hash: Prehash,
        digest: &[u8],
        source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        self.verify_after(
            public_key,
            Self::pre_hash(context, hash, digest)?,
            io::whole(digest),
            source,
        )
    }

    #[inline(always)]
    fn verify_after<E>(
        &self,
        public_key: &[u8],
        context: Context,
        message: impl FnMut(Absorb) -> Result<(), E>,
        mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let verify = for_set!(self, verify, S);
        let source = |_, bytes: &mut [u8]| source(bytes);
        let verdict = io::verifying(
            message,
            source,
            #[inline(always)]
            |message, source| {
                verify(self.params, &self.sha256, public_key, context, message, source)
            },
        );
        io::unless_failed(&self.sha256, verdict)
    }
}

#[inline(never)]
fn prehash<E>(
    hash: &impl Hash,
    mut message: impl FnMut(Absorb) -> Result<(), E>,
    digest: &mut [u8],
) -> Result<(), E> {
    let mut state = serial::Hashing::new(hash);
    message(&mut |piece| state.update(piece))?;
    state.finish(digest);
    Ok(())
}

// Inlined, it has constant `params` even in a program with several sets.
#[inline(always)]
fn verify<H: Hashes<S>, S>(
    params: &Params,
    sha256: &S,
    public_key: &[u8],
    context: Context,
    message: Pieces,
    source: &mut Incoming,
) -> Outcome {
    let key = &PublicKey::new(params, public_key)?;
    // Borrowed where it is, the hash is not copied.
    let hash = &H::under(sha256, key.pk_seed());
    let scheme = scheme::SlhDsa::new(params, hash.as_ref().map_err(|error| *error)?)?;
    if const { !H::IN_LANES } {
        return scheme.verify_arriving::<DIGEST_LEN>(key, context, message, source);
    }
    let mut digesting = scheme.digesting(key, context, source);
    message(&mut |piece| digesting.update(piece))?;
    // A node and a byte for each of up to 133 chains.
    let scratch = &mut [Node::default(); 133 + 5];
    scheme.slh_verify_internal(key, &digesting.finish(), source, scratch)
}
