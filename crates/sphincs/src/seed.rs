//! Seeds, and the random source that they come from.

use zeroize::Zeroizing;

use crate::{Algorithm, Error};

/// Checks the length of a seed.
pub(crate) fn check(algorithm: Algorithm, seed: &[u8]) -> Result<(), Error> {
    match algorithm.seed_len() {
        len if len == seed.len() => Ok(()),
        len => {
            Err(Error::input(format!("a seed for {algorithm} has {len} bytes, not {}", seed.len())))
        }
    }
}

/// A fresh seed.
pub(crate) fn fresh(algorithm: Algorithm) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut seed = Zeroizing::new(vec![0; algorithm.seed_len()]);
    random(&mut seed)?;
    Ok(seed)
}

/// Fills `bytes` from the operating system's random source.
pub(crate) fn random(bytes: &mut [u8]) -> Result<(), Error> {
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    let filled = getrandom::fill(bytes);
    #[cfg(all(target_family = "wasm", target_os = "unknown"))]
    let filled = if bytes.is_empty() { Ok(()) } else { Err("this target has none") };
    filled.map_err(|error| {
        std::io::Error::other(format!("the system's random source failed: {error}")).into()
    })
}
