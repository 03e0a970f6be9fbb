use core::ops::{Add, Shl, Shr, Sub};
use core::{fmt, num};

/// The number of a stateful key's signature, from 0. HSS has up to 2^200 of them.
///
/// Its arithmetic is modulo 2^256.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Index {
    high: u128,
    low: u128,
}

impl Index {
    /// The number that 32 big-endian bytes encode.
    pub fn from_be_bytes(bytes: [u8; 32]) -> Self {
        let halves = bytes.as_chunks().0;
        Self { high: u128::from_be_bytes(halves[0]), low: u128::from_be_bytes(halves[1]) }
    }

    /// The number as 32 big-endian bytes.
    pub fn to_be_bytes(self) -> [u8; 32] {
        let halves = [self.high.to_be_bytes(), self.low.to_be_bytes()];
        halves.as_flattened().as_chunks().0[0]
    }

    /// Its lowest 64 bits.
    #[inline]
    pub(crate) fn low(self) -> u64 {
        self.low as u64
    }
}

impl From<u64> for Index {
    #[inline]
    fn from(number: u64) -> Self {
        Self { high: 0, low: number.into() }
    }
}

impl TryFrom<Index> for u64 {
    type Error = num::TryFromIntError;

    fn try_from(index: Index) -> Result<Self, Self::Error> {
        Self::try_from(if index.high == 0 { index.low } else { u128::MAX })
    }
}

impl Add for Index {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        Self { high: self.high.wrapping_add(other.high).wrapping_add(carry.into()), low }
    }
}

impl Sub for Index {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        Self { high: self.high.wrapping_sub(other.high).wrapping_sub(borrow.into()), low }
    }
}

impl Shl<u32> for Index {
    type Output = Self;

    fn shl(self, by: u32) -> Self {
        let crossing = match by {
            ..128 => self.low.unbounded_shr(128 - by),
            _ => self.low.unbounded_shl(by - 128),
        };
        Self { high: self.high.unbounded_shl(by) | crossing, low: self.low.unbounded_shl(by) }
    }
}

impl Shr<u32> for Index {
    type Output = Self;

    fn shr(self, by: u32) -> Self {
        let crossing = match by {
            ..128 => self.high.unbounded_shl(128 - by),
            _ => self.high.unbounded_shr(by - 128),
        };
        Self { high: self.high.unbounded_shr(by), low: self.low.unbounded_shr(by) | crossing }
    }
}

/// In decimal.
impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const GROUP: u128 = 10u128.pow(32);
        if self.high == 0 {
            return write!(f, "{}", self.low);
        }
        let mut rest = 0;
        let quotient = self.to_be_bytes().map(|byte| {
            let dividend = rest << 8 | u128::from(byte);
            rest = dividend % GROUP;
            (dividend / GROUP) as u8
        });
        write!(f, "{}{rest:032}", Self::from_be_bytes(quotient))
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;

    #[test]
    fn carries_and_shifts_cross_the_middle() {
        let one = Index::from(1);
        for bits in 0..=200 {
            let power = one << bits;
            assert_eq!(power.to_be_bytes()[31 - bits as usize / 8], 1 << (bits % 8));
            assert_eq!([power >> bits, (power - one) >> bits], [one, Index::default()]);
            assert_eq!(power - one + one, power);
            assert_eq!(u64::try_from(power).ok(), 1u64.checked_shl(bits));
        }
    }

    #[test]
    fn the_largest_are_written_in_full() {
        let last = (Index::from(1) << 200) - 1.into();
        let expected = "1606938044258990275541962092341162602522202993782792835301375";
        assert_eq!(last.to_string(), expected);
        let just_over = Index::from(1) << 128;
        assert_eq!(just_over.to_string(), "340282366920938463463374607431768211456");
    }
}
