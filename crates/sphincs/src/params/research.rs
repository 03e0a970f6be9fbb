use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use sphincs_core::gravity::{GravityHash, Params};
use sphincs_core::sphincs256::Sphincs256Hash;
use sphincs_core::{Addresses, Node};
use sphincs_hashes::Blake;
use sphincs_hashes::gravity::Haraka;

use super::predict::{Prices, Times, Trees};
use crate::algorithm::calls::{Calls, Counts};
use crate::algorithm::gravity::set as gravity;
use crate::algorithm::{Algorithm, Scheme};
use crate::error::{Error, names};
use crate::runtime::Runtime;

/// SPHINCS-256's layers, and the height of their trees.
const LAYERS: u32 = 12;
const HEIGHT: u32 = 5;

/// SPHINCS-256 over one of its primitives, or a well-formed set of Gravity-SPHINCS, which may still be
/// too weak or too large to use. It is written, and parsed, as its algorithm's name.
///
/// ```
/// let set: sphincs::params::ResearchSet = "sphincs-256-haraka".parse()?;
/// assert_eq!(set.counts().sign.f(), 451_456);
/// # Ok::<(), sphincs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResearchSet(Algorithm);

fn sphincs_256_counts() -> Counts {
    let tree = Calls::of_ltree_tree(HEIGHT);
    // Each of HORST's 32 paths ends at level 10, whose 64 nodes the signature holds.
    let horst_from_sig = Calls { few_time_leaves: 32, ..Calls::of_joins(32 * 10 + 63) };
    let layer = Calls::LTREE_LEAF_FROM_SIG.plus(Calls::of_joins(HEIGHT.into()));
    Counts {
        keygen: tree,
        sign: Calls::of_few_time_tree(16).plus(tree.times(LAYERS.into())),
        verify: horst_from_sig.plus(layer.times(LAYERS.into())),
    }
}

impl ResearchSet {
    fn gravity(&self) -> Option<&Params> {
        if let Scheme::Gravity(set) = &self.0.0 { Some(set) } else { None }
    }

    /// Its parameters, each with the letter that its own paper gives it.
    pub fn values(&self) -> Vec<(char, u32)> {
        match self.gravity() {
            Some(set) => "khdc".chars().zip(gravity::values(set)).collect(),
            None => {
                vec![('h', LAYERS * HEIGHT), ('d', LAYERS), ('t', 1 << 16), ('k', 32), ('w', 16)]
            }
        }
    }

    /// A key may make two to this power signatures.
    pub fn signatures_log2(&self) -> u32 {
        self.0.signatures_log2()
    }

    /// Bytes in a raw public key.
    pub fn public_key_len(&self) -> usize {
        self.0.public_key_len()
    }

    /// Bytes in a raw secret key, which is its seed.
    pub fn secret_key_len(&self) -> usize {
        self.0.seed_len()
    }

    /// The fewest and the most bytes in a signature.
    pub fn signature_len(&self) -> RangeInclusive<usize> {
        self.0.signature_len()
    }

    /// For Gravity-SPHINCS, the bits of classical security against forgery that its few-time keys
    /// keep after all those signatures. The set as a whole has at most 128.
    pub fn forgery_bits(&self) -> Option<f64> {
        self.gravity().map(gravity::forgery_bits)
    }

    /// The calls of each operation. Gravity-SPHINCS signs with its key's cache.
    pub fn counts(&self) -> Counts {
        self.gravity().map_or_else(sphincs_256_counts, gravity::counts)
    }

    /// Predicts the set's times on this CPU. It takes some 30 ms, however large the set is.
    pub fn predict(&self, runtime: &Runtime) -> Times {
        let seed = &Node::default();
        let trees = Trees { height: HEIGHT, chains: 67, steps: 15 };
        let no_t_len = &|_: &Addresses, _: &mut [Node]| {};
        let prices = if let Scheme::Sphincs256(choice) = self.0.0 {
            let hash = choice.primitive(runtime.cpu);
            let blake = Blake::beside(hash.backend(), runtime.cpu);
            Prices::measure(trees, &hash, &|at, table| blake.prf(seed, at, table), no_t_len)
        } else {
            let hash = Haraka::with_cpu(runtime.cpu);
            let key = hash.prf_key(seed, 1, HEIGHT);
            Prices::measure(trees, &hash, &|at, table| hash.prf(&key, at, table), no_t_len)
        };
        prices.times(self.counts(), self.gravity().map_or(LAYERS * HEIGHT, Params::total_height))
    }

    /// The algorithm that signs with this set. A custom one is refused if it is weaker against forgery
    /// than the weakest of `gravity-s`, `-m` and `-l`, if its key file would pass 16 MiB, or if a key
    /// or a signature takes more than 2^32 hash calls.
    pub fn algorithm(&self) -> Result<Algorithm, Error> {
        self.gravity().map_or(Ok(self.0), |&set| Algorithm::of_gravity(set))
    }
}

impl fmt::Display for ResearchSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for ResearchSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if let Some(set) = gravity::parse_custom(&names::normalized(name)) {
            return Ok(Self(Algorithm(Scheme::Gravity(set?))));
        }
        match name.parse()? {
            algorithm @ Algorithm(Scheme::Gravity(_) | Scheme::Sphincs256(_)) => {
                Ok(Self(algorithm))
            }
            other => {
                Err(Error::input(format!("{other} is neither SPHINCS-256 nor Gravity-SPHINCS")))
            }
        }
    }
}
