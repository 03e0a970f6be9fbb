//! The parameter sets, and their names.

use sphincs_core::slh_dsa::Params;
use sphincs_core::slh_dsa::Revision::{self, Fips205, Round2};

use crate::algorithm::standing::Standing;
use crate::error::Error;
use crate::prehash::Prehash;

/// The function that a suite is built on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Sha2,
    Shake,
    #[cfg(feature = "sphincs-plus")]
    Haraka,
}

/// A set's hash functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Suite {
    pub(crate) function: Function,
    pub(crate) revision: Revision,
    /// Whether inputs are masked; round 2 only.
    pub(crate) robust: bool,
}

const fn simple(function: Function, revision: Revision) -> Suite {
    Suite { function, revision, robust: false }
}

/// Each hash's part of a name.
pub(super) const HASHES: &[(&str, Suite)] = &[
    ("sha2", simple(Function::Sha2, Fips205)),
    ("shake", simple(Function::Shake, Fips205)),
    ("shake256", simple(Function::Shake, Round2)),
    ("sha256", simple(Function::Sha2, Round2)),
    #[cfg(feature = "sphincs-plus")]
    ("haraka", simple(Function::Haraka, Round2)),
];

/// The sets of FIPS 205, table 2, in the order of their object identifiers.
const FIPS_205: [(&str, Params); 6] = [
    ("128s", Params::SMALL_128),
    ("128f", Params::FAST_128),
    ("192s", Params::SMALL_192),
    ("192f", Params::FAST_192),
    ("256s", Params::SMALL_256),
    ("256f", Params::FAST_256),
];

/// The sets of the draft of NIST SP 800-230.
const SP_800_230: [(&str, Params); 3] = [
    ("128-24", Params::LIMITED_128),
    ("192-24", Params::LIMITED_192),
    ("256-24", Params::LIMITED_256),
];

/// The six sets of the round-2 submission, then the four of Lee et al., "New Parameter Sets for
/// SPHINCS+".
const ROUND_2: [(&str, Params); 10] = [
    ("128s", Params { n: 16, h: 64, d: 8, a: 15, k: 10, w: 16 }),
    ("128f", Params { n: 16, h: 60, d: 20, a: 9, k: 30, w: 16 }),
    ("192s", Params { n: 24, h: 64, d: 8, a: 16, k: 14, w: 16 }),
    ("192f", Params { n: 24, h: 66, d: 22, a: 8, k: 33, w: 16 }),
    ("256s", Params { n: 32, h: 64, d: 8, a: 14, k: 22, w: 16 }),
    ("256f", Params { n: 32, h: 68, d: 17, a: 10, k: 30, w: 16 }),
    ("128f-a1", Params { n: 16, h: 63, d: 21, a: 9, k: 21, w: 16 }),
    ("192s-a1", Params { n: 24, h: 65, d: 13, a: 13, k: 18, w: 256 }),
    ("192s-a2", Params { n: 24, h: 65, d: 13, a: 11, k: 22, w: 256 }),
    ("256f-a1", Params { n: 32, h: 64, d: 16, a: 10, k: 36, w: 16 }),
];

/// The signatures that standard sets allow, and the most that custom ones may claim.
pub(super) const STANDARD_SIGNATURES_LOG2: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SlhSet {
    pub(crate) suite: Suite,
    pub(crate) params: Params,
    pub(crate) signatures_log2: u32,
    /// Whether it goes by its name in SP 800-230. A custom set with the same numbers makes the same
    /// signatures, and keeps its own name and fingerprints.
    pub(crate) is_draft: bool,
}

fn sets_of(revision: Revision) -> &'static [(&'static str, Params)] {
    if revision == Fips205 { &FIPS_205 } else { &ROUND_2 }
}

impl SlhSet {
    /// The named sets of `revision`; for FIPS 205, in the order of their object identifiers.
    pub(crate) fn named(revision: Revision) -> std::vec::IntoIter<Self> {
        let modes: &[bool] = if revision == Fips205 { &[false] } else { &[true, false] };
        let mut sets = Vec::new();
        for &(_, suite) in HASHES.iter().filter(|(_, suite)| suite.revision == revision) {
            for &(_, params) in sets_of(revision) {
                for &robust in modes {
                    let suite = Suite { robust, ..suite };
                    let signatures_log2 = STANDARD_SIGNATURES_LOG2;
                    sets.push(Self { suite, params, signatures_log2, is_draft: false });
                }
            }
        }
        sets.into_iter()
    }

    /// The sets of SP 800-230.
    pub(crate) fn drafts() -> impl Iterator<Item = Self> {
        HASHES.iter().filter(|(_, suite)| suite.revision == Fips205).flat_map(|&(_, suite)| {
            SP_800_230.map(|(_, params)| Self {
                suite,
                params,
                signatures_log2: 24,
                is_draft: true,
            })
        })
    }

    /// Its part of the name, such as `128s`, unless it is custom.
    pub(crate) fn short_name(&self) -> Option<&'static str> {
        let sets = match self.signatures_log2 {
            _ if self.is_draft => &SP_800_230,
            STANDARD_SIGNATURES_LOG2 => sets_of(self.suite.revision),
            _ => return None,
        };
        sets.iter().find(|set| set.1 == self.params).map(|set| set.0)
    }

    pub(crate) fn standing(&self) -> Standing {
        match self.short_name() {
            None => Standing::NonStandard,
            Some(_) if self.is_draft => Standing::Draft,
            Some(_) if self.suite.revision == Fips205 => Standing::Standard,
            Some(_) => Standing::Superseded,
        }
    }

    pub(crate) fn name(&self) -> String {
        let simple = Suite { robust: false, ..self.suite };
        let hash = HASHES.iter().find(|row| row.1 == simple).map_or("", |row| row.0);
        let [family, mode] = match self.suite.revision {
            Fips205 => ["slh-dsa", ""],
            _ => ["sphincs-plus", if self.suite.robust { "-robust" } else { "-simple" }],
        };
        let Params { n, h, d, a, k, w } = self.params;
        let q = self.signatures_log2;
        match self.short_name() {
            Some(set) => format!("{family}-{hash}-{set}{mode}"),
            None => format!("custom-{hash}-n{n}-h{h}-d{d}-a{a}-k{k}-w{w}-q{q}{mode}"),
        }
    }

    /// The pre-hash that RFC 9909 pairs with a set of FIPS 205.
    pub(crate) fn prehash(&self) -> Prehash {
        Prehash::paired(self.suite.function != Function::Sha2, self.params.node_len())
    }

    pub(crate) fn is_enabled(&self) -> bool {
        match self.standing() {
            Standing::Standard | Standing::Draft => const { cfg!(feature = "slh-dsa") },
            _ => const { cfg!(feature = "sphincs-plus") },
        }
    }

    /// Fails unless its feature is on.
    pub(crate) fn check_enabled(&self) -> Result<(), Error> {
        match self.is_enabled() {
            true => Ok(()),
            false => Err(Error::input(format!("{} is not enabled in this build", self.name()))),
        }
    }
}
