//! Signing and verifying in a few KiB of memory, without `std` or an allocator.
//!
//! [`SlhDsa`] and [`Sphincs256`] do both, and [`Lms`] and [`Xmss`] verify. Firmware links only the set
//! and the operation that it names, and its verifiers do not panic.
//!
//! Neither the message nor the signature is ever held whole. Everything goes through three closures:
//!
//! - A **message** is given a function, and hands it the whole message in pieces of any size.
//!   Signing asks twice, and sends nothing unless both passes carry the same bytes.
//! - A **sink** receives the stream that a signer sends. That is the signature with some of its
//!   nodes out of order, each behind a two-byte tag; `reassemble` turns it into the signature.
//! - A **source** fills a buffer with the next bytes of a signature and says how many, 0 at its
//!   end, like `Read::read`.
//!
//! ```
//! use sphincs::stream::{Absorb, Sphincs256};
//!
//! let scheme = Sphincs256::CHACHA;
//! let secret_key = [7; Sphincs256::SECRET_KEY_LEN]; // In real use, random bytes.
//! let signer = scheme.signer(&secret_key);
//! let message = |absorb: Absorb| Ok::<_, std::io::Error>(absorb(b"firmware image"));
//!
//! // On the device.
//! let mut line = Vec::new();
//! signer.sign(message, |bytes| Ok(line.extend_from_slice(bytes)))?;
//!
//! // On the host.
//! let mut signature = [0; Sphincs256::SIGNATURE_LEN];
//! Sphincs256::reassemble(&line, &mut signature)?;
//!
//! // On either.
//! let mut rest = &signature[..];
//! scheme.verify(&signer.public_key(), message, |buffer| std::io::Read::read(&mut rest, buffer))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The keys and signatures are those of the rest of this crate, as raw bytes.
//!
//! # A chip's SHA-256 engine
//!
//! ```
//! use sha2::{Digest, Sha256};
//! use sphincs::stream::{Absorb, Error, Lms, Sha256Engine};
//!
//! /// In real use, the chip's registers.
//! struct Engine(Sha256);
//!
//! impl Sha256Engine for Engine {
//!     type State = ();
//!
//!     fn start(&mut self) {
//!         self.0 = Sha256::new();
//!     }
//!
//!     fn update(&mut self, (): &mut (), bytes: &[u8]) {
//!         self.0.update(bytes);
//!     }
//!
//!     fn finish(&mut self, (): ()) -> Option<[u8; 32]> {
//!         Some(self.0.finalize_reset().into())
//!     }
//! }
//!
//! fn check(engine: &mut Engine, key: &[u8], image: &[u8], mut signature: &[u8]) -> Result<(), Error<std::io::Error>> {
//!     let message = |absorb: Absorb| Ok(absorb(image));
//!     let source = |buffer: &mut [u8]| std::io::Read::read(&mut signature, buffer);
//!     Lms::SHA256_N32.with_engine(engine).verify(key, message, source)
//! }
//! ```

mod error;
mod function;
mod io;
mod lms;
mod rewind;
mod signing;
mod slh_dsa;
mod sphincs256;
mod tagged;
mod xmss;

pub use sphincs_hashes::serial::Sha256Engine;

pub use self::error::Error;
pub use self::io::Absorb;
pub use self::lms::Lms;
pub use self::slh_dsa::{SlhDsa, SlhDsaSigner};
pub use self::sphincs256::{Sphincs256, Sphincs256Signer};
pub use self::xmss::Xmss;
