//! XMSS and XMSS^MT (RFC 8391 and NIST SP 800-208).
//!
//! A signer keeps a *cache* of nodes, which it moves on with each index, so that a signature computes
//! only a few leaves (BDS traversal).
//!
//! **A key that signs twice at one index can be forged**, and nothing here prevents that. Make the
//! next index and its cache durable before a signature leaves, as `sphincs::StatefulKey` does.

mod keys;
mod params;
mod scheme;
mod signer;

pub use self::keys::{PublicKey, SecretKey};
pub use self::params::Params;
pub use self::scheme::{Digest, MIN_SCRATCH, XmssHash, XmssMt};
pub use self::signer::Signer;
