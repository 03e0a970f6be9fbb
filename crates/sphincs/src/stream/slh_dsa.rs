use core::fmt;

use sphincs_core::flow::Prefixed;
use sphincs_core::hash::{Node, Secrets, node_from};
use sphincs_core::params::{FIPS_205, Params};
use sphincs_core::parts::hypertree::Top;
use sphincs_core::schemes::slh_dsa::{self as scheme, Revision, Suite};
use sphincs_hashes::backend::Cpu;
use sphincs_hashes::suites::plus::{self, Fips205Secrets};

use super::{Absorb, Error, io};

/// An SLH-DSA parameter set, for pure signatures.
#[derive(Clone, Copy)]
pub struct SlhDsa {
    params: Params,
    /// A function, so that firmware links only the hash that it names.
    with_suite: plus::WithSuite,
}

macro_rules! sets {
    ($($name:ident: $with_suite:ident, $row:literal, $text:literal;)*) => { $(
        #[doc = concat!("`slh-dsa-", $text, "`.")]
        pub const $name: Self = Self { params: FIPS_205[$row].1, with_suite: plus::$with_suite };
    )* };
}

impl SlhDsa {
    sets! {
        SHA2_128S: with_sha2, 0, "sha2-128s";
        SHA2_128F: with_sha2, 1, "sha2-128f";
        SHA2_192S: with_sha2, 2, "sha2-192s";
        SHA2_192F: with_sha2, 3, "sha2-192f";
        SHA2_256S: with_sha2, 4, "sha2-256s";
        SHA2_256F: with_sha2, 5, "sha2-256f";
        SHAKE_128S: with_shake, 0, "shake-128s";
        SHAKE_128F: with_shake, 1, "shake-128f";
        SHAKE_192S: with_shake, 2, "shake-192s";
        SHAKE_192F: with_shake, 3, "shake-192f";
        SHAKE_256S: with_shake, 4, "shake-256s";
        SHAKE_256F: with_shake, 5, "shake-256f";
    }

    /// Bytes in a seed: the first three quarters of a raw secret key.
    pub const fn seed_len(&self) -> usize {
        3 * self.params.node_len()
    }

    /// Bytes in a signature.
    pub const fn signature_len(&self) -> usize {
        self.params.layout().signature_len()
    }

    /// Bytes in a signer's stream.
    pub const fn stream_len(&self) -> usize {
        self.params.layout().stream_len()
    }

    /// Puts a signer's `stream` in order, in a buffer of exactly a signature's length. It refuses
    /// missing, repeated and stray pieces; other damage shows when the signature is verified.
    pub fn reassemble(&self, stream: &[u8], signature: &mut [u8]) -> Result<(), Error> {
        io::reassemble(self.params.layout(), stream, signature)
    }

    fn with_scheme<R>(
        &self,
        public_seed: &[u8],
        mut work: impl FnMut(&scheme::SlhDsa, &dyn Suite) -> R,
    ) -> R {
        let mut result = None;
        (self.with_suite)(Cpu::detect(), public_seed, &mut |suite| {
            result = Some(work(&scheme::SlhDsa::new(suite, self.params, Revision::Fips205), suite));
        });
        result.expect("the work is run")
    }

    fn with_secrets<R>(
        &self,
        seed: &[u8],
        mut work: impl FnMut(&scheme::SlhDsa, &dyn Secrets) -> R,
    ) -> R {
        let n = self.params.node_len();
        self.with_scheme(&seed[2 * n..], |scheme, suite| {
            work(scheme, &Fips205Secrets { suite, secret_seed: &seed[..n] })
        })
    }

    /// Computes the public key of `seed`, which is [`seed_len`](Self::seed_len) random bytes.
    pub fn signer<'k>(&self, seed: &'k [u8]) -> Result<SlhDsaSigner<'k>, Error> {
        if seed.len() != self.seed_len() {
            return Err(Error::WrongLength);
        }
        let root = self.with_secrets(seed, |scheme, secrets| {
            io::generate(|desk| scheme.hypertree(secrets).root((), desk))
        });
        let (n, mut public_key) = (self.params.node_len(), [0; 64]);
        public_key[..n].copy_from_slice(&seed[2 * n..]);
        public_key[n..2 * n].copy_from_slice(&root[..n]);
        Ok(SlhDsaSigner { set: *self, seed, public_key })
    }

    /// Checks a signature under a `context` of up to 255 bytes, usually none. It reads the
    /// randomizer from `source`, then `message`, then the rest.
    pub fn verify<E>(
        &self,
        public_key: &[u8],
        context: &[u8],
        mut message: impl FnMut(Absorb) -> Result<(), E>,
        mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let n = self.params.node_len();
        let header =
            header(context).filter(|_| public_key.len() == 2 * n).ok_or(Error::WrongLength)?;
        let root = node_from(&public_key[n..]);
        self.with_scheme(&public_key[..n], |scheme, _| {
            io::verify(&mut message, &mut source, |message, source, scratch| {
                scheme.verify(&root, &mut Prefixed(&[&header, context], message), source, scratch)
            })
        })
    }
}

/// What precedes the context in pure mode.
fn header(context: &[u8]) -> Option<[u8; 2]> {
    Some([0, context.len().try_into().ok()?])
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
        &self.public_key[..2 * self.set.params.node_len()]
    }

    /// Reads `message` twice, then sends the stream to `sink`. The signature is hedged with
    /// `randomness` if there is any, and is otherwise deterministic.
    pub fn sign<E>(
        &self,
        context: &[u8],
        randomness: Option<&[u8; 32]>,
        mut message: impl FnMut(Absorb) -> Result<(), E>,
        mut sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), Error<E>> {
        let (n, header) = (self.set.params.node_len(), header(context).ok_or(Error::WrongLength)?);
        let (public_seed, root) = self.public_key().split_at(n);
        let keys =
            (&self.seed[n..2 * n], randomness.map_or(public_seed, |bytes: &Node| &bytes[..n]));
        self.set.with_secrets(self.seed, |scheme, secrets| {
            io::sign(self.set.params.layout(), &mut message, &mut sink, |message, desk| {
                scheme.sign(
                    secrets,
                    keys,
                    Top::Root(&node_from(root)),
                    &mut Prefixed(&[&header, context], message),
                    desk,
                )
            })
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
