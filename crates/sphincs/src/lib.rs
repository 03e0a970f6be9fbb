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
//! | `slh-dsa` | `slh-dsa-*`, `hash-slh-dsa-*` | The standard FIPS 205. Use this unless you have a reason not to. The sets `*-24` are a draft, NIST SP 800-230. |
//! | `lms` | `lms-*`, `hss-*` | RFC 8554 and NIST SP 800-208. Stateful: see `StatefulKey`, and `import` for another program's key. |
//! | `xmss-mt` | `xmss-*`, `xmssmt-*` | RFC 8391 and NIST SP 800-208. Stateful too. |
//! | `sphincs-plus` | `sphincs-plus-*`, and `custom-*` with a hash's name | Superseded by FIPS 205, or found with `params`. |
//! | `sphincs-256` | `sphincs-256-*` | Research. |
//! | `gravity` | `gravity-*`, `custom-gravity-*` | Research. |
//!
//! All six are on by default. `rayon` adds threads, `serde` its traits for public keys, signatures and names,
//! `manifest` signed lists of files, `webpki` certificate chains, and `plot` charts. With no features the
//! crate needs neither `std` nor an allocator, and offers the [`stream`] module. A family that is off
//! compiles no vector code, so `stream` then runs it in plain Rust.
//!
//! The schemes themselves are in `sphincs-core`, generic over [`ShortHash`], and the hashes in
//! `sphincs-hashes`. Use those to sign with a primitive of your own.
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

pub use prehash::Prehash;
pub use sphincs_core::{Address, Kind, ShortHash};

/// Items that need the standard library.
macro_rules! with_std {
    ($($item:item)*) => { $(#[cfg(feature = "std")] $item)* };
}

with_std! {
    pub use ::signature::{self, Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
    pub use algorithm::{Algorithm, Standing};
    pub use error::{Error, ErrorKind};
    pub use keyfile::KeyKind;
    pub use keys::{
        Inspected, Keyring, Options, Signature, Signing, SigningKey, Verifying, VerifyingKey, verify_all,
        verify_each,
    };
    pub use pkcs8::{self, spki};
    pub use runtime::{Backend, Runtime, Threads};
    pub use speed::Speed;
    pub use sphincs_core::Index;
    pub use zeroize::Zeroizing;
}
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
pub use disk::{FileLock, Record, StagedFile, WaitHook, set_wait_hook};
#[cfg(any(feature = "lms", feature = "xmss-mt", feature = "manifest"))]
pub use file_error::FileError;
#[cfg(feature = "gravity")]
pub use keys::{Batch, SignedBatch};
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
pub use stateful::{FileStore, HeldFile, StatefulKey, Store, check_store, every_index};
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
pub use stored::{AnySigningKey, KeyFile, NewKey};

#[cfg(feature = "std")]
mod algorithm;
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
mod disk;
#[cfg(feature = "std")]
mod error;
#[cfg(test)]
mod fault_tests;
#[cfg(any(feature = "lms", feature = "xmss-mt", feature = "manifest"))]
mod file_error;
#[cfg(any(test, feature = "test-hooks"))]
#[doc(hidden)]
pub mod hidden;
#[cfg(feature = "lms")]
pub mod import;
#[cfg(feature = "std")]
mod keyfile;
#[cfg(feature = "std")]
mod keys;
#[cfg(feature = "manifest")]
pub mod manifest;
#[cfg(feature = "std")]
mod message;
#[cfg(feature = "sphincs-plus")]
pub mod params;
mod prehash;
#[cfg(feature = "std")]
mod runtime;
#[cfg(feature = "std")]
mod secret;
#[cfg(feature = "std")]
mod speed;
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
mod stateful;
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
mod stored;
#[cfg(feature = "std")]
mod warnings;
#[cfg(feature = "webpki")]
pub mod webpki;
