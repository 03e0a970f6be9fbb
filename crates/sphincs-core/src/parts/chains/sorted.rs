//! Puts chains of similar length side by side. They stay in registers for the steps that they
//! share, and lanes idle through the few that they do not.

use core::ops::Range;

use super::MAX_LANES;
use crate::hash::{Address, Character, Lanes, Node, Places};

/// The most chains that are sorted together.
const MAX_CHAINS: usize = 576;

/// Chains, from the longest to the shortest.
struct Ranking {
    order: [u16; MAX_CHAINS],
    /// For each length, how many chains have at least that.
    at_least: [u16; 256],
}

impl Ranking {
    /// A counting sort, into a ranking that is all zeros.
    fn sort(&mut self, chains: Range<usize>, length: impl Fn(usize) -> u8) {
        let mut longest = 0;
        for length in chains.clone().map(&length) {
            self.at_least[usize::from(length)] += 1;
            longest = length.max(longest);
        }
        // Each count becomes the first free place of its length, and ends up behind the last.
        let counts = self.at_least[..=longest.into()].iter_mut().rev();
        counts.fold(0, |longer, count| longer + core::mem::replace(count, longer));
        for i in chains {
            let place = &mut self.at_least[usize::from(length(i))];
            self.order[usize::from(*place)] = i as u16;
            *place += 1;
        }
    }
}

#[inline(never)]
pub(super) fn advance(
    lanes: &dyn Lanes,
    nodes: &mut [Node],
    address: impl Fn(usize) -> Address,
    steps: impl Fn(usize) -> Range<u32>,
) {
    let (width, addressed) =
        (lanes.width().min(MAX_LANES), lanes.character() != Character::Anonymous);
    let (mut held, mut at) = ([Node::default(); MAX_LANES], [address(0); MAX_LANES]);
    let length = |i| (steps(i).end - steps(i).start) as u8;
    for first in (0..nodes.len()).step_by(MAX_CHAINS) {
        let (ranking, chains) = (
            &mut Ranking { order: [0; _], at_least: [0; _] },
            first..nodes.len().min(first + MAX_CHAINS),
        );
        ranking.sort(chains, length);
        for (number, group) in ranking.order[..ranking.at_least[1].into()].chunks(width).enumerate()
        {
            for (lane, &chain) in group.iter().enumerate() {
                held[lane] = nodes[usize::from(chain)];
                if addressed {
                    at[lane] = address(chain.into());
                }
            }
            // Every lane's steps lie at the same end of the first lane's.
            let (longest, shortest) =
                (steps(group[0].into()), steps(group[group.len() - 1].into()));
            let busy_at = |step: u32| {
                let needed = if step < shortest.start {
                    longest.end - step
                } else {
                    step + 1 - longest.start
                };
                let all = usize::from(ranking.at_least[needed as usize % 256]) - number * width;
                if shortest.contains(&step) { group.len() } else { all }
            };
            let mut step = longest.start;
            while step < longest.end {
                let busy = busy_at(step);
                let end = match step == shortest.start {
                    true => shortest.end,
                    false => (step + 1..longest.end)
                        .find(|&later| busy_at(later) != busy)
                        .unwrap_or(longest.end),
                };
                let at =
                    if addressed { Places::listed(&at[..busy]) } else { Places::grid(at[0], 0) };
                lanes.chain(&at, step..end, &mut held[..busy]);
                step = end;
            }
            group.iter().zip(&held).for_each(|(&chain, node)| nodes[usize::from(chain)] = *node);
        }
    }
}
