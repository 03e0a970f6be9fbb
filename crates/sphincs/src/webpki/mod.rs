//! Certificate chains with hash-based signatures, validated by `rustls-webpki`.
//!
//! [`Roots`] checks the chain of a code signer, and gives the signer's key:
//!
//! ```no_run
//! use std::{fs, time::SystemTime};
//!
//! use sphincs::{Verifier, webpki::Roots};
//!
//! let roots = Roots::from_pem(fs::read("roots.pem")?)?;
//! let key = roots.verify_chain(fs::read("chain.pem")?, SystemTime::now())?;
//! key.verify(&fs::read("app.tar")?, &fs::read("app.tar.sig")?.into())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For another purpose, or to check revocation, call `rustls-webpki` yourself with [`ALGORITHMS`].

mod algorithms;
mod blame;
mod certificate;
mod roots;
mod rules;

pub use self::algorithms::ALGORITHMS;
pub use self::roots::Roots;
