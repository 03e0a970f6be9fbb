/// How bytes are cut into numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BitOrder {
    /// The bytes are one big-endian number, read from its top (FIPS 205, algorithm 4).
    HighFirst,
    /// The bytes are one little-endian number, read from its bottom.
    LowFirst,
}

impl BitOrder {
    /// The numbers of `width` bits, at most 31, that `bytes` hold.
    pub(crate) fn split(self, bytes: &[u8], width: u32) -> impl Iterator<Item = u32> {
        let mut bytes = bytes.iter();
        let mut held = 0u64;
        let mut held_bits = 0;
        core::iter::from_fn(move || {
            while held_bits < width {
                let byte = u64::from(*bytes.next()?);
                held = match self {
                    Self::HighFirst => held << 8 | byte,
                    Self::LowFirst => held | byte << held_bits,
                };
                held_bits += 8;
            }
            held_bits -= width;
            let number = match self {
                Self::HighFirst => held >> held_bits,
                Self::LowFirst => {
                    let number = held;
                    held >>= width;
                    number
                }
            };
            Some(number as u32 & ((1 << width) - 1))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_may_straddle_bytes() {
        let bytes = [0x12, 0x34, 0x56, 0x78];
        assert!(BitOrder::HighFirst.split(&bytes, 12).eq([0x123, 0x456]));
        assert!(BitOrder::LowFirst.split(&bytes, 12).eq([0x412, 0x563]));
    }
}
