//! The SLH-DSA and SPHINCS+ parameter sets, named and custom.

use sphincs_core::params::{FIPS_205, MAX_SIGNING_CALLS, Params, ROUND_2, fors_bits};
use sphincs_core::schemes::slh_dsa::Revision::{self, Fips205, Round2};
use sphincs_hashes::suites::plus::Function::{self, Haraka, Sha2, Shake};
use sphincs_hashes::suites::plus::Variant;

use super::{Algorithm, Scheme, Standing};
use crate::Error;

/// Each hash's part of a name.
const HASHES: [(&str, Function, Revision); 5] = [
    ("sha2", Sha2, Fips205),
    ("shake", Shake, Fips205),
    ("shake256", Shake, Round2),
    ("sha256", Sha2, Round2),
    ("haraka", Haraka, Round2),
];

/// The signatures that standard sets allow, and the most that custom ones may claim.
const STANDARD_SIGNATURES_LOG2: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PlusSet {
    pub(crate) variant: Variant,
    pub(crate) params: Params,
    pub(crate) signatures_log2: u32,
}

fn sets_of(revision: Revision) -> &'static [(&'static str, Params)] {
    if revision == Fips205 { &FIPS_205 } else { &ROUND_2 }
}

impl PlusSet {
    /// The named sets of `revision`; for FIPS 205, in the order of their object identifiers.
    pub(crate) fn named(revision: Revision) -> impl Iterator<Item = Self> {
        let modes: &[bool] = if revision == Fips205 { &[false] } else { &[true, false] };
        HASHES.into_iter().filter(move |hash| hash.2 == revision).flat_map(
            move |(_, function, _)| {
                sets_of(revision).iter().flat_map(move |&(_, params)| {
                    modes.iter().map(move |&robust| Self {
                        variant: Variant { function, revision, robust },
                        params,
                        signatures_log2: STANDARD_SIGNATURES_LOG2,
                    })
                })
            },
        )
    }

    /// Its part of the name, such as `128s`, unless it is custom.
    pub(crate) fn short_name(&self) -> Option<&'static str> {
        let found = sets_of(self.variant.revision).iter().find(|set| set.1 == self.params);
        found.filter(|_| self.signatures_log2 == STANDARD_SIGNATURES_LOG2).map(|set| set.0)
    }

    pub(crate) fn standing(&self) -> Standing {
        match (self.short_name(), self.variant.revision) {
            (None, _) => Standing::NonStandard,
            (_, Fips205) => Standing::Standard,
            (_, Round2) => Standing::Superseded,
        }
    }

    pub(crate) fn name(&self) -> String {
        let Variant { function, revision, robust } = self.variant;
        let hash = HASHES
            .iter()
            .find(|hash| (hash.1, hash.2) == (function, revision))
            .map_or("", |hash| hash.0);
        let (family, mode) = match revision {
            Fips205 => ("slh-dsa", ""),
            Round2 => ("sphincs-plus", if robust { "-robust" } else { "-simple" }),
        };
        let (Params { n, h, d, a, k, w }, q) = (self.params, self.signatures_log2);
        match self.short_name() {
            Some(set) => format!("{family}-{hash}-{set}{mode}"),
            None => format!("custom-{hash}-n{n}-h{h}-d{d}-a{a}-k{k}-w{w}-q{q}{mode}"),
        }
    }

    /// The suite with a `hash` and, in round 2, a `mode`.
    pub(crate) fn variant(hash: &str, mode: Option<&str>) -> Result<Variant, Error> {
        let row = HASHES.iter().find(|row| row.0 == hash);
        match (row, mode) {
            (Some(&(_, function, revision @ Fips205)), None)
            | (Some(&(_, function, revision @ Round2)), Some("robust" | "simple")) => {
                Ok(Variant { function, revision, robust: mode == Some("robust") })
            }
            _ => Err(Error::input(
                "the hash must be sha2 or shake as in FIPS 205, or else round 2's shake256, sha256 or \
                 haraka together with robust or simple",
            )),
        }
    }

    /// A well-formed set from the values of `n`, `h`, `d`, `a`, `k`, `w` and `q`.
    pub(crate) fn new(variant: Variant, [n, h, d, a, k, w, q]: [u32; 7]) -> Result<Self, Error> {
        let params = Params { n, h, d, a, k, w };
        let allowance =
            if q <= STANDARD_SIGNATURES_LOG2 { Ok(()) } else { Err("q must be at most 64") };
        params
            .check()
            .and(allowance)
            .map_err(|rule| Error::input(format!("malformed parameter set: {rule}")))?;
        Ok(Self { variant, params, signatures_log2: q })
    }

    /// Parses what follows `custom-`.
    pub(crate) fn parse_custom(name: &str) -> Result<Self, Error> {
        let malformed = || {
            Error::input(
                "malformed name; a custom set is written like custom-sha2-n16-h22-d1-a24-k6-w4-q24",
            )
        };
        let (mut parts, mut values) = (name.split('-'), [0; 7]);
        let hash = parts.next().unwrap_or_default();
        for (value, letter) in values.iter_mut().zip("nhdakwq".chars()) {
            *value = parts
                .next()
                .and_then(|part| part.strip_prefix(letter)?.parse().ok())
                .ok_or_else(malformed)?;
        }
        let variant = Self::variant(hash, parts.next())?;
        if parts.next().is_some() { Err(malformed()) } else { Self::new(variant, values) }
    }

    /// The security that FORS keeps once the key has made all its signatures.
    pub(crate) fn fors_bits(&self) -> f64 {
        let mut bits = vec![0.0; self.params.k as usize];
        fors_bits(self.params.h, self.params.a, self.signatures_log2, &mut bits);
        bits[bits.len() - 1]
    }

    /// The algorithm, unless the set is a custom one that is too large or too weak.
    pub(crate) fn usable(self) -> Result<Algorithm, Error> {
        if self.short_name().is_none() {
            let (name, calls) = (self.name(), self.params.sign_calls().total());
            if calls > MAX_SIGNING_CALLS {
                return Err(Error::input(format!(
                    "{name} is too large: a signature takes {calls} hash calls, and the limit is 2^32"
                )));
            }
            let (bits, level) = (self.fors_bits(), 8 * self.params.n);
            if bits < level.into() {
                return Err(Error::input(format!(
                    "{name} is weaker than its stated level: after 2^{} signatures it keeps {:.1} bits, not {level}",
                    self.signatures_log2,
                    (10.0 * bits).floor() / 10.0,
                )));
            }
        }
        let algorithm = Algorithm(Scheme::Plus(self));
        if algorithm.is_enabled() {
            Ok(algorithm)
        } else {
            Err(Error::input(format!("{algorithm} is not enabled in this build")))
        }
    }
}
