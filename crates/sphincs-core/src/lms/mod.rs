//! LMS and HSS (RFC 8554, with the hashes of NIST SP 800-208).
//!
//! A signer keeps a *cache* of nodes, which it moves on with each index, so that a signature computes
//! only a few leaves (BDS traversal).
//!
//! Keys and signatures have HSS's form even with one level, as in the RFC and in certificates.
//!
//! **A key that signs twice at one index can be forged**, and nothing here prevents that. Make the
//! next index and its cache durable before a signature leaves, as `sphincs::StatefulKey` does.

mod arriving;
mod hash;
mod keys;
mod params;
mod part;
mod signature;
mod signer;
mod tree;

pub use self::hash::{Identifier, LmsHash};
pub use self::keys::{PublicKey, SecretKey};
pub use self::params::{Level, Params};
pub use self::part::Part;
pub use self::signature::Signature;
pub use self::signer::Signer;
pub use self::tree::{Digest, Lms};
