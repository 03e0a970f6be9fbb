use std::fmt;
use std::io::{Read, Seek};
use std::sync::{Arc, OnceLock};

use signature::rand_core::TryCryptoRng;
use sphincs_core::flow::Failure;
use sphincs_core::hash::Node;
use sphincs_core::parts::hypertree::Top;
use zeroize::Zeroizing;

use crate::algorithm::Scheme;
use crate::options::{Input, Randomness};
use crate::{
    Algorithm, Error, Options, Runtime, Signature, VerifyingKey, keyfile, reader, secret, seed,
};

/// A secret key of a stateless algorithm.
///
/// It signs through `&self`, on a stack of 128 KiB, so any number of threads can share it. Clones
/// share the secret, which is wiped when the last one goes, and the key's top tree, which is built
/// once and then spares every signature that work.
#[derive(Clone)]
pub struct SigningKey {
    secret: Arc<Secret>,
    public: VerifyingKey,
    pub(crate) runtime: Runtime,
}

struct Secret {
    seed: Zeroizing<Vec<u8>>,
    root: Node,
    crown: OnceLock<Vec<Node>>,
}

/// Builds a key's top tree, and returns its root and crown.
fn build(algorithm: Algorithm, seed: &[u8], runtime: &Runtime) -> Result<(Node, Vec<Node>), Error> {
    let family = algorithm.stateless()?;
    let (mut crown, leaves) =
        (vec![Node::default(); family.crown().node_count()], 1 << family.crown().height);
    let mut root = secret::wiping(|| {
        runtime.work(crown.as_flattened_mut(), Some(leaves), |workers| {
            family.build(runtime.cpu, seed, workers)
        })
    });
    if let Scheme::Plus(set) = algorithm.0 {
        root[set.params.node_len()..].fill(0);
    }
    // The root is the crown's last node; this copy is the one that a constant-time check knows to
    // be public.
    crown.pop();
    crown.push(root);
    Ok((root, crown))
}

impl SigningKey {
    /// Makes a key from the operating system's random source.
    pub fn generate(algorithm: Algorithm) -> Result<Self, Error> {
        Self::generate_with(algorithm, &Runtime::default())
    }

    /// [`generate`](Self::generate), for a key that works under `runtime`.
    pub fn generate_with(algorithm: Algorithm, runtime: &Runtime) -> Result<Self, Error> {
        Self::from_seed(algorithm, &seed::fresh(algorithm)?, runtime)
    }

    /// Makes the key of a `seed` of [`Algorithm::seed_len`] random bytes. Never use one seed with
    /// two algorithms.
    pub fn from_seed(algorithm: Algorithm, seed: &[u8], runtime: &Runtime) -> Result<Self, Error> {
        seed::check(algorithm, seed)?;
        let (root, crown) = build(algorithm, seed, runtime)?;
        Ok(Self::from_parts(algorithm, seed, root, Some(crown), runtime))
    }

    pub(crate) fn from_parts(
        algorithm: Algorithm,
        seed: &[u8],
        root: Node,
        crown: Option<Vec<Node>>,
        runtime: &Runtime,
    ) -> Self {
        let public =
            VerifyingKey::new(algorithm, algorithm.family().public_key(seed, &root), runtime);
        let crown = crown.map_or_else(OnceLock::new, OnceLock::from);
        Self {
            secret: Arc::new(Secret { seed: seed.to_vec().into(), root, crown }),
            public,
            runtime: runtime.clone(),
        }
    }

    /// Takes the scheme's own bytes, which do not name their algorithm, and rebuilds the top tree.
    /// A root among them that does not belong to the seed is an error.
    pub fn from_bytes(
        algorithm: Algorithm,
        bytes: &[u8],
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        let len = algorithm.seed_len() + root_len(algorithm);
        if bytes.len() != len {
            return Err(Error::malformed(format!(
                "a secret key of {algorithm} has {len} bytes, not {}",
                bytes.len()
            )));
        }
        let (seed, root) = bytes.split_at(algorithm.seed_len());
        let key = Self::from_seed(algorithm, seed, runtime)?;
        if key.secret.root.starts_with(root) {
            Ok(key)
        } else {
            Err(Error::failure(Failure::DamagedKey))
        }
    }

    /// Reads an unencrypted key file, as leniently as [`VerifyingKey::from_pem`].
    pub fn from_pem(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::decode(file.as_ref(), None, &Runtime::default())
    }

    /// Reads the binary form of an unencrypted key file.
    pub fn from_der(der: &[u8]) -> Result<Self, Error> {
        Self::decode(der, None, &Runtime::default())
    }

    /// Reads a key file in any form: PEM or binary, and encrypted if there is a `passphrase`.
    ///
    /// A file that asks for more than 256 MiB of scrypt, or ten million rounds of PBKDF2, is
    /// refused at once.
    pub fn decode(
        file: &[u8],
        passphrase: Option<&[u8]>,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        secret::wiping(|| keyfile::read_secret(file, passphrase, runtime))
    }

    /// The scheme's own bytes: the seed, followed for SLH-DSA and SPHINCS+ by the root.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        [self.seed(), &self.root()[..root_len(self.algorithm())]].concat().into()
    }

    /// The binary form of the key file: PKCS#8 (RFC 9909) for SLH-DSA, and this project's own
    /// format for the algorithms that have no standard one.
    pub fn to_der(&self) -> Zeroizing<Vec<u8>> {
        secret::wiping(|| keyfile::secret(self).binary)
    }

    /// The key file.
    pub fn to_pem(&self) -> Zeroizing<String> {
        secret::wiping(|| keyfile::secret(self).to_pem())
    }

    /// The key file, encrypted by PBES2 with scrypt (N = 2^14, r = 8, p = 1) and AES-256-CBC.
    pub fn to_encrypted_pem(&self, passphrase: &[u8]) -> Result<String, Error> {
        let encrypted = secret::wiping(|| keyfile::encrypt(&keyfile::secret(self), passphrase))?;
        Ok(encrypted.to_pem().to_string())
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm()
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.public.clone()
    }

    /// The same key, working under `runtime`.
    #[must_use]
    pub fn with_runtime(self, runtime: &Runtime) -> Self {
        Self { public: self.public.with_runtime(runtime), runtime: runtime.clone(), ..self }
    }

    /// Signs `message`.
    pub fn sign_with(&self, mut message: &[u8], options: &Options) -> Result<Signature, Error> {
        self.sign_input(Input::Message(&mut message), options, self.top()?)
    }

    /// Signs the rest of `message`, in constant memory.
    ///
    /// Gravity-SPHINCS and pre-hash signing read it once. The others read it twice, and fail with
    /// [`MessageChanged`](crate::ErrorKind::MessageChanged) unless both passes saw the same bytes.
    /// [`Options::redundant`] makes that four times.
    pub fn sign_reader(
        &self,
        message: impl Read + Seek,
        options: &Options,
    ) -> Result<Signature, Error> {
        reader::rewinding(message, |message| {
            self.sign_input(Input::Message(message), options, self.top()?)
        })
    }

    /// Makes a pre-hash signature from the `digest` of a message, whose hash `options` names, so
    /// that a remote signer need not see the message.
    ///
    /// ```
    /// # #[cfg(feature = "slh-dsa")] {
    /// # use sphincs::*;
    /// # use sha2::{Digest, Sha256};
    /// # let key = SigningKey::generate("slh-dsa-sha2-128f".parse()?)?;
    /// let options = Options::default().prehash(Prehash::Sha2_256);
    /// let signature = key.sign_digest(&Sha256::digest(b"message"), &options)?;
    /// key.verifying_key().verify_with(b"message", &signature, &options)?;
    /// # }
    /// # Ok::<(), sphincs::Error>(())
    /// ```
    pub fn sign_digest(&self, digest: &[u8], options: &Options) -> Result<Signature, Error> {
        self.sign_input(Input::Digest(digest), options, self.top()?)
    }

    pub(crate) fn sign_input(
        &self,
        input: Input,
        options: &Options,
        top: Top,
    ) -> Result<Signature, Error> {
        let algorithm = self.algorithm();
        options.check_input(algorithm, &input)?;
        options.apply(algorithm, input, |message| {
            let family = algorithm.stateless()?;
            secret::wiping(|| family.sign(&self.runtime, self.seed(), top, options, message))
                .map(Signature::from)
        })
    }

    pub(crate) fn seed(&self) -> &[u8] {
        &self.secret.seed
    }

    pub(crate) fn root(&self) -> &Node {
        &self.secret.root
    }

    /// The crown of the top tree, which is built on first use.
    pub(crate) fn crown(&self) -> Result<&[Node], Error> {
        if let Some(crown) = self.secret.crown.get() {
            return Ok(crown);
        }
        // Built outside the cell: a thread of the pool that waited in it could be the one that the
        // builder waits for.
        let (root, crown) = build(self.algorithm(), self.seed(), &self.runtime)?;
        if root != self.secret.root {
            return Err(Error::failure(Failure::DamagedKey));
        }
        Ok(self.secret.crown.get_or_init(|| crown))
    }

    pub(crate) fn top(&self) -> Result<Top<'_>, Error> {
        Ok(Top::Crown(self.algorithm().stateless()?.crown(), self.crown()?))
    }
}

/// Bytes of the root that a raw secret key holds.
fn root_len(algorithm: Algorithm) -> usize {
    if let Scheme::Plus(set) = algorithm.0 { set.params.node_len() } else { 0 }
}

impl signature::Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> signature::Result<Signature> {
        Ok(self.sign_with(message, &Options::default())?)
    }
}

/// Hedges with the caller's generator instead of the operating system's.
impl signature::RandomizedSigner<Signature> for SigningKey {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<Signature> {
        let (bytes, mut options) =
            (&mut Node::default()[..root_len(self.algorithm())], Options::default());
        rng.try_fill_bytes(bytes)
            .map_err(|error| signature::Error::from_source(error.to_string()))?;
        options.randomness = Randomness::Given(bytes);
        Ok(self.sign_with(message, &options)?)
    }
}

impl signature::Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        self.public.clone()
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public).finish_non_exhaustive()
    }
}
