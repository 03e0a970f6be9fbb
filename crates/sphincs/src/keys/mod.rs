//! Owned keys and signatures, of any algorithm.

mod allowance;
#[cfg(feature = "lms")]
mod bare_lms;
#[cfg(feature = "gravity")]
mod batch;
mod each;
mod files;
mod inspected;
mod keyring;
mod many;
mod options;
#[cfg(feature = "gravity")]
mod padded;
mod pieces;
mod pkcs8_traits;
mod public_files;
pub(crate) mod seed;
#[cfg(feature = "serde")]
mod serde_traits;
mod signature;
mod signature_traits;
mod signing_key;
mod verifying_key;
mod wrong_length;

#[cfg(feature = "gravity")]
pub use self::batch::{Batch, SignedBatch};
pub use self::each::verify_each;
pub use self::inspected::Inspected;
pub use self::keyring::Keyring;
pub use self::many::verify_all;
pub use self::options::Options;
#[cfg(any(test, feature = "test-hooks"))]
pub(crate) use self::options::Randomness;
pub use self::pieces::{Signing, Verifying};
pub use self::signature::Signature;
pub use self::signing_key::SigningKey;
pub use self::verifying_key::VerifyingKey;
