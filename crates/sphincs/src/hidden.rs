//! Entry points for this project's command, tests and benchmarks. They can break a key's security,
//! and may change in any release.

use sphincs_core::parts::hypertree::Top;

use crate::algorithm::Scheme;
use crate::options::{Input, Interface, Randomness};
use crate::{Error, Options, Signature, SigningKey};
#[cfg(feature = "xmss-mt")]
pub use crate::{
    disk::Staged,
    stateful::{file_store::Held, format_1::lock_path, state::State as XmssState},
};

/// FIPS 205's internal interface: the message is signed as it is.
pub fn internal_interface(mut options: Options) -> Options {
    options.interface = Interface::Internal;
    options
}

/// Allows a pre-hash that is too short for the parameter set.
pub fn any_prehash(mut options: Options) -> Options {
    options.interface = Interface::Lenient;
    options
}

/// Fixes `opt_rand`.
pub fn randomness<'a>(mut options: Options<'a>, opt_rand: &'a [u8]) -> Options<'a> {
    options.randomness = Randomness::Given(opt_rand);
    options
}

/// Signs with nothing kept from before but Gravity's cache: the work that other libraries do.
pub fn sign_uncached(
    key: &SigningKey,
    mut message: &[u8],
    options: &Options,
) -> Result<Signature, Error> {
    let top = if matches!(key.algorithm().0, Scheme::Gravity(_)) {
        key.top()?
    } else {
        Top::Root(key.root())
    };
    key.sign_input(Input::Message(&mut message), options, top)
}

/// Gravity-SPHINCS with a cache that takes no time to build.
#[cfg(feature = "gravity")]
pub fn small_gravity() -> crate::Algorithm {
    use sphincs_core::schemes::gravity::Instance;
    crate::Algorithm(Scheme::Gravity(Instance {
        revealed: 24,
        layers: 2,
        cache_height: 1,
        signatures_log2: 0,
    }))
}

/// XMSS^MT with any `layers` that divide `height` into trees at least 2 high.
#[cfg(feature = "xmss-mt")]
pub fn small_xmss(height: u32, layers: u8) -> crate::Algorithm {
    crate::Algorithm(Scheme::Xmss(sphincs_core::schemes::xmss_mt::XmssMt { height, layers }))
}

/// Opens a stateful key of `algorithm`, which may be one of [`small_xmss`].
#[cfg(feature = "xmss-mt")]
pub fn open_as<S: crate::Store>(
    algorithm: crate::Algorithm,
    mut store: S,
) -> Result<crate::StatefulKey<S>, Error> {
    let state = XmssState::decode(&store.load()?, Some(algorithm))?;
    Ok(crate::StatefulKey::new(&state, store, &crate::Runtime::default()))
}

/// How many times signing reads a message.
pub fn signing_passes(algorithm: crate::Algorithm, options: &Options) -> u64 {
    match algorithm.0 {
        Scheme::Plus(_) | Scheme::Sphincs256(_) if options.prehash.is_none() => {
            if options.redundant { 4 } else { 2 }
        }
        _ => 1,
    }
}
