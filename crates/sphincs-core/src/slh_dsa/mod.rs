//! SLH-DSA (FIPS 205), and round-2 SPHINCS+, which differs in its hash functions and in the order
//! of the FORS indices.

mod hash;
mod keys;
mod params;
mod scheme;
mod signer;

pub use self::hash::{Revision, SlhDsaHash};
pub use self::keys::{Context, PublicKey, SecretKey};
pub use self::params::Params;
pub use self::scheme::{Digest, SlhDsa};
pub use self::signer::Signer;
