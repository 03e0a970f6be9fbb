use std::fmt;
use std::str::FromStr;

use sphincs_core::slh_dsa::Params;

use crate::algorithm::Algorithm;
use crate::algorithm::calls::Counts;
use crate::algorithm::slh_dsa::{SlhSet, Suite, cost};
use crate::error::{Error, names};

/// The hash functions of a set, parsed from `sha2` or `shake` (those of FIPS 205), or from
/// `shake256`, `sha256` or `haraka` followed by `-robust` or `-simple` (those of round 2).
/// The default is `sha2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HashSuite(pub(super) Suite);

impl Default for HashSuite {
    fn default() -> Self {
        Self(Suite::SHA2)
    }
}

impl FromStr for HashSuite {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = names::normalized(name);
        let (hash, mode) =
            name.split_once('-').map_or((&name[..], None), |(hash, mode)| (hash, Some(mode)));
        Suite::parse(hash, mode).map(Self)
    }
}

/// A well-formed parameter set, which may still be too weak or too large to use.
///
/// It is parsed from an algorithm's name, or from a list such as `n=16,h=63,d=21,a=9,k=21,w=16`.
/// A list may add `q=` (the set is for `2^q` signatures, 64 by default) and `hash=` (a
/// [`HashSuite`]). It is written as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterSet(pub(super) SlhSet);

impl ParameterSet {
    /// The values of `n`, `h`, `d`, `a`, `k` and `w`, in the letters of FIPS 205.
    pub fn values(&self) -> [u32; 6] {
        let Params { n, h, d, a, k, w } = self.0.params;
        [n, h, d, a, k, w]
    }

    /// A key may make two to this power signatures.
    pub fn signatures_log2(&self) -> u32 {
        self.0.signatures_log2
    }

    /// Bytes in a signature.
    pub fn signature_len(&self) -> usize {
        self.0.params.layout().signature_len()
    }

    /// The bits of security that FORS keeps after all those signatures. The set as a whole has at
    /// most `8n`.
    pub fn fors_bits(&self) -> f64 {
        self.0.fors_bits()
    }

    /// The calls of each operation, by their kind.
    pub fn counts(&self) -> Counts {
        cost::counts(&self.0.params)
    }

    /// Calls of `PRF`, `F`, `H` and `T` in key generation.
    pub fn keygen_calls(&self) -> u64 {
        self.counts().keygen.total()
    }

    /// Those calls in signing.
    pub fn sign_calls(&self) -> u64 {
        self.counts().sign.total()
    }

    /// Those calls in verifying, at most; the average is about half.
    pub fn verify_calls(&self) -> u64 {
        self.counts().verify.total()
    }

    /// The cost of signing as the paper counts it (equation 3): SHAKE256 calls in robust mode.
    pub fn paper_cost(&self) -> u64 {
        cost::paper_cost(&self.0.params)
    }

    /// The algorithm that signs with this set. A custom set is refused if FORS keeps fewer than
    /// `8n` bits, or if a signature takes more than 2^32 hash calls.
    pub fn algorithm(&self) -> Result<Algorithm, Error> {
        Algorithm::of_set(self.0)
    }

    fn parse_list(list: &str) -> Result<Self, Error> {
        const LETTERS: [&str; 7] = ["n", "h", "d", "a", "k", "w", "q"];
        let mut suite = HashSuite::default();
        let mut given = [None; 7];
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        for (number, item) in (1..).zip(items) {
            // The item is not repeated: base64 has an `=` too.
            let malformed =
                |why| Error::input(format!("malformed parameter set: item {number} {why}"));
            let (letter, value) =
                item.split_once('=').ok_or_else(|| malformed("is not like h=63"))?;
            if letter.trim() == "hash" {
                suite = value.parse()?;
                continue;
            }
            let slot = LETTERS.iter().position(|known| *known == letter.trim());
            let slot = slot.ok_or_else(|| malformed("is none of n, h, d, a, k, w, q and hash"))?;
            let value = value.trim().parse();
            let value = value.map_err(|_| malformed("is not a whole number below 2^32"))?;
            if given[slot].replace(value).is_some() {
                return Err(malformed("gives a value twice"));
            }
        }
        given[6].get_or_insert(64);
        if let Some(slot) = given.iter().position(Option::is_none) {
            return Err(Error::input(format!(
                "malformed parameter set: {} is missing",
                LETTERS[slot]
            )));
        }
        SlhSet::new(suite.0, given.map(Option::unwrap_or_default)).map(Self)
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0.name())
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = names::normalized(text);
        if name.contains('=') {
            return Self::parse_list(&name);
        }
        if let Some(rest) = SlhSet::custom_part(&name) {
            return SlhSet::parse_custom(rest).map(Self);
        }
        let algorithm: Algorithm = text.parse()?;
        algorithm.slh_set().map(Self).ok_or_else(|| {
            Error::input(format!("{algorithm} is not an SLH-DSA or SPHINCS+ parameter set"))
        })
    }
}
