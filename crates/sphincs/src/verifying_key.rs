use std::fmt;
use std::io::Read;

use sha2::{Digest, Sha256};
use sphincs_hashes::backend::Cpu;

use crate::algorithm::Scheme;
use crate::options::Input;
use crate::{Algorithm, Error, Options, Runtime, Signature, family, keyfile, reader, wrong_length};

/// A public key, of any algorithm.
#[derive(Clone)]
pub struct VerifyingKey {
    algorithm: Algorithm,
    bytes: Vec<u8>,
    pub(crate) cpu: Cpu,
}

impl VerifyingKey {
    pub(crate) fn new(algorithm: Algorithm, bytes: Vec<u8>, runtime: &Runtime) -> Self {
        Self { algorithm, bytes, cpu: runtime.cpu }
    }

    /// Takes the scheme's own bytes, which do not name their algorithm.
    pub fn from_bytes(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        let len = algorithm.public_key_len();
        if bytes.len() != len {
            return Err(Error::malformed(format!(
                "a public key of {algorithm} has {len} bytes, not {}",
                bytes.len()
            )));
        }
        if let Scheme::Xmss(set) = algorithm.0
            && bytes[..4] != family::xmss::identifier(set)
        {
            return Err(Error::malformed(format!(
                "the public key's identifier is not that of {algorithm}"
            )));
        }
        Ok(Self::new(algorithm, bytes.to_vec(), &Runtime::default()))
    }

    /// Reads a public key file, which names its algorithm. It takes PEM as people really save it
    /// (rewrapped, indented, in UTF-16, among other text), and the binary form too.
    pub fn from_pem(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        keyfile::read_public(file.as_ref())
    }

    /// Reads the binary form of a public key file.
    pub fn from_der(der: &[u8]) -> Result<Self, Error> {
        keyfile::read_public(der)
    }

    /// The scheme's own bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The binary form of the key file: SubjectPublicKeyInfo (RFC 9909) for SLH-DSA, and this
    /// project's own format for the algorithms that have no standard one.
    pub fn to_der(&self) -> Vec<u8> {
        keyfile::public(self).binary.to_vec()
    }

    /// The key file.
    pub fn to_pem(&self) -> String {
        keyfile::public(self).to_pem().to_string()
    }

    /// The SHA-256 of [`to_der`](Self::to_der).
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.to_der()).into()
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The same key, on the back end of `runtime`.
    #[must_use]
    pub fn with_runtime(self, runtime: &Runtime) -> Self {
        Self { cpu: runtime.cpu, ..self }
    }

    /// Checks a signature of `message`.
    pub fn verify_with(
        &self,
        mut message: &[u8],
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        self.verify_input(Input::Message(&mut message), signature, options)
    }

    /// Checks a signature of the rest of `message`, in one pass and constant memory. One of the
    /// wrong length is refused before anything is read.
    pub fn verify_reader(
        &self,
        message: impl Read,
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        reader::once(message, |message| {
            self.verify_input(Input::Message(message), signature, options)
        })
    }

    /// Checks a pre-hash signature against the `digest` of its message, whose hash `options` names.
    pub fn verify_digest(
        &self,
        digest: &[u8],
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        self.verify_input(Input::Digest(digest), signature, options)
    }

    /// Checks each message against its signature, and gives a result for each. SLH-DSA and
    /// SPHINCS+ signatures are checked side by side, which is faster than one after another.
    ///
    /// ```
    /// # #[cfg(feature = "slh-dsa")] {
    /// # use sphincs::*;
    /// # let key = SigningKey::generate("slh-dsa-sha2-128f".parse()?)?;
    /// let signature = key.try_sign(b"one")?;
    /// let signed = [(&b"one"[..], &signature), (&b"two"[..], &signature)];
    /// let results = key.verifying_key().verify_many(&signed, &Options::default());
    /// assert!(results[0].is_ok() && results[1].is_err());
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn verify_many(
        &self,
        signed: &[(&[u8], &Signature)],
        options: &Options,
    ) -> Vec<Result<(), Error>> {
        if options.check(self.algorithm).is_err() {
            return signed.iter().map(|_| options.check(self.algorithm)).collect();
        }
        let check_len =
            |signature: &Signature| wrong_length::check(self.algorithm, signature.as_bytes().len());
        let lengths: Vec<_> = signed.iter().map(|(_, signature)| check_len(signature)).collect();
        let well_formed = || {
            signed.iter().zip(&lengths).filter(|(_, length)| length.is_ok()).map(|(pair, _)| pair)
        };
        let digests: Vec<_> =
            well_formed().map(|(message, _)| options.prehash_of(message)).collect();
        let pairs: Vec<_> = well_formed()
            .zip(&digests)
            .map(|((message, signature), digest)| {
                (digest.as_deref().unwrap_or(message), signature.as_bytes())
            })
            .collect();
        let prefix = options.prefix(self.algorithm);
        let mut verdicts =
            self.algorithm.family().verify_many(self.cpu, &self.bytes, &prefix, &pairs).into_iter();
        let mut verdict = |()| verdicts.next().expect("each pair has one").map_err(Error::failure);
        lengths.into_iter().map(|length| length.and_then(&mut verdict)).collect()
    }

    fn verify_input(
        &self,
        input: Input,
        signature: &Signature,
        options: &Options,
    ) -> Result<(), Error> {
        let signature = signature.as_bytes();
        options.check_input(self.algorithm, &input)?;
        wrong_length::check(self.algorithm, signature.len())?;
        options.apply(self.algorithm, input, |message| {
            let verdict = self.algorithm.family().verify(self.cpu, &self.bytes, message, signature);
            verdict.map_err(Error::failure)
        })
    }
}

impl signature::Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> signature::Result<()> {
        Ok(self.verify_with(message, signature, &Options::default())?)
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

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fingerprint: String =
            self.fingerprint().iter().map(|byte| format!("{byte:02x}")).collect();
        f.debug_struct("VerifyingKey")
            .field("algorithm", &self.algorithm)
            .field("fingerprint", &fingerprint)
            .finish()
    }
}
