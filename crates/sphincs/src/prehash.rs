/// The hash of SLH-DSA's pre-hash mode (FIPS 205, section 10.2.2), named as in `sha2-256`.
///
/// To sign, its digest must have at least 32 bytes for the sets with 128 in their names, 48 for those
/// with 192, and 64 for those with 256. Verifying takes any of them, but a signature is no stronger
/// than its digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Prehash {
    /// SHA-256.
    Sha2_256,
    /// SHA-384.
    Sha2_384,
    /// SHA-512.
    Sha2_512,
    /// SHA-224, which only verifies.
    Sha2_224,
    /// SHA-512/224, which only verifies.
    Sha2_512_224,
    /// SHA-512/256.
    Sha2_512_256,
    /// SHA3-224, which only verifies.
    Sha3_224,
    /// SHA3-256.
    Sha3_256,
    /// SHA3-384.
    Sha3_384,
    /// SHA3-512.
    Sha3_512,
    /// SHAKE128 with 32 bytes of output.
    Shake128,
    /// SHAKE256 with 64 bytes of output.
    Shake256,
}

impl Prehash {
    #[inline]
    pub(crate) fn digest_len(self) -> usize {
        match self {
            Self::Sha2_224 | Self::Sha2_512_224 | Self::Sha3_224 => 28,
            Self::Sha2_256 | Self::Sha2_512_256 | Self::Sha3_256 | Self::Shake128 => 32,
            Self::Sha2_384 | Self::Sha3_384 => 48,
            Self::Sha2_512 | Self::Sha3_512 | Self::Shake256 => 64,
        }
    }

    /// The one that RFC 9909 pairs with a set whose nodes have `n` bytes.
    #[inline]
    pub(crate) fn paired(is_shake: bool, n: usize) -> Self {
        match (is_shake, n) {
            (false, 16) => Self::Sha2_256,
            (false, _) => Self::Sha2_512,
            (true, 16) => Self::Shake128,
            (true, _) => Self::Shake256,
        }
    }

    /// The DER of its object identifier.
    #[inline]
    pub(crate) fn identifier(self) -> &'static [u8] {
        static IDENTIFIERS: [[u8; 11]; 12] = {
            let mut all = [[0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, 0]; 12];
            let mut i = 0;
            while i < all.len() {
                all[i][10] = i as u8 + 1;
                i += 1;
            }
            all
        };
        &IDENTIFIERS[self as usize]
    }
}
