use std::fmt;

/// How established an algorithm is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// Published as FIPS 205, or approved by NIST SP 800-208.
    Standard,
    /// An earlier version of a standard, for research and old data.
    Superseded,
    /// From a paper, and not standardised.
    Research,
    /// A parameter set of the user's own.
    NonStandard,
    /// From the draft of NIST SP 800-230, which may still change.
    Draft,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Superseded => "superseded by FIPS 205",
            Self::Research => "research",
            Self::NonStandard => "non-standard",
            Self::Draft => "draft",
        })
    }
}
