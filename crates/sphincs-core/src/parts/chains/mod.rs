//! Runs chains of different lengths side by side.
//!
//! The lengths are public: they are the digits of a value that the verifier computes too. The two
//! schedules are kept out of line, so that a one-lane device does not pay for their frames.

mod sorted;
mod wrapped;

use core::ops::Range;

use crate::hash::{Address, Character, Lanes, Node, Places};

const MAX_LANES: usize = 32;

/// The part of each chain that is run.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// From its secret to its digit.
    Front,
    /// From its digit to this last position.
    Back(u8),
}

impl Part {
    #[inline(always)]
    fn steps(self, digit: u8) -> Range<u32> {
        match self {
            Self::Front => 0..digit.into(),
            Self::Back(end) => digit.into()..end.into(),
        }
    }
}

/// Takes node `i` through a `part` of the chain at `address(i)`, which `digits[i]` divides.
pub(super) fn advance(
    lanes: &dyn Lanes,
    nodes: &mut [Node],
    address: impl Fn(usize) -> Address,
    digits: &[u8],
    part: Part,
) {
    if lanes.width() == 1 {
        for (i, node) in nodes.chunks_mut(1).enumerate() {
            lanes.chain(&Places::grid(address(i), 0), part.steps(digits[i]), node);
        }
    } else if lanes.character() == Character::Slow && nodes.len() <= 32 * lanes.width() {
        wrapped::advance(lanes, nodes, address, |i| part.steps(digits[i]));
    } else {
        sorted::advance(lanes, nodes, address, digits, part);
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::hash::toy::Toy;

    #[test]
    fn both_schedules_give_what_one_lane_gives() {
        let mut random = 1u32;
        for (count, part) in
            (1..80).chain([700]).flat_map(|count| [(count, Part::Front), (count, Part::Back(15))])
        {
            let digits: Vec<_> = (0..count)
                .map(|_| {
                    random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    (random >> 28) as u8
                })
                .collect();
            let address = |i| Address { index: i as u32, ..Address::default() };

            let start: Vec<Node> = (0..count).map(|i| [i as u8; 32]).collect();
            let mut expected = start.clone();
            advance(&Toy(1), &mut expected, address, &digits, part);
            for width in [2, 3, 8, 16, 64] {
                let (mut by_sorting, mut by_wrapping) = (start.clone(), start.clone());
                sorted::advance(&Toy(width), &mut by_sorting, address, &digits, part);
                wrapped::advance(&Toy(width), &mut by_wrapping, address, |i| part.steps(digits[i]));
                assert!(
                    by_sorting == expected && by_wrapping == expected,
                    "{count} chains on {width} lanes"
                );
            }
        }
    }
}
