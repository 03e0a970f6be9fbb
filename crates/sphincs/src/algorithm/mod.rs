mod plus_set;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use sphincs_core::schemes::gravity::Instance;
use sphincs_core::schemes::slh_dsa::Revision;
use sphincs_core::schemes::xmss_mt::XmssMt;
use sphincs_hashes::suites::sphincs256::Primitive;

pub(crate) use self::plus_set::PlusSet;
use crate::family::{self, Family, Stateless};
use crate::{Backend, Error, Runtime, names};

/// A scheme with its parameters. It is written, and parsed, as its name.
///
/// Parsing ignores letter case and `_` or `/` against `-`, so the standards' own spellings work.
/// Besides the names of [`all`](Self::all) it takes those
/// of custom sets, such as `custom-sha2-n16-h22-d1-a24-k6-w4-q24`.
///
/// ```
/// # #[cfg(feature = "slh-dsa")] {
/// let algorithm: sphincs::Algorithm = "SLH-DSA-SHA2-128s".parse()?;
/// assert_eq!(algorithm.to_string(), "slh-dsa-sha2-128s");
/// assert_eq!(algorithm.signature_len(), 7856..=7856);
/// # }
/// # Ok::<(), sphincs::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Algorithm(pub(crate) Scheme);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scheme {
    Plus(PlusSet),
    Sphincs256(Primitive),
    Gravity(Instance),
    Xmss(XmssMt),
}

/// How established an algorithm is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// Published as FIPS 205 or RFC 8391.
    Standard,
    /// An earlier version of a standard, for research and old data.
    Superseded,
    /// From a paper, and not standardised.
    Research,
    /// A parameter set of the user's own.
    NonStandard,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Superseded => "superseded by FIPS 205",
            Self::Research => "research",
            Self::NonStandard => "non-standard",
        })
    }
}

impl Algorithm {
    /// Every named algorithm of the enabled features.
    pub fn all() -> impl Iterator<Item = Self> {
        let schemes = (PlusSet::named(Revision::Fips205).map(Scheme::Plus))
            .chain(family::xmss::SETS.map(Scheme::Xmss))
            .chain(Primitive::ALL.map(Scheme::Sphincs256))
            .chain(family::gravity::INSTANCES.map(|(_, instance)| Scheme::Gravity(instance)))
            .chain(PlusSet::named(Revision::Round2).map(Scheme::Plus));
        schemes.map(Self).filter(Self::is_enabled)
    }

    pub(crate) fn is_enabled(&self) -> bool {
        match self.0 {
            Scheme::Plus(set) if set.standing() == Standing::Standard => cfg!(feature = "slh-dsa"),
            Scheme::Plus(_) => cfg!(feature = "sphincs-plus"),
            Scheme::Sphincs256(_) => cfg!(feature = "sphincs-256"),
            Scheme::Gravity(_) => cfg!(feature = "gravity"),
            Scheme::Xmss(_) => cfg!(feature = "xmss-mt"),
        }
    }

    /// The guards keep the code of disabled families out of programs.
    pub(crate) fn stateless(&self) -> Result<&dyn Stateless, Error> {
        match &self.0 {
            Scheme::Plus(set) if cfg!(any(feature = "slh-dsa", feature = "sphincs-plus")) => {
                Ok(set)
            }
            Scheme::Sphincs256(primitive) if cfg!(feature = "sphincs-256") => Ok(primitive),
            Scheme::Gravity(instance) if cfg!(feature = "gravity") => Ok(instance),
            _ => Err(Error::input(format!("{self} is stateful, so its key is a StatefulKey"))),
        }
    }

    pub(crate) fn family(&self) -> &dyn Family {
        match &self.0 {
            Scheme::Xmss(set) if cfg!(feature = "xmss-mt") => set,
            _ => self.stateless().expect("algorithms of disabled features are not handed out"),
        }
    }

    /// `n`, if this has FIPS 205's contexts and pre-hashing.
    pub(crate) fn fips_205_node_len(&self) -> Option<usize> {
        match self.0 {
            Scheme::Plus(set) if set.variant.revision == Revision::Fips205 => {
                Some(set.params.node_len())
            }
            _ => None,
        }
    }

    /// How established it is.
    pub fn standing(&self) -> Standing {
        match self.0 {
            Scheme::Plus(set) => set.standing(),
            Scheme::Sphincs256(_) | Scheme::Gravity(_) => Standing::Research,
            Scheme::Xmss(_) => Standing::Standard,
        }
    }

    /// Whether its key changes with every signature, and so is a `StatefulKey`.
    pub fn is_stateful(&self) -> bool {
        matches!(self.0, Scheme::Xmss(_))
    }

    /// Bytes in the seed from which a key is made.
    pub fn seed_len(&self) -> usize {
        self.family().facts().seed_len
    }

    /// Bytes in a raw public key.
    pub fn public_key_len(&self) -> usize {
        self.family().facts().public_key_len
    }

    /// The fewest and the most bytes in a signature. They differ only for Gravity-SPHINCS.
    pub fn signature_len(&self) -> RangeInclusive<usize> {
        self.family().facts().signature_len
    }

    /// A key may make two to this power signatures. Only stateful keys count them.
    pub fn signatures_log2(&self) -> u32 {
        self.family().facts().signatures_log2
    }

    /// The back end that does most of its work under `runtime`.
    pub fn backend(&self, runtime: &Runtime) -> Backend {
        Backend(self.family().backend(runtime.cpu))
    }
}

/// `slh-dsa-sha2-128s`.
#[cfg(feature = "slh-dsa")]
impl Default for Algorithm {
    fn default() -> Self {
        Self::all().next().expect("the list starts with SLH-DSA")
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self.0 {
            Scheme::Plus(set) => set.name(),
            Scheme::Sphincs256(primitive) => format!("sphincs-256-{}", primitive.name()),
            Scheme::Gravity(instance) => format!("gravity-{}", family::gravity::name(instance)),
            Scheme::Xmss(set) => format!("xmssmt-sha2-{}-{}-256", set.height, set.layers),
        })
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        const STANDARDS: [&str; 5] = ["slh", "hash-slh", "xmss", "lms", "hss"];
        let name = names::normalized(name).replace('/', "-");
        let wants_standard = STANDARDS.iter().any(|start| name.starts_with(start));
        let fitting = |near: &Self| !wants_standard || near.standing() == Standing::Standard;
        match name.strip_prefix("custom-") {
            Some(rest) if cfg!(feature = "sphincs-plus") => PlusSet::parse_custom(rest)?.usable(),
            _ => names::look_up("algorithm", &name, Self::all(), fitting),
        }
    }
}
