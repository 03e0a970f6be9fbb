use std::fmt;
use std::io::Read;

use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier};

use super::state::{OneTimeKey, State};
use super::store::Store;
use crate::algorithm::Algorithm;
use crate::error::Error;
use crate::keys::{Options, Signature, Signing, VerifyingKey, seed};
use crate::message::{self, Message};
use crate::runtime::Runtime;

/// How much of a reader is read before an index is taken for it.
const READ_AHEAD: u64 = 1 << 20;

/// An XMSS^MT secret key, which signs only through its [`Store`].
///
/// **Two signatures at one index allow forgery.** Every signature therefore takes its index from
/// the store, and is released only once the next one is durable there, so any number of threads and
/// processes may share a store. What no code can notice is a copy: move the key, and never copy,
/// snapshot or restore it.
///
/// ```
/// use sphincs::{FileStore, Runtime, StatefulKey, Verifier};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("key");
/// let algorithm = "xmssmt-sha2-20-4-256".parse()?;
/// let mut key = StatefulKey::generate(algorithm, FileStore::new(&path), &Runtime::default())?;
/// let signature = key.sign(b"message")?;
/// key.verifying_key().verify(b"message", &signature)?;
/// assert_eq!(key.remaining(), (1 << 20) - 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StatefulKey<S> {
    store: S,
    public: VerifyingKey,
    remaining: u64,
    runtime: Runtime,
}

impl<S: Store> StatefulKey<S> {
    /// Makes a key from the operating system's random source, in an empty `store`.
    pub fn generate(algorithm: Algorithm, store: S, runtime: &Runtime) -> Result<Self, Error> {
        Self::from_unused_seed(algorithm, &seed::fresh(algorithm)?, store, runtime)
    }

    /// Makes the key of `seed`, in an empty `store`. It starts at index 0, so **the seed must never
    /// have signed**, with any algorithm.
    pub fn from_unused_seed(
        algorithm: Algorithm,
        seed: &[u8],
        mut store: S,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        let state = State::new(algorithm, seed, 0, runtime)?;
        store.create(state.encode().as_bytes())?;
        Ok(Self::new(&state, store, runtime))
    }

    /// Opens the key in `store`. A spent key opens too.
    pub fn open(mut store: S, runtime: &Runtime) -> Result<Self, Error> {
        Ok(Self::new(&State::decode(&store.load()?, None)?, store, runtime))
    }

    pub(crate) fn new(state: &State, store: S, runtime: &Runtime) -> Self {
        Self {
            store,
            public: state.verifying_key(runtime),
            remaining: state.remaining(),
            runtime: runtime.clone(),
        }
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm()
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.public.clone()
    }

    /// The signatures that were left when this value last used its store.
    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    /// Signs `message` at the store's next index.
    pub fn sign(&mut self, message: &[u8]) -> Result<Signature, Error> {
        self.sign_with(message, &Options::default())
    }

    /// [`sign`](Self::sign), with `options` such as [`redundant`](Options::redundant).
    pub fn sign_with(&mut self, message: &[u8], options: &Options) -> Result<Signature, Error> {
        self.advance(options, |key, runtime| {
            key.signing(options, runtime).finish_with(&mut Message::Bytes(message))
        })
    }

    /// Signs the rest of `message`, in one pass and constant memory.
    ///
    /// Other signers never wait for the reader. Its hash depends on the index, so a message of a
    /// mebibyte or more takes its index once that much is read, and skips it if the rest fails.
    pub fn sign_reader(&mut self, message: impl Read) -> Result<Signature, Error> {
        self.sign_reader_with(message, &Options::default())
    }

    /// [`sign_reader`](Self::sign_reader), with `options`.
    pub fn sign_reader_with(
        &mut self,
        mut message: impl Read,
        options: &Options,
    ) -> Result<Signature, Error> {
        let mut start = Vec::new();
        if message.by_ref().take(READ_AHEAD).read_to_end(&mut start)? < READ_AHEAD as usize {
            return self.sign_with(&start, options);
        }
        let message = &mut message::once(start.chain(message));
        self.signer(options)?.0.finish_with(&mut Message::Pieces(message))
    }

    /// Starts to sign a message that arrives in pieces, at the store's next index.
    ///
    /// The message's hash depends on the index. So this call takes it, and waits for the store; a
    /// [`Signing`] that is dropped has used it up. Other signers never wait for the pieces.
    pub fn signer(&mut self, options: &Options) -> Result<Signing, Error> {
        self.advance(options, |key, runtime| Ok(Signing(key.signing(options, runtime))))
    }

    /// Takes the store's next index. Returns what `then` makes of its key, once the state after it
    /// is durable; if `then` fails, the store stays as it was.
    fn advance<T>(
        &mut self,
        options: &Options,
        then: impl FnOnce(OneTimeKey, &Runtime) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Self { store, public, remaining, runtime } = self;
        options.check(public.algorithm())?;
        let mut outcome = None;
        store.update(|contents| {
            let mut state = State::decode(contents, Some(public.algorithm()))?;
            if state.verifying_key(runtime) != *public {
                return Err(Error::malformed(
                    "the key has been replaced by another since it was opened",
                ));
            }
            if state.remaining() > *remaining {
                return Err(Error::damaged(
                    "its state has gone backwards, as if restored from a backup",
                ));
            }
            outcome = Some((then(state.take(options, runtime)?, runtime)?, state.remaining()));
            state.encode_into(contents)
        })?;
        let (made, left) = outcome.ok_or_else(|| Error::input("the store made no change"))?;
        *remaining = left;
        Ok(made)
    }
}

impl<S: Store> signature::SignerMut<Signature> for StatefulKey<S> {
    fn try_sign(&mut self, message: &[u8]) -> signature::Result<Signature> {
        Ok(StatefulKey::sign(self, message)?)
    }
}

impl<S> signature::Keypair for StatefulKey<S> {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        self.public.clone()
    }
}

/// A certificate builder's `build` signs through `&self`, which a stateful key cannot. Use its
/// `finalize` and `assemble`, with [`sign`](StatefulKey::sign) between them.
impl<S> DynSignatureAlgorithmIdentifier for StatefulKey<S> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        self.public.signature_algorithm_identifier()
    }
}

impl<S> fmt::Debug for StatefulKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("StatefulKey")
            .field("public", &self.public)
            .field("remaining", &self.remaining)
            .finish_non_exhaustive()
    }
}
