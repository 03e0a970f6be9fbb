//! Puts chains of similar length side by side. They stay in registers for the steps that they
//! share, and lanes idle through the few that they do not.

use core::ops::Range;

use super::MAX_LANES;
use crate::hash::{Address, Lanes, Node, Places};

/// The most chains that are sorted together.
const MAX_CHAINS: usize = 576;

#[inline(never)]
pub(super) fn advance(
    lanes: &dyn Lanes,
    nodes: &mut [Node],
    address: impl Fn(usize) -> Address,
    steps: impl Fn(usize) -> Range<u32>,
) {
    let (mut held, mut at) = ([Node::default(); MAX_LANES], [Address::default(); MAX_LANES]);
    for first in (0..nodes.len()).step_by(MAX_CHAINS) {
        let mut order = [0; MAX_CHAINS];
        let chains = first..nodes.len().min(first + MAX_CHAINS);
        let moving = longest_first(chains, |i| steps(i).len(), &mut order);
        for group in order[..moving].chunks(lanes.width().min(MAX_LANES)) {
            let chain = |lane: usize| usize::from(group[lane]);
            for lane in 0..group.len() {
                (held[lane], at[lane]) = (nodes[chain(lane)], address(chain(lane)));
            }
            let mut run = |busy: usize, steps: Range<u32>| {
                if !steps.is_empty() {
                    lanes.chain(&Places::listed(&at[..busy]), steps, &mut held[..busy]);
                }
            };
            // Each lane's steps lie within those of the lane before it.
            let (longest, shortest) = (steps(chain(0)), steps(chain(group.len() - 1)));
            let ragged = |differ: bool| if differ { 1..group.len() } else { 0..0 };
            for busy in ragged(longest.start != shortest.start) {
                run(busy, steps(chain(busy - 1)).start..steps(chain(busy)).start);
            }
            run(group.len(), shortest.clone());
            for busy in ragged(longest.end != shortest.end).rev() {
                run(busy, steps(chain(busy)).end..steps(chain(busy - 1)).end);
            }
            (0..group.len()).for_each(|lane| nodes[chain(lane)] = held[lane]);
        }
    }
}

/// A counting sort. Returns how many of the chains have any steps.
fn longest_first(
    chains: Range<usize>,
    length: impl Fn(usize) -> usize,
    order: &mut [u16],
) -> usize {
    let (mut next, mut longest) = ([0u16; 256], 0);
    for length in chains.clone().map(&length) {
        next[length % 256] += 1;
        longest = length.max(longest);
    }
    next[..=longest]
        .iter_mut()
        .rev()
        .fold(0, |before, count| before + core::mem::replace(count, before));
    let moving = next[0];
    for i in chains {
        let slot = &mut next[length(i) % 256];
        order[usize::from(*slot)] = i as u16;
        *slot += 1;
    }
    moving.into()
}
