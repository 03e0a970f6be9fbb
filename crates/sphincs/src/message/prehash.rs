use std::fmt;
use std::io::Read;
use std::str::FromStr;

use sha2::Digest;

use super::pending::Pending;
use super::reader::{self, Message};
use crate::error::{Error, names};
use crate::prehash::Prehash;

/// Starts a digest of so many bytes.
type Hash = fn(usize) -> Pending<Vec<u8>>;

/// In the order of the enum, which is that of the object identifiers.
const TABLE: [(Prehash, &str, Hash); 12] = [
    (Prehash::Sha2_256, "sha2-256", fixed::<sha2::Sha256>),
    (Prehash::Sha2_384, "sha2-384", fixed::<sha2::Sha384>),
    (Prehash::Sha2_512, "sha2-512", fixed::<sha2::Sha512>),
    (Prehash::Sha2_224, "sha2-224", fixed::<sha2::Sha224>),
    (Prehash::Sha2_512_224, "sha2-512/224", fixed::<sha2::Sha512_224>),
    (Prehash::Sha2_512_256, "sha2-512/256", fixed::<sha2::Sha512_256>),
    (Prehash::Sha3_224, "sha3-224", fixed::<sha3::Sha3_224>),
    (Prehash::Sha3_256, "sha3-256", fixed::<sha3::Sha3_256>),
    (Prehash::Sha3_384, "sha3-384", fixed::<sha3::Sha3_384>),
    (Prehash::Sha3_512, "sha3-512", fixed::<sha3::Sha3_512>),
    (Prehash::Shake128, "shake-128", extendable::<shake::Shake128>),
    (Prehash::Shake256, "shake-256", extendable::<shake::Shake256>),
];

fn fixed<D: Digest + Send + Sync + 'static>(_: usize) -> Pending<Vec<u8>> {
    Pending::new(D::new(), |hash, piece| hash.update(piece), |hash| Ok(hash.finalize().to_vec()))
}

fn extendable<X>(len: usize) -> Pending<Vec<u8>>
where
    X: shake::ExtendableOutput + Default + Send + Sync + 'static,
{
    Pending::new(X::default(), X::update, move |hash| {
        let mut digest = vec![0; len];
        hash.finalize_xof_into(&mut digest);
        Ok(digest)
    })
}

impl Prehash {
    /// Those that are long enough to sign with some parameter set.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0).filter(|hash| hash.is_usable())
    }

    /// The digest of the rest of `message`, in constant memory.
    pub fn digest(self, message: impl Read) -> Result<Vec<u8>, Error> {
        self.start().finish_with(&mut Message::Pieces(&mut reader::once(message)))
    }

    fn is_usable(self) -> bool {
        self.digest_len() >= 32
    }

    pub(crate) fn start(self) -> Pending<Vec<u8>> {
        TABLE[self as usize].2(self.digest_len())
    }
}

impl fmt::Display for Prehash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(TABLE[*self as usize].1)
    }
}

impl FromStr for Prehash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        names::look_up("hash", name, TABLE.iter().map(|row| row.0), |hash| hash.is_usable())
    }
}
