use std::io::Read;

use sphincs_hashes::Cpu;

use super::options::Options;
use super::signature::Signature;
use crate::algorithm::{Algorithm, KeyAndSignature};
use crate::error::Error;
use crate::message::{self, Message, Pending};
use crate::runtime::Runtime;

/// A public key, of any algorithm.
#[derive(Clone)]
pub struct VerifyingKey {
    algorithm: Algorithm,
    /// Every level that its HSS signatures must have, if the caller has named them.
    pub(super) pinned: Option<Box<Algorithm>>,
    bytes: Vec<u8>,
    pub(crate) cpu: Cpu,
    pub(super) threads: usize,
}

impl VerifyingKey {
    pub(crate) fn new(algorithm: Algorithm, bytes: Vec<u8>, runtime: &Runtime) -> Self {
        Self {
            algorithm: algorithm.public(),
            pinned: None,
            bytes,
            cpu: runtime.cpu,
            threads: runtime.threads,
        }
    }

    /// Takes the scheme's own bytes, as a key of `algorithm`. Those of LMS may start with HSS's count of
    /// levels or not, and [`as_bytes`](Self::as_bytes) always gives it.
    ///
    /// The bytes of an HSS key hold only its top level. If `algorithm` names every level, this value
    /// refuses signatures with other lower levels. Its file, its fingerprint and `==` ignore that.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        #[cfg(feature = "lms")]
        if algorithm.is_stateful()
            && let Ok(key) = Self::from_lms_bytes(bytes)
        {
            if key.algorithm != algorithm.public() {
                let found = key.algorithm;
                return Err(Error::malformed(format!(
                    "this is a key of {found}, not of {algorithm}"
                )));
            }
            let pinned = (algorithm != key.algorithm).then(|| Box::new(algorithm));
            return Ok(Self { pinned, ..key });
        }
        let len = algorithm.public_key_len();
        if bytes.len() != len {
            let found = bytes.len();
            let text = format!("a public key of {algorithm} has {len} bytes, not {found}");
            return Err(Error::malformed(text));
        }
        if !algorithm.family().owns(bytes) {
            return Err(Error::malformed(format!(
                "the public key's identifier is not that of {algorithm}"
            )));
        }
        Ok(Self::new(algorithm, bytes.to_vec(), &Runtime::default()))
    }

    /// The scheme's own bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The key's algorithm. One of HSS knows only its top level, and how many there are.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// For a stateful key, the part of its seed that it repeats: LMS's `I`, or XMSS's `PUB_SEED`.
    /// Keys that agree in it were made from one seed, and can share one-time keys whatever their heights.
    #[cfg(any(feature = "lms", feature = "xmss-mt"))]
    pub(crate) fn public_seed(&self) -> Option<&[u8]> {
        self.algorithm.family().public_seed(&self.bytes)
    }

    /// The same key, on the back end of `runtime`. Checking many signatures at once also uses its
    /// threads.
    #[must_use]
    pub fn with_runtime(self, runtime: &Runtime) -> Self {
        Self { cpu: runtime.cpu, threads: runtime.threads, ..self }
    }

    /// Checks a signature of `message`.
    pub fn verify_with(
        &self,
        message: &[u8],
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        self.pending(signature, options)?.finish_with(&mut Message::Bytes(message))
    }

    /// Checks a signature of the rest of `message`, in one pass and constant memory. One of the
    /// wrong length is refused before anything is read.
    pub fn verify_reader(
        &self,
        message: impl Read,
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        let pending = self.pending(signature, options)?;
        pending.finish_with(&mut Message::Pieces(&mut message::once(message)))
    }

    /// Checks a pre-hash signature against the `digest` of its message, whose hash `options` or the
    /// algorithm names.
    pub fn verify_digest(
        &self,
        digest: &[u8],
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        options.check_for_verifying(self.algorithm)?;
        options.check_digest(self.algorithm, digest)?;
        self.scheme(signature, options)?.finish_with(&mut Message::Bytes(digest))
    }

    /// The verdict that waits for a message.
    pub(super) fn pending(
        &self,
        signature: &Signature,
        options: &Options,
    ) -> Result<Pending<()>, Error> {
        let scheme = self.scheme(signature, options)?;
        let Some(hash) = options.prehash_for(self.algorithm) else { return Ok(scheme) };
        Ok(hash.start().and_then(|digest| scheme.finish_with(&mut Message::Bytes(&digest))))
    }

    /// The verdict that waits for what the scheme hashes: the message, or its pre-hash.
    pub(super) fn scheme(
        &self,
        signature: &Signature,
        options: &Options,
    ) -> Result<Pending<()>, Error> {
        let context = options.context_for(self.algorithm)?;
        self.check_set(signature)?;
        let held = KeyAndSignature { public: self.bytes.clone(), signature: signature.shared() };
        self.algorithm.family().verifying(self.cpu, context, held)
    }
}

impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        (self.algorithm, &self.bytes) == (other.algorithm, &other.bytes)
    }
}

impl Eq for VerifyingKey {}

impl std::hash::Hash for VerifyingKey {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.algorithm, &self.bytes).hash(state);
    }
}
