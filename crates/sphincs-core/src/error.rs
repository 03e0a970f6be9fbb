use core::fmt;

/// Why a scheme stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid for this message and key.
    InvalidSignature,
    /// The signature's form is wrong in this way.
    Malformed(&'static str),
    /// The two passes over the message saw different bytes. Nothing was written.
    MessageChanged,
    /// The secret key does not lead to its own root or cache. Discard what was written.
    DamagedKey,
    /// A key, seed, context, cache, sink or scratch memory has the wrong length, or an index is out
    /// of range. Nothing was written.
    WrongLength,
    /// The parameters, or an LMS public key, break this rule.
    Params(&'static str),
    /// A tree that was kept in memory does not lead to its own root. Discard what was written.
    Fault,
}

impl Error {
    /// Fails unless the lengths `fit`.
    #[inline]
    pub(crate) fn check_len(fit: bool) -> Result<(), Self> {
        if fit { Ok(()) } else { Err(Self::WrongLength) }
    }

    /// Fails unless a signature `is_valid` so far.
    #[inline]
    pub(crate) fn check_signature(is_valid: bool) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self::InvalidSignature) }
    }

    /// Fails unless the `rule` for parameters `holds`.
    #[inline]
    pub(crate) fn check_rule(holds: bool, rule: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Params(rule)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidSignature => "the signature does not match this message and key",
            Self::MessageChanged => "the message changed while it was being signed",
            Self::DamagedKey => "the secret key does not lead to its public root",
            Self::WrongLength => {
                "a key, seed, context or buffer has the wrong length, or an index is out of range"
            }
            Self::Fault => "a tree that was kept in memory is damaged",
            Self::Malformed(how) => return write!(f, "the signature is malformed: {how}"),
            Self::Params(rule) => return write!(f, "malformed parameter set: {rule}"),
        })
    }
}

impl core::error::Error for Error {}
