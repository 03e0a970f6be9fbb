//! Runs chains of different lengths with every lane busy.
//!
//! This is McNaughton's wrap-around rule ("Scheduling with Deadlines and Loss Functions"). Lay
//! the chains end to end and cut the line into one equal share per lane. A chain that a cut falls
//! in is begun by the later lane, in its first rounds, and finished by the earlier one, in its
//! last. No share is shorter than the longest chain, so the two never overlap.
//!
//! The lengths are public: they are the digits of a value that the verifier computes too.

use core::ops::Range;

use crate::hash::{Address, Lanes, Node, Places};

const MAX_LANES: usize = 32;

/// Takes node `i` through the steps `steps(i)` of the chain at `address(i)`.
pub(super) fn advance(
    lanes: &dyn Lanes,
    nodes: &mut [Node],
    address: impl Fn(usize) -> Address,
    steps: impl Fn(usize) -> Range<u32>,
) {
    if lanes.width() > 1 {
        return side_by_side(lanes, nodes, address, steps);
    }
    for (i, node) in nodes.chunks_mut(1).enumerate() {
        lanes.chain(&Places::grid(address(i), 0), steps(i), node);
    }
}

// Kept out of line so that a one-lane device does not pay for this frame.
#[inline(never)]
fn side_by_side(
    lanes: &dyn Lanes,
    nodes: &mut [Node],
    address: impl Fn(usize) -> Address,
    steps: impl Fn(usize) -> Range<u32>,
) {
    let length = |i| steps(i).end - steps(i).start;
    let (total, longest) =
        (0..nodes.len()).map(length).fold((0, 0), |(sum, max), len| (sum + len, len.max(max)));
    if total == 0 {
        return;
    }
    let width = lanes.width().min(MAX_LANES) as u32;
    let groups = (total / (longest * width)).clamp(1, MAX_LANES as u32 / width);
    let rounds = total.div_ceil(groups * width).max(longest);
    let mut busy = total.div_ceil(rounds) as usize;

    // For each lane: its chain, the round at which it leaves it, and the node and address that it
    // works on. An address holds the lane's step minus the round, so one range serves all lanes.
    let mut chains = [0; MAX_LANES];
    let mut until = [i32::MAX; MAX_LANES];
    let mut held = [Node::default(); MAX_LANES];
    let mut at = [Address::default(); MAX_LANES];

    let (mut chain, mut end) = (0, length(0));
    for lane in 0..busy {
        let cut = lane as u32 * rounds;
        while end <= cut {
            chain += 1;
            end += length(chain);
        }
        (chains[lane], until[lane], held[lane]) = (chain, (end - cut) as i32, nodes[chain]);
        at[lane] = Address { step: steps(chain).start, ..address(chain) };
    }

    let mut now = 0;
    while busy > 0 {
        let next = until.iter().fold(i32::MAX, |min, &round| min.min(round));
        lanes.chain(&Places::listed(&at[..busy]), now..next as u32, &mut held[..busy]);
        now = next as u32;
        let mut done = (0..MAX_LANES).fold(0u32, |done, i| done | u32::from(until[i] == next) << i);
        // Later lanes go first: one may be handing a chain over to its neighbour.
        while let Some(lane) = done.checked_ilog2() {
            done ^= 1 << lane;
            let lane = lane as usize;
            nodes[chains[lane]] = held[lane];
            let Some(chain) =
                (chains[lane] + 1..nodes.len()).find(|&i| now < rounds && length(i) > 0)
            else {
                // Only the last lane can run out of chains before the last round.
                (busy, until[lane]) = (lane, i32::MAX);
                continue;
            };
            let leave = (now + length(chain)).min(rounds);
            (chains[lane], until[lane], held[lane]) = (chain, leave as i32, nodes[chain]);
            at[lane] = Address { step: steps(chain).end.wrapping_sub(leave), ..address(chain) };
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::hash::toy::Toy;

    #[test]
    fn every_width_gives_what_one_lane_gives() {
        let mut random = 1u32;
        for count in (1..80).chain([300]) {
            let ranges: Vec<_> = (0..count)
                .map(|_| {
                    random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    let (a, b) = (random >> 28, random >> 24 & 15);
                    a.min(b)..a.max(b)
                })
                .collect();
            let run = |width| {
                let mut nodes: Vec<Node> = (0..count).map(|i| [i as u8; 32]).collect();
                let address = |i| Address { index: i as u32, ..Address::default() };
                advance(&Toy(width), &mut nodes, address, |i| ranges[i].clone());
                nodes
            };
            for width in [2, 3, 8, 16, 64] {
                assert_eq!(run(width), run(1), "{count} chains on {width} lanes");
            }
        }
    }
}
