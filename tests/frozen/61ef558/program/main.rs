//! Uses everything that rustdoc showed for `sphincs` and `sphincs-core` in release 61ef558.
//!
//! Every expected value is that release's own. The wording of errors and of `Debug` is left free,
//! and so is anything that only adds to a list.

#![allow(clippy::type_complexity, reason = "signatures are spelt out in order to pin them")]

/// Compiles only if each type has its traits, besides the three that every released type has.
macro_rules! implements {
    ($($type:ty: $($trait:path),*;)*) => { $(
        const _: fn() = || {
            fn check<T: Send + Sync + Unpin $(+ $trait)*>() {}
            check::<$type>();
        };
    )* };
}

#[cfg(feature = "has-std")]
mod algorithms;
#[cfg(feature = "has-gravity")]
mod gravity;
#[cfg(feature = "has-std")]
mod keys;
#[cfg(feature = "has-sphincs-plus")]
mod params;
mod short_hash;
#[cfg(feature = "has-slh-dsa")]
mod signing;
#[cfg(feature = "has-xmss-mt")]
mod stateful;
mod stream;
mod support;
