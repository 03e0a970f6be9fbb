use zeroize::Zeroizing;

use crate::algorithm::Algorithm;
use crate::error::Error;
use crate::secret;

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
    secret::random(&mut seed)?;
    Ok(seed)
}
