//! What only Gravity-SPHINCS offers.

mod batch;
mod padded;

use sphincs_core::schemes::gravity::Instance;

pub use self::batch::{Batch, SignedBatch};
use crate::algorithm::Scheme;
use crate::{Algorithm, Error};

fn instance(algorithm: Algorithm, feature: &str) -> Result<Instance, Error> {
    match algorithm.0 {
        Scheme::Gravity(instance) => Ok(instance),
        _ => Err(Error::input(format!("{algorithm} has no {feature}; only Gravity-SPHINCS does"))),
    }
}
