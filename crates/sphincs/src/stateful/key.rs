use std::fmt;
use std::io::Read;
use std::ops::Range;

use pkcs8::spki::{self, AlgorithmIdentifierOwned, DynSignatureAlgorithmIdentifier};
use sphincs_core::Index;

use super::reserved::Reserved;
use super::seen::Seen;
use super::state::{self, State};
use super::state_file::{self, Known};
use super::store::Store;
use crate::algorithm::Algorithm;
use crate::error::{Error, ErrorKind};
use crate::keys::{Options, Signature, Signing, VerifyingKey, seed};
use crate::message::{self, Message};
use crate::runtime::Runtime;

/// How much of a reader is read before an index is taken for it.
const READ_AHEAD: u64 = 1 << 20;

/// A secret key of LMS, HSS, XMSS or XMSS^MT, which signs only through its [`Store`].
///
/// **Two signatures at one index allow forgery.** Every signature therefore takes its index from
/// the store, and is released only once the next one is durable there, so any number of threads and
/// processes may share a store. A [`FileStore`](crate::FileStore) also refuses to sign from a copy or
/// a restored backup, until a person has [adopted](Self::adopt) it. [`split`](Self::split) makes a
/// spare key that is safe to use at any time.
///
/// A value keeps up to 10 MiB of the leaves that it has computed, which later signatures need again.
/// So keep it for as long as you sign, and do not open the key for each signature.
///
/// ```
/// # #[cfg(feature = "xmss-mt")] {
/// use sphincs::{FileStore, Runtime, StatefulKey, Verifier};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("key");
/// let algorithm = "xmssmt-sha2-20-4-256".parse()?;
/// let store = FileStore::new(&path);
/// # let store = store.with_record(sphincs::Record::at(directory.path().join("record")));
/// let mut key = StatefulKey::generate(algorithm, store, &Runtime::default())?;
/// let signature = key.sign(b"message")?;
/// key.verifying_key().verify(b"message", &signature)?;
/// assert_eq!(key.remaining(), (1 << 20) - 1);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StatefulKey<S> {
    pub(super) store: S,
    pub(super) seen: Seen,
    pub(super) reserved: Reserved,
    pub(super) runtime: Runtime,
    /// The encrypted seed that this value opened or wrote, if the key had a passphrase then.
    sealed: Option<Vec<u8>>,
}

impl<S: Store> StatefulKey<S> {
    /// Makes a key from the operating system's random source, in an empty `store`. Any other store
    /// gives [`KeyExists`](ErrorKind::KeyExists).
    pub fn generate(algorithm: Algorithm, store: S, runtime: &Runtime) -> Result<Self, Error> {
        Self::from_unused_seed(algorithm, &seed::fresh(algorithm)?, store, runtime)
    }

    /// [`generate`](Self::generate), with the seed under `passphrase` from the start.
    pub fn generate_encrypted(
        algorithm: Algorithm,
        passphrase: &[u8],
        store: S,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        let mut state = State::generate(algorithm, &seed::fresh(algorithm)?, runtime)?;
        state.sealed = Some(state.seal(passphrase)?);
        Self::create(&state, store, runtime)
    }

    /// Makes the key of `seed`, in an empty `store`. It starts at index 0, so **the seed must never
    /// have signed**, with any algorithm. A [`FileStore`](crate::FileStore) refuses a seed that this
    /// user has signed with.
    pub fn from_unused_seed(
        algorithm: Algorithm,
        seed: &[u8],
        store: S,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        Self::create(&State::generate(algorithm, seed, runtime)?, store, runtime)
    }

    fn create(state: &State, store: S, runtime: &Runtime) -> Result<Self, Error> {
        let mut key = Self::new(state, store, runtime);
        key.store.create(state.encode().as_bytes())?;
        Ok(key)
    }

    /// Opens the key in `store`. A spent key opens too, and so does a copy. An empty store gives
    /// [`NoKey`](ErrorKind::NoKey).
    pub fn open(store: S, runtime: &Runtime) -> Result<Self, Error> {
        Self::open_knowing(store, Known::default(), runtime)
    }

    /// [`open`](Self::open), for a key that may be under `passphrase`. That is needed only now: the
    /// seed then stays in memory for as long as this value.
    pub fn open_encrypted(store: S, passphrase: &[u8], runtime: &Runtime) -> Result<Self, Error> {
        let known = Known { passphrase: Some(passphrase), ..Known::default() };
        Self::open_knowing(store, known, runtime)
    }

    pub(crate) fn open_knowing(
        mut store: S,
        known: Known,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        Ok(Self::new(&State::decode(&store.load()?, known)?, store, runtime))
    }

    pub(crate) fn new(state: &State, mut store: S, runtime: &Runtime) -> Self {
        let seen = Seen::of(state, runtime);
        store.set_public_key(&seen.public);
        let sealed = state.sealed.clone();
        Self { store, seen, reserved: Reserved::default(), runtime: runtime.clone(), sealed }
    }

    /// Goes on with another handle to the same store, such as a new connection after one was lost.
    ///
    /// Prefer this to opening the key again. The key keeps its reserved indices, and remembers how far the
    /// store had got, so it refuses a store that has gone back to an older state.
    pub fn reconnect(&mut self, mut store: S) {
        store.set_public_key(&self.seen.public);
        self.store = store;
    }

    /// Fails if the key may not sign from its store, with the error that signing would give. It
    /// changes nothing, so a service can call it when it starts.
    pub fn check(&mut self) -> Result<(), Error> {
        self.checked_state().map(drop)
    }

    /// The state in its store, if the key may sign from there.
    pub(super) fn checked_state(&mut self) -> Result<State, Error> {
        self.store.check()?;
        self.seen.read(&self.store.load()?, &self.runtime)
    }

    /// Adds, changes or removes the passphrase, in one update of the store. Values that opened the
    /// key with an earlier one go on signing, but cannot change it: they fail with
    /// [`Passphrase`](ErrorKind::Passphrase).
    pub fn set_passphrase(&mut self, passphrase: Option<&[u8]>) -> Result<(), Error> {
        let sealed = self.seal(passphrase)?;
        self.store_sealed(sealed)
    }

    /// The seed under `passphrase`, if there is one. This is the slow half of a change of passphrase.
    pub(crate) fn seal(&mut self, passphrase: Option<&[u8]>) -> Result<Option<Vec<u8>>, Error> {
        let contents = self.store.load()?;
        let state = self.seen.read(&contents, &self.runtime)?;
        state_file::check_no_stray_copy(&contents)?;
        passphrase.map(|passphrase| state.seal(passphrase)).transpose()
    }

    /// Stores what [`seal`](Self::seal) gave.
    pub(crate) fn store_sealed(&mut self, sealed: Option<Vec<u8>>) -> Result<(), Error> {
        self.seen.update(&mut self.store, &self.runtime, |state| {
            if state.sealed != self.sealed {
                let text = "the passphrase was changed meanwhile, and is left as it is";
                return Err(Error::new(ErrorKind::Passphrase, text));
            }
            state.sealed.clone_from(&sealed);
            Ok(())
        })?;
        self.sealed = sealed;
        Ok(())
    }

    /// Computes every leaf of the tree of an LMS or XMSS key now, and keeps them all in memory. A leaf
    /// is the hash of a one-time public key, and takes 40 bytes.
    ///
    /// It takes as long as making the key did. Signatures and reservations then compute no leaves for
    /// later signatures, which is half of an opened key's work if the tree is over 10 high. No byte of
    /// them changes. A generated key has its first 2^18 leaves already. A key of several trees is refused.
    pub fn keep_leaves(&mut self) -> Result<(), Error> {
        let mut state = self.seen.read(&self.store.load()?, &self.runtime)?;
        state.keep_leaves(&self.runtime)?;
        self.seen.leaves = state.leaves;
        Ok(())
    }

    /// The key's algorithm. For HSS it names every level, which its public key does not.
    pub fn algorithm(&self) -> Algorithm {
        self.seen.algorithm
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.seen.public.clone()
    }

    /// The signatures that were left when this value last used its store, with those that it has
    /// reserved. It is `u64::MAX` if there are more.
    pub fn remaining(&self) -> u64 {
        state::count(&self.seen.indices).saturating_add(self.reserved.count())
    }

    /// The indices that the store had left when this value last used it. Reserved ones are not
    /// among them.
    pub fn indices(&self) -> Range<Index> {
        self.seen.indices.clone()
    }

    /// Signs `message` at the next reserved index, or else at the store's next.
    pub fn sign(&mut self, message: &[u8]) -> Result<Signature, Error> {
        self.sign_with(message, &Options::default())
    }

    /// [`sign`](Self::sign), with `options` such as [`redundant`](Options::redundant).
    pub fn sign_with(&mut self, message: &[u8], options: &Options) -> Result<Signature, Error> {
        self.advance(options, |state, runtime| state.sign_with(message, options, runtime))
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

    /// Starts to sign a message that arrives in pieces, at the next index.
    ///
    /// The message's hash depends on the index. So this call takes it, and waits for the store; a
    /// [`Signing`] that is dropped has used it up. Other signers never wait for the pieces. Only this
    /// process can finish it, and not a forked child.
    pub fn signer(&mut self, options: &Options) -> Result<Signing, Error> {
        self.advance(options, |state, runtime| state.take(options, runtime).map(Signing))
    }

    /// Has `take` use the next index, and returns what it made once the store is durably past that.
    /// If it fails, the store stays as it was, and the rest of a reserved block is skipped.
    fn advance<T>(
        &mut self,
        options: &Options,
        take: impl FnOnce(&mut State, &Runtime) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Self { store, seen, reserved, runtime, .. } = self;
        options.check(seen.algorithm)?;
        let Some(mut block) = reserved.take() else {
            return seen.update(store, runtime, |state| take(state, runtime));
        };
        let made = take(&mut block, runtime)?;
        reserved.put_back(block);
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
        self.seen.public.clone()
    }
}

/// A certificate builder's `build` signs through `&self`, which a stateful key cannot. Use its
/// `finalize` and `assemble`, with [`sign`](StatefulKey::sign) between them.
impl<S> DynSignatureAlgorithmIdentifier for StatefulKey<S> {
    fn signature_algorithm_identifier(&self) -> spki::Result<AlgorithmIdentifierOwned> {
        self.seen.public.signature_algorithm_identifier()
    }
}

impl<S> fmt::Debug for StatefulKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("StatefulKey")
            .field("public", &self.seen.public)
            .field("indices", &self.seen.indices)
            .field("reserved", &self.reserved.count())
            .finish_non_exhaustive()
    }
}
