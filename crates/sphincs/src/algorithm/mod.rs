//! The algorithms by name. Each family joins a scheme of `sphincs-core` to its hashes of
//! `sphincs-hashes`, behind the two traits of `family`.

mod cache;
mod catalog;
mod family;
#[cfg(test)]
pub(crate) mod glitch;
#[cfg(feature = "gravity")]
pub(crate) mod gravity;
mod passes;
mod redundant;
pub(crate) mod slh_dsa;
#[cfg(feature = "sphincs-256")]
mod sphincs256;
mod standing;
#[cfg(feature = "xmss-mt")]
mod xmss_mt;

pub(crate) use self::cache::Cache;
pub use self::catalog::Algorithm;
pub(crate) use self::catalog::Scheme;
pub(crate) use self::family::{Kept, Request, Secret, Signed};
#[cfg(feature = "xmss-mt")]
pub(crate) use self::redundant::confirmed;
pub use self::standing::Standing;
