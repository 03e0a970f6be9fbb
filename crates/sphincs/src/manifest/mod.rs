//! Lists of files with their digests, as `sha256sum` and `sha512sum` write and read them.
//!
//! One ordinary signature of the list's bytes covers every file, and its name.
//!
//! ```
//! # #[cfg(feature = "slh-dsa")] {
//! use sphincs::manifest::{Manifest, Name};
//! use sphincs::{Signer, SigningKey, Verifier};
//!
//! let key = SigningKey::generate("slh-dsa-sha2-128f".parse()?)?;
//! let name = Name::new("dist/app".as_ref())?;
//! let mut manifest = Manifest::default();
//! manifest.insert(name.clone(), Manifest::hash_for(key.algorithm()).digest(&b"contents"[..])?)?;
//! let list = manifest.to_bytes();
//! let signature = key.try_sign(&list)?;
//!
//! key.verifying_key().verify(&list, &signature)?;
//! let manifest = Manifest::parse(&list)?;
//! let (hash, digest) = manifest.get(&name).unwrap();
//! assert_eq!(hash.digest(&b"contents"[..])?, digest);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod line;
mod list;
mod name;
mod view;

pub use self::list::Manifest;
pub use self::name::Name;
pub use self::view::{Entry, View};
