//! The hash of XMSS and XMSS^MT.

#[cfg(feature = "xmss-mt")]
mod calls;
#[cfg(feature = "xmss-mt")]
mod hash;
mod input;
mod serial;
#[cfg(feature = "xmss-mt")]
mod sha256;

#[cfg(feature = "xmss-mt")]
pub use self::hash::Hash;
pub use self::serial::Serial;
