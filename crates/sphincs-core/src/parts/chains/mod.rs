//! Runs chains of different lengths side by side.
//!
//! The lengths are public: they are the digits of a value that the verifier computes too. The two
//! schedules are kept out of line, so that a one-lane device does not pay for their frames.

mod run;
mod sorted;
mod wrapped;

use self::run::Chains;
pub(super) use self::run::Part;
use crate::hash::{Address, Addresses, Node, ShortHash};

/// Takes each node of a table through a `part` of its chain, which its entry of `digits` divides.
/// The table has a column for each of `keys`, whose number is a power of two.
pub(super) fn advance<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    nodes: &mut [Node],
    keys: &[Address],
    digits: &[u8],
    part: Part,
) {
    let f_chains = &|at: &Addresses, steps, nodes: &mut [Node]| hash.f_chains(at, steps, nodes);
    let chains = &Chains { lanes: hash.lanes(), f_chains, keys, digits, part };
    if chains.lanes.width <= 1 {
        for (i, node) in nodes.chunks_mut(1).enumerate() {
            hash.f_chains(&Addresses::grid(chains.address(i), 0), chains.steps(i), node);
        }
    } else if chains.lanes.is_slow && nodes.len().div_ceil(32) <= chains.lanes.width {
        wrapped::advance(chains, nodes);
    } else {
        sorted::advance(chains, nodes);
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
            let keys = &[Address { key: 3, ..Address::default() }];
            let start: Vec<Node> = (0..count).map(|i| [i as u8; 32]).collect();
            let mut expected = start.clone();
            advance(&Toy(1), &mut expected, keys, &digits, part);

            for (width, schedule) in [2, 3, 8, 16, 64]
                .into_iter()
                .flat_map(|width| [sorted::advance, wrapped::advance].map(|run| (width, run)))
            {
                let hash = Toy(width);
                let f_chains =
                    &|at: &Addresses, steps, nodes: &mut [Node]| hash.f_chains(at, steps, nodes);
                let mut nodes = start.clone();
                let lanes = hash.lanes();
                schedule(&Chains { lanes, f_chains, keys, digits: &digits, part }, &mut nodes);
                assert!(nodes == expected, "{count} chains on {width} lanes");
            }
        }
    }
}
