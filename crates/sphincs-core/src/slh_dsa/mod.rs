//! SLH-DSA (FIPS 205), and round-2 SPHINCS+, which differs in its hash functions and in the order
//! of the FORS indices.
//!
//! | FIPS 205 | Here |
//! |---|---|
//! | Section 4.1, the hash functions | [`ShortHash`](crate::ShortHash) and [`SlhDsaHash`]; the standard's own are in `sphincs-hashes` |
//! | Section 4.2, `ADRS` | [`Address`](crate::Address) |
//! | Algorithms 1 to 3: `gen_len2`, `toInt` and `toByte` | `Wots::len` in `parts/shape.rs`, `to_int` in `scheme.rs`, and Rust's `to_be_bytes` |
//! | Algorithm 4: `base_2b` | `parts/base_2b.rs` |
//! | Algorithms 5 to 8: `chain`, `wots_pkGen`, `wots_sign`, `wots_pkFromSig` | `parts/wots.rs`. Read the top of `parts/mod.rs` first |
//! | Algorithms 9 to 11: `xmss_node`, `xmss_sign`, `xmss_pkFromSig` | `parts/xmss.rs` |
//! | Algorithms 12 and 13: `ht_sign`, `ht_verify` | `parts/hypertree.rs` |
//! | Algorithms 14 to 17: `fors_skGen`, `fors_node`, `fors_sign`, `fors_pkFromSig` | `parts/fors.rs` |
//! | Algorithm 18: `slh_keygen_internal` | `signer.rs`, behind [`Signer::build`] |
//! | Algorithm 19: `slh_sign_internal` | `signer.rs`: [`Signing::prepare`], and then [`Prepared::slh_sign_internal`] or its faster twin, [`Prepared::sign`] |
//! | Algorithm 20: `slh_verify_internal` | `verifier.rs`, behind [`SlhDsa::verify`]. [`SlhDsa::verify_arriving`] is the same for devices, and [`SlhDsa::claim`] with [`SlhDsa::verify_claims`] for many signatures |
//! | Algorithms 21 to 25 | The caller draws the random bytes and computes any pre-hash. [`Context`] is the prefix of `M'` |
//! | Section 11, the parameter sets | [`Params`] |

mod hash;
mod keys;
mod params;
mod scheme;
mod signer;
mod verifier;

pub use self::hash::{Revision, SlhDsaHash};
pub use self::keys::{Context, PublicKey, SecretKey};
pub use self::params::Params;
pub use self::scheme::{Digest, SlhDsa};
pub use self::signer::{Prepared, Signer, Signing};
