//! What a schedule is given.

use core::ops::Range;

use crate::hash::{Address, Addresses, Kind, Lanes, Node};

pub(super) const MAX_LANES: usize = 32;

/// The part of each chain that is run.
#[derive(Clone, Copy)]
pub(in crate::parts) enum Part {
    /// From its secret to its digit.
    Front,
    /// From its digit to this last position.
    Back(u8),
}

/// A hash's `f_chains`. Behind this reference, the schedules are compiled only once.
pub(super) type FChains<'a> = &'a dyn Fn(&Addresses, Range<u32>, &mut [Node]);

/// A table of chains, with a column for each key.
pub(super) struct Chains<'a> {
    pub lanes: Lanes,
    pub f_chains: FChains<'a>,
    /// Their number is a power of two.
    pub keys: &'a [Address],
    pub digits: &'a [u8],
    pub part: Part,
}

impl Chains<'_> {
    #[inline(always)]
    pub fn address(&self, chain: usize) -> Address {
        let row = chain >> self.keys.len().trailing_zeros();
        self.keys[chain & (self.keys.len() - 1)].to(Kind::Chain, 0, row as u32)
    }

    #[inline(always)]
    pub fn steps(&self, chain: usize) -> Range<u32> {
        let digit = self.digits[chain].into();
        match self.part {
            Part::Front => 0..digit,
            Part::Back(end) => digit..end.into(),
        }
    }
}
