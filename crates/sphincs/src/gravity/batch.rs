use std::fmt;
use std::io::Read;

use sphincs_core::hash::{Node, node_from};
use sphincs_core::schemes::gravity::VERIFY_SCRATCH;
use sphincs_core::schemes::gravity_batch;

use crate::family::gravity;
use crate::{
    Algorithm, Error, Options, Signature, SigningKey, VerifyingKey, reader, secret, wrong_length,
};

/// Messages to be covered by one Gravity-SPHINCS signing operation, which counts once against the
/// key's allowance.
///
/// Each gets a signature that verifies alone, with [`VerifyingKey::verify_batched`]. It reveals the
/// size of the batch, the message's position, and the SHA-256 of a neighbouring message.
///
/// ```
/// use sphincs::SigningKey;
///
/// let key = SigningKey::generate("gravity-s".parse()?)?;
/// let mut batch = key.batch()?;
/// batch.push(&b"one"[..])?;
/// let position = batch.push(&b"two"[..])?;
/// let signature = batch.sign()?.signature(position).unwrap();
/// key.verifying_key().verify_batched(&b"two"[..], &signature)?;
/// # Ok::<(), sphincs::Error>(())
/// ```
pub struct Batch<'k> {
    key: &'k SigningKey,
    digests: Vec<Node>,
}

/// A signed [`Batch`]. It keeps 64 to 128 bytes per message, and makes signatures on demand.
pub struct SignedBatch {
    count: u32,
    tree: Vec<Node>,
    shared: Vec<u8>,
}

fn digest(message: impl Read) -> Result<Node, Error> {
    reader::once(message, |message| gravity::digest(message).map_err(Error::failure))
}

/// Fails unless a prefix and a signature of `algorithm` make up the length of `signature`.
fn check_len(algorithm: Algorithm, signature: &[u8]) -> Result<(), Error> {
    let count = signature.first_chunk().map(|count| u32::from_be_bytes(*count));
    let shared = count.and_then(|count| signature.get(gravity_batch::prefix_len(count)..));
    if shared.is_some_and(|shared| wrong_length::fits(algorithm, shared.len())) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "the signature has the wrong length: {} bytes do not make a batch signature of {algorithm}",
        signature.len()
    )))
}

impl SigningKey {
    /// Starts an empty batch. Only Gravity-SPHINCS has them.
    pub fn batch(&self) -> Result<Batch<'_>, Error> {
        super::instance(self.algorithm(), "batch signatures")?;
        Ok(Batch { key: self, digests: Vec::new() })
    }
}

impl Batch<'_> {
    /// Adds the rest of `message`, and returns its position. On failure the batch is unchanged.
    pub fn push(&mut self, message: impl Read) -> Result<usize, Error> {
        if self.digests.len() >= 1 << 30 {
            return Err(Error::input("a batch holds at most 2^30 messages"));
        }
        self.digests.push(digest(message)?);
        Ok(self.digests.len() - 1)
    }

    /// Signs the messages, of which there must be at least one.
    pub fn sign(self) -> Result<SignedBatch, Error> {
        self.sign_with(&Options::default())
    }

    /// [`sign`](Self::sign), with `options` such as [`redundant`](Options::redundant).
    pub fn sign_with(self, options: &Options) -> Result<SignedBatch, Error> {
        let Self { key, digests: mut leaves } = self;
        options.check(key.algorithm())?;
        let (instance, count) =
            (super::instance(key.algorithm(), "batch signatures")?, leaves.len() as u32);
        let first =
            *leaves.first().ok_or_else(|| Error::input("a batch needs at least one message"))?;
        leaves.resize(1 << gravity_batch::height(count), first);
        let tree = gravity::tree_over(instance, &key.runtime, &leaves);
        let digest = gravity::with_scheme(instance, key.runtime.cpu, |scheme| {
            gravity_batch::digest(scheme, count, &tree[tree.len() - 1])
        });
        let cache = key.crown()?;
        let sign = || gravity::sign_digest(instance, &key.runtime, key.seed(), cache, &digest);
        let shared = secret::wiping(|| options.confirmed(sign))?;
        Ok(SignedBatch { count, tree, shared })
    }
}

impl SignedBatch {
    /// The signature of the message at `position`, if there is one.
    pub fn signature(&self, position: usize) -> Option<Signature> {
        let index = u32::try_from(position).ok().filter(|&index| index < self.count)?;
        let mut signature = vec![0; gravity_batch::prefix_len(self.count)];
        gravity_batch::put_prefix(&self.tree, self.count, index, &mut signature.as_mut_slice());
        signature.extend_from_slice(&self.shared);
        Some(signature.into())
    }
}

impl VerifyingKey {
    /// Checks a signature that the rest of `message` got as part of a [`Batch`].
    pub fn verify_batched(&self, message: impl Read, signature: &Signature) -> Result<(), Error> {
        let instance = super::instance(self.algorithm(), "batch signatures")?;
        check_len(self.algorithm(), signature.as_bytes())?;
        let (root, leaf, scratch) =
            (node_from(self.as_bytes()), digest(message)?, &mut [Node::default(); VERIFY_SCRATCH]);
        gravity::with_scheme(instance, self.cpu, |scheme| {
            gravity_batch::verify(scheme, &root, &leaf, signature.as_bytes(), scratch)
        })
        .map_err(Error::failure)
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Batch({} messages)", self.digests.len())
    }
}

impl fmt::Debug for SignedBatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "SignedBatch({} messages)", self.count)
    }
}
