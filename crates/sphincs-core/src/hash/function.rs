/// The hash functions that NIST SP 800-208 approves for LMS and XMSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// SHA-256.
    Sha256,
    /// The first 24 bytes of SHA-256.
    Sha256_192,
    /// The first 32 bytes of SHAKE256.
    Shake256,
    /// The first 24 bytes of SHAKE256.
    Shake256_192,
}

impl Function {
    /// All four, in the order of their identifiers in both schemes.
    pub const ALL: [Self; 4] = [Self::Sha256, Self::Sha256_192, Self::Shake256, Self::Shake256_192];

    /// Bytes in a node (`n`).
    #[inline]
    pub const fn node_len(self) -> usize {
        match self {
            Self::Sha256 | Self::Shake256 => 32,
            Self::Sha256_192 | Self::Shake256_192 => 24,
        }
    }

    /// Whether it is SHAKE256, and not SHA-256.
    #[inline]
    pub const fn is_shake(self) -> bool {
        matches!(self, Self::Shake256 | Self::Shake256_192)
    }
}
