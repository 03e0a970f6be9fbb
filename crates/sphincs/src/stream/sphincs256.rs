use core::fmt;

use sphincs_core::ShortHash;
use sphincs_core::hash::{Lanes, Node};
use sphincs_core::parts::hypertree::Top;
use sphincs_core::schemes::sphincs256::{self as scheme, LAYOUT, MASKS, Masked};
use sphincs_hashes::backend::Cpu;
use sphincs_hashes::suites::sphincs256::{ChaChaSecrets, Maker, Primitive, blake512};

use super::{Absorb, Error, io};

/// SPHINCS-256 over a built-in primitive, or over your own.
#[derive(Clone, Copy)]
pub struct Sphincs256<'h>(Hash<'h>);

#[derive(Clone, Copy)]
enum Hash<'h> {
    BuiltIn(Maker),
    Custom(&'h (dyn ShortHash<Node = Node> + Sync)),
}

impl Sphincs256<'static> {
    /// `sphincs-256-chacha`, the original scheme.
    pub const CHACHA: Self = Self(Hash::BuiltIn(Primitive::ChaCha.maker()));
    /// `sphincs-256-haraka`.
    pub const HARAKA: Self = Self(Hash::BuiltIn(Primitive::Haraka.maker()));
    /// `sphincs-256-keccak`.
    pub const KECCAK: Self = Self(Hash::BuiltIn(Primitive::Keccak.maker()));
    /// `sphincs-256-sha256`.
    pub const SHA256: Self = Self(Hash::BuiltIn(Primitive::Sha256.maker()));
    /// `sphincs-256-simpira`.
    pub const SIMPIRA: Self = Self(Hash::BuiltIn(Primitive::Simpira.maker()));

    /// Bytes in a secret key, all of them random.
    pub const SECRET_KEY_LEN: usize = scheme::SECRET_KEY_LEN;
    /// Bytes in a public key.
    pub const PUBLIC_KEY_LEN: usize = scheme::PUBLIC_KEY_LEN;
    /// Bytes in a signature.
    pub const SIGNATURE_LEN: usize = LAYOUT.signature_len();
    /// Bytes in a signer's stream: the signature and 832 of tags.
    pub const STREAM_LEN: usize = LAYOUT.stream_len();

    /// Puts a signer's `stream` in order. It refuses missing, repeated and stray pieces; other
    /// damage shows when the signature is verified.
    pub fn reassemble(
        stream: &[u8],
        signature: &mut [u8; Sphincs256::SIGNATURE_LEN],
    ) -> Result<(), Error> {
        io::reassemble(LAYOUT, stream, signature)
    }
}

impl<'h> Sphincs256<'h> {
    /// The scheme with `F` and `H` from `hash`. It applies the masks itself, and keeps BLAKE and
    /// ChaCha12 for messages and secrets.
    ///
    /// ```
    /// use sha2::{Digest, Sha512_256};
    /// use sphincs::stream::{Absorb, Sphincs256};
    /// use sphincs::{Address, ShortHash};
    ///
    /// struct Mine;
    ///
    /// impl ShortHash for Mine {
    ///     type Node = [u8; 32];
    ///
    ///     fn f(&self, _: Address, node: &[u8; 32]) -> [u8; 32] {
    ///         Sha512_256::digest(node).into()
    ///     }
    ///
    ///     fn h(&self, _: Address, pair: &[[u8; 32]; 2]) -> [u8; 32] {
    ///         Sha512_256::digest(pair.as_flattened()).into()
    ///     }
    ///
    ///     // Override `f_x4`, `f_x8` and `h_x4` with vector code to go faster.
    /// }
    ///
    /// let scheme = Sphincs256::with_hash(&Mine);
    /// let secret_key = [7; Sphincs256::SECRET_KEY_LEN]; // In real use, random bytes.
    /// let signer = scheme.signer(&secret_key);
    /// let message = |absorb: Absorb| Ok::<_, std::io::Error>(absorb(b"message"));
    ///
    /// let (mut stream, mut signature) = (Vec::new(), [0; Sphincs256::SIGNATURE_LEN]);
    /// signer.sign(message, |bytes| Ok(stream.extend_from_slice(bytes)))?;
    /// Sphincs256::reassemble(&stream, &mut signature)?;
    ///
    /// let mut rest = &signature[..];
    /// scheme.verify(&signer.public_key(), message, |buffer| std::io::Read::read(&mut rest, buffer))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_hash(hash: &'h (impl ShortHash<Node = [u8; 32]> + Sync)) -> Self {
        Self(Hash::Custom(hash))
    }

    fn with_scheme<R>(&self, masks: &[Node], work: impl FnOnce(&scheme::Sphincs256) -> R) -> R {
        let lanes: &dyn Lanes = match self.0 {
            Hash::BuiltIn(make) => &make(Cpu::detect(), masks),
            Hash::Custom(hash) => &Masked { hash, masks },
        };
        work(&scheme::Sphincs256 { lanes, masks, long_hash: blake512 })
    }

    /// Computes the public key of `secret_key`, which takes a twentieth of a signature's time.
    ///
    /// A signer cannot be given a stored public key instead: under a wrong one it would reveal
    /// secrets before it could notice.
    pub fn signer<'k>(
        &self,
        secret_key: &'k [u8; Sphincs256::SECRET_KEY_LEN],
    ) -> Sphincs256Signer<'k>
    where
        'h: 'k,
    {
        let key = secret_key.as_chunks().0;
        let secrets = ChaChaSecrets::new(Cpu::detect(), &key[0]);
        let root = self.with_scheme(&key[1..=MASKS], |scheme| {
            io::generate(|desk| scheme.hypertree(&secrets).root((), desk))
        });
        Sphincs256Signer { scheme: *self, key, root }
    }

    /// Checks a signature. It reads 40 bytes from `source`, then `message`, then the rest.
    pub fn verify<E>(
        &self,
        public_key: &[u8; Sphincs256::PUBLIC_KEY_LEN],
        message: impl FnMut(Absorb) -> Result<(), E>,
        source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let key = public_key.as_chunks().0;
        self.with_scheme(&key[..MASKS], |scheme| {
            io::verify(message, source, |message, source, scratch| {
                scheme.verify(&key[MASKS], message, source, scratch)
            })
        })
    }
}

/// A borrowed SPHINCS-256 secret key, with its root.
pub struct Sphincs256Signer<'k> {
    scheme: Sphincs256<'k>,
    /// The seed, the masks and the randomizer's key.
    key: &'k [Node],
    root: Node,
}

impl Sphincs256Signer<'_> {
    /// The public key.
    // Inlined, it would leave a second copy in its caller's frame.
    #[inline(never)]
    pub fn public_key(&self) -> [u8; Sphincs256::PUBLIC_KEY_LEN] {
        let mut public_key = [0; Sphincs256::PUBLIC_KEY_LEN];
        let nodes = public_key.as_chunks_mut().0;
        nodes[..MASKS].copy_from_slice(&self.key[1..=MASKS]);
        nodes[MASKS] = self.root;
        public_key
    }

    /// Reads `message` twice, then sends the stream to `sink`.
    pub fn sign<E>(
        &self,
        message: impl FnMut(Absorb) -> Result<(), E>,
        sink: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), Error<E>> {
        let (secrets, prf_key) =
            (ChaChaSecrets::new(Cpu::detect(), &self.key[0]), &self.key[1 + MASKS]);
        self.scheme.with_scheme(&self.key[1..=MASKS], |scheme| {
            io::sign(LAYOUT, message, sink, |message, desk| {
                scheme.sign(&secrets, prf_key, Top::Root(&self.root), message, desk)
            })
        })
    }
}

impl fmt::Debug for Sphincs256<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sphincs256").finish_non_exhaustive()
    }
}

impl fmt::Debug for Sphincs256Signer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Sphincs256Signer").finish_non_exhaustive()
    }
}
