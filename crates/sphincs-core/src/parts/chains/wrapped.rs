//! Keeps every lane busy, at the price of moving nodes in and out at nearly every step.
//!
//! This is McNaughton's wrap-around rule ("Scheduling with Deadlines and Loss Functions"). Lay
//! the chains end to end and cut the line into one equal share per lane. A chain that a cut falls
//! in is begun by the later lane, in its first rounds, and finished by the earlier one, in its
//! last. No share is shorter than the longest chain, so the two never overlap.

use super::run::{Chains, MAX_LANES};
use crate::hash::{Address, Addresses, Node};

#[inline(never)]
pub(super) fn advance(all: &Chains, nodes: &mut [Node]) {
    let length = |i| all.steps(i).end - all.steps(i).start;
    let total: u32 = (0..nodes.len()).map(length).sum();
    let longest = (0..nodes.len()).map(length).max().unwrap_or(0);
    if total == 0 {
        return;
    }
    let width = all.lanes.width.min(MAX_LANES) as u32;
    let rounds = total.div_ceil(width).max(longest);
    let mut busy = total.div_ceil(rounds) as usize;

    // For each lane: its chain, and the node and address that it works on. An address holds the
    // lane's step minus the round, so one range of steps serves all lanes.
    let mut chains = [0; MAX_LANES];
    let mut held = [Node::default(); MAX_LANES];
    let mut at = [Address::default(); MAX_LANES];
    // For each of the coming rounds, modulo 256, a bit for each lane that then leaves its chain.
    let mut leaving = [0u32; 256];

    let mut chain = 0;
    let mut end = length(0);
    for lane in 0..busy {
        let cut = lane as u32 * rounds;
        while end <= cut {
            chain += 1;
            end += length(chain);
        }
        chains[lane] = chain;
        held[lane] = nodes[chain];
        at[lane] = Address { step: all.steps(chain).start, ..all.address(chain) };
        leaving[(end - cut) as usize % 256] |= 1 << lane;
    }

    let mut now = 0;
    while busy > 0 {
        let before = now;
        while leaving[now as usize % 256] == 0 {
            now += 1;
        }
        (all.f_chains)(&Addresses::listed(&at[..busy]), before..now, &mut held[..busy]);
        let mut done = core::mem::take(&mut leaving[now as usize % 256]);
        // Later lanes go first: one may be handing a chain over to its neighbour.
        while let Some(lane) = done.checked_ilog2() {
            done ^= 1 << lane;
            let lane = lane as usize;
            nodes[chains[lane]] = held[lane];
            let Some(chain) =
                (chains[lane] + 1..nodes.len()).find(|&i| now < rounds && length(i) > 0)
            else {
                // Only the last lane can run out of chains before the last round.
                busy = lane;
                continue;
            };
            let leave = (now + length(chain)).min(rounds);
            chains[lane] = chain;
            held[lane] = nodes[chain];
            at[lane] =
                Address { step: all.steps(chain).end.wrapping_sub(leave), ..all.address(chain) };
            leaving[leave as usize % 256] |= 1 << lane;
        }
    }
}
