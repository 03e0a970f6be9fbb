/// How bytes are cut into numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BitOrder {
    /// The bytes are one big-endian number, read from its top (FIPS 205, algorithm 4).
    HighFirst,
    /// The bytes are one little-endian number, read from its bottom.
    LowFirst,
}

impl BitOrder {
    /// Number `i` of those of `width` bits, at most 31, that `bytes` hold. Zeros follow the bytes.
    #[inline(always)]
    pub(crate) fn number(self, bytes: &[u8], width: u32, i: usize) -> u32 {
        let first = i * width as usize;
        let bits = first..first + width as usize;
        let bit = |place: usize, shift| u32::from(bytes.get(place / 8).unwrap_or(&0) >> shift & 1);
        match self {
            Self::HighFirst => bits.fold(0, |number, at| number << 1 | bit(at, 7 - at % 8)),
            Self::LowFirst => bits.rfold(0, |number, at| number << 1 | bit(at, at % 8)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_may_straddle_bytes() {
        let bytes = [0x12, 0x34, 0x56, 0x78];
        assert_eq!(
            [0, 1, 2].map(|i| BitOrder::HighFirst.number(&bytes, 12, i)),
            [0x123, 0x456, 0x780]
        );
        assert_eq!(
            [0, 1, 2].map(|i| BitOrder::LowFirst.number(&bytes, 12, i)),
            [0x412, 0x563, 0x078]
        );
    }
}
