//! Runs chains of different lengths side by side.
//!
//! The lengths are public: they are the digits of a value that the verifier computes too. The two
//! schedules are kept out of line, so that a one-lane device does not pay for their frames.

mod sorted;
mod wrapped;

use core::ops::Range;

use crate::hash::{Address, Character, Lanes, Node, Places};

const MAX_LANES: usize = 32;

/// Takes node `i` through the steps `steps(i)` of the chain at `address(i)`. The ranges all have
/// the same start, or all the same end.
pub(super) fn advance(
    lanes: &dyn Lanes,
    nodes: &mut [Node],
    address: impl Fn(usize) -> Address,
    steps: impl Fn(usize) -> Range<u32>,
) {
    if lanes.width() == 1 {
        for (i, node) in nodes.chunks_mut(1).enumerate() {
            lanes.chain(&Places::grid(address(i), 0), steps(i), node);
        }
    } else if lanes.character() == Character::Slow && nodes.len() <= 32 * lanes.width() {
        wrapped::advance(lanes, nodes, address, steps);
    } else {
        sorted::advance(lanes, nodes, address, steps);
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
        for (count, signing) in
            (1..80).chain([700]).flat_map(|count| [(count, true), (count, false)])
        {
            let digits: Vec<_> = (0..count)
                .map(|_| {
                    random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    random >> 28
                })
                .collect();
            let address = |i| Address { index: i as u32, ..Address::default() };
            let steps = |i: usize| if signing { 0..digits[i] } else { digits[i]..15 };
            let start: Vec<Node> = (0..count).map(|i| [i as u8; 32]).collect();
            let mut expected = start.clone();
            advance(&Toy(1), &mut expected, address, steps);
            for width in [2, 3, 8, 16, 64] {
                let (mut by_sorting, mut by_wrapping) = (start.clone(), start.clone());
                sorted::advance(&Toy(width), &mut by_sorting, address, steps);
                wrapped::advance(&Toy(width), &mut by_wrapping, address, steps);
                assert!(
                    by_sorting == expected && by_wrapping == expected,
                    "{count} chains on {width} lanes"
                );
            }
        }
    }
}
