use sphincs_core::flow::{Message, Prefixed};

use crate::{Algorithm, Error, Prehash};

/// How a message is signed. A verifier must use the signer's context and pre-hash.
///
/// An option that an algorithm lacks is an error, never ignored.
///
/// ```
/// use sphincs::{Options, Prehash};
///
/// let options = Options::default().context(b"firmware").prehash(Prehash::Sha2_512);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    context: &'a [u8],
    pub(crate) prehash: Option<Prehash>,
    pub(crate) randomness: Randomness<'a>,
    pub(crate) interface: Interface,
    pub(crate) redundant: bool,
}

/// Where SLH-DSA's `opt_rand` comes from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Randomness<'a> {
    #[default]
    System,
    None,
    Given(&'a [u8]),
}

/// Which of FIPS 205's interfaces is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Interface {
    #[default]
    External,
    /// The external one, with any pre-hash: for NIST's test cases.
    Lenient,
    /// For NIST's test cases.
    Internal,
}

/// What a caller hands over to be signed or verified.
pub(crate) enum Input<'a> {
    Message(&'a mut dyn Message),
    Digest(&'a [u8]),
}

impl<'a> Options<'a> {
    /// Binds the signature to a purpose of up to 255 bytes (SLH-DSA only). The default is empty.
    #[must_use]
    pub fn context(self, context: &'a [u8]) -> Self {
        Self { context, ..self }
    }

    /// Signs the message's digest under `hash` (SLH-DSA only), which takes one pass over the
    /// message instead of two.
    #[must_use]
    pub fn prehash(self, hash: Prehash) -> Self {
        Self { prehash: Some(hash), ..self }
    }

    /// Mixes in no fresh randomness, so that one message always gets one signature. SLH-DSA and
    /// SPHINCS+ are hedged by default; the other schemes are always deterministic.
    #[must_use]
    pub fn deterministic(self) -> Self {
        Self { randomness: Randomness::None, ..self }
    }

    /// Computes the signature twice, and fails with [`Fault`](crate::ErrorKind::Fault) unless both
    /// agree. A stateful key also computes its next state twice. Verifying ignores it.
    ///
    /// One glitch in the hardware can otherwise make a one-time key sign a second value, which
    /// allows forgery, in a signature that still verifies. A message that is read in one pass is
    /// hashed once: a glitch there spoils the signature, but reveals nothing.
    #[must_use]
    pub fn redundant(self) -> Self {
        Self { redundant: true, ..self }
    }

    /// Checks that `algorithm` offers these options, as signing and verifying do.
    pub fn check(&self, algorithm: Algorithm) -> Result<(), Error> {
        let refuse = |text| Err(Error::input(text));
        match (algorithm.fips_205_node_len(), self.prehash) {
            (None, _) if !self.context.is_empty() => {
                refuse(format!("{algorithm} takes no context; only SLH-DSA does"))
            }
            (None, Some(_)) => {
                refuse(format!("{algorithm} has no pre-hash mode; only SLH-DSA does"))
            }
            _ if self.context.len() > 255 => refuse(format!(
                "the context has {} bytes, and at most 255 are allowed",
                self.context.len()
            )),
            (Some(n), Some(hash))
                if hash.digest_len() < 2 * n && self.interface == Interface::External =>
            {
                refuse(format!(
                    "{hash} is too short for {algorithm}, which needs a hash of {} bytes or more, such as sha2-512",
                    2 * n
                ))
            }
            _ => Ok(()),
        }
    }

    /// What precedes the message or digest (FIPS 205, algorithms 22 and 23).
    pub(crate) fn prefix(&self, algorithm: Algorithm) -> Vec<u8> {
        if algorithm.fips_205_node_len().is_none() || self.interface == Interface::Internal {
            return Vec::new();
        }
        let mut prefix =
            [&[self.prehash.is_some().into(), self.context.len() as u8], self.context].concat();
        prefix.extend(self.prehash.into_iter().flat_map(Prehash::identifier));
        prefix
    }

    pub(crate) fn prehash_of(&self, mut message: &[u8]) -> Option<Vec<u8>> {
        self.prehash.and_then(|hash| hash.digest(&mut message).ok())
    }

    /// [`check`](Self::check), and that a digest is one of the pre-hash.
    pub(crate) fn check_input(&self, algorithm: Algorithm, input: &Input) -> Result<(), Error> {
        self.check(algorithm)?;
        match (input, self.prehash) {
            (Input::Digest(_), None) => {
                Err(Error::input("a digest needs the pre-hash option, which names its hash"))
            }
            (Input::Digest(digest), Some(hash)) if digest.len() != hash.digest_len() => {
                Err(Error::input(format!(
                    "a {hash} digest has {} bytes, not {}",
                    hash.digest_len(),
                    digest.len()
                )))
            }
            _ => Ok(()),
        }
    }

    /// Runs `work` on the message that the scheme itself signs, for an `input` that was checked.
    pub(crate) fn apply<R>(
        &self,
        algorithm: Algorithm,
        input: Input,
        work: impl FnOnce(&mut dyn Message) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let prefix = [&self.prefix(algorithm)[..]];
        match (input, self.prehash) {
            (Input::Message(message), None) => work(&mut Prefixed(&prefix, message)),
            (Input::Message(message), Some(hash)) => work(&mut Prefixed(
                &prefix,
                &mut &hash.digest(message).map_err(Error::failure)?[..],
            )),
            (Input::Digest(mut digest), _) => work(&mut Prefixed(&prefix, &mut digest)),
        }
    }
}
