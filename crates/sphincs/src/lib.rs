//! Fast hash-based post-quantum signatures.
//!
//! ```
//! # #[cfg(feature = "slh-dsa")] {
//! use sphincs::{Algorithm, Signer, SigningKey, Verifier, VerifyingKey};
//!
//! let key = SigningKey::generate("slh-dsa-sha2-128s".parse::<Algorithm>()?)?;
//! let signature = key.try_sign(b"message")?;
//! let public = VerifyingKey::from_pem(key.verifying_key().to_pem())?;
//! public.verify(b"message", &signature)?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Algorithms | Standing |
//! |---|---|---|
//! | `slh-dsa` | `slh-dsa-*` | The standard FIPS 205. Use this unless you have a reason not to. |
//! | `xmss-mt` | `xmssmt-*` | RFC 8391. Stateful: see `StatefulKey`. |
//! | `sphincs-plus` | `sphincs-plus-*`, `custom-*` | Superseded by FIPS 205, or found with `params`. |
//! | `sphincs-256` | `sphincs-256-*` | Research. |
//! | `gravity` | `gravity-*` | Research. |
//!
//! All five are on by default. `rayon` adds threads and `plot` charts. With no features the crate
//! needs neither `std` nor an allocator, and offers the [`stream`] module.
//!
//! This code has had no outside audit.
//!
//! # Debug builds
//!
//! Unoptimised hashing is hundreds of times slower. Add this to your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 3
//! ```

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

pub mod stream;

pub use sphincs_core::{Address, Kind, ShortHash};

/// Items that need the standard library.
macro_rules! with_std {
    ($($item:item)*) => { $(#[cfg(feature = "std")] $item)* };
}

with_std! {
    pub use ::signature::{self, Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
    pub use algorithm::{Algorithm, Standing};
    pub use backend::Backend;
    pub use error::{Error, ErrorKind};
    pub use keyfile::KeyKind;
    pub use options::Options;
    pub use prehash::Prehash;
    pub use runtime::Runtime;
    pub use signature_bytes::Signature;
    pub use signing_key::SigningKey;
    pub use verifying_key::VerifyingKey;
    pub use zeroize::Zeroizing;
}
#[cfg(feature = "gravity")]
pub use gravity::{Batch, SignedBatch};
#[cfg(feature = "xmss-mt")]
pub use stateful::{FileStore, StatefulKey, Store};

#[cfg(feature = "std")]
mod algorithm;
#[cfg(feature = "std")]
mod backend;
#[cfg(feature = "xmss-mt")]
mod disk;
#[cfg(feature = "std")]
mod error;
#[cfg(feature = "std")]
mod family;
#[cfg(feature = "std")]
mod fault;
#[cfg(feature = "gravity")]
mod gravity;
#[cfg(feature = "rayon")]
mod helpers;
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod hidden;
#[cfg(feature = "std")]
mod keyfile;
#[cfg(feature = "std")]
mod names;
#[cfg(feature = "std")]
mod options;
#[cfg(feature = "sphincs-plus")]
pub mod params;
#[cfg(feature = "std")]
mod prehash;
#[cfg(feature = "std")]
mod reader;
#[cfg(feature = "std")]
mod runtime;
#[cfg(feature = "std")]
mod secret;
#[cfg(feature = "std")]
mod seed;
#[cfg(feature = "std")]
mod signature_bytes;
#[cfg(feature = "std")]
mod signing_key;
#[cfg(feature = "xmss-mt")]
mod stateful;
#[cfg(feature = "std")]
mod team;
#[cfg(feature = "std")]
mod verifying_key;
#[cfg(feature = "std")]
mod wrong_length;
