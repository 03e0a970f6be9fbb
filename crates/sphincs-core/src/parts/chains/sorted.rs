//! Puts chains of similar length side by side. They stay in registers for the steps that they
//! share. Before a lane's chain begins, or after it ends, the lane hashes whatever it holds.

use core::ops::Range;

use super::run::{Chains, FChains, MAX_LANES, Part};
use crate::hash::{Address, Addresses, Node};

/// The most chains that are sorted together.
const MAX_CHAINS: usize = 576;

/// Visits small numbers with their positions. They are loaded eight at a time, so that the loads do
/// not wait behind stores whose addresses depend on them.
#[inline(always)]
fn for_each<T: Copy>(numbers: &[T], mut visit: impl FnMut(usize, T)) {
    let (eights, rest) = numbers.as_chunks::<8>();
    for (chunk, &eight) in eights.iter().enumerate() {
        (0..8).for_each(|i| visit(8 * chunk + i, eight[i]));
    }
    rest.iter().enumerate().for_each(|(i, &number)| visit(8 * eights.len() + i, number));
}

/// Fills `order` with the positions of `digits`, from the least digit to the greatest.
fn counting_sort(digits: &[u8], order: &mut [u16]) {
    let mut free = [0u16; 256];
    for_each(digits, |_, digit| free[usize::from(digit)] += 1);
    // Each count becomes the first free rank of its digit.
    let counts = free[..=digits.iter().fold(0, |all, digit| all | digit).into()].iter_mut();
    counts.fold(0, |lesser, count| lesser + core::mem::replace(count, lesser));
    for_each(digits, |i, digit| {
        order[usize::from(free[usize::from(digit)])] = i as u16;
        free[usize::from(digit)] += 1;
    });
}

/// The chains in one vector's lanes, longest first.
struct Vector<'a> {
    f_chains: FChains<'a>,
    nodes: [Node; MAX_LANES],
    /// An `F` that does not read them gets only the first.
    at: [Address; MAX_LANES],
    addressed: bool,
    width: usize,
    max_leftovers: usize,
}

impl Vector<'_> {
    /// Takes at least the first `busy` lanes through `steps`.
    #[inline(always)]
    fn run(&mut self, busy: usize, steps: Range<u8>) {
        if !steps.is_empty() {
            let count = if busy <= self.max_leftovers { busy } else { self.width };
            let at = match self.addressed {
                true => Addresses::listed(&self.at[..count]),
                false => Addresses::grid(self.at[0], 0),
            };
            (self.f_chains)(&at, steps.start.into()..steps.end.into(), &mut self.nodes[..count]);
        }
    }

    /// Runs `chains` up to their digits. They start together, and leave one by one.
    fn fronts(&mut self, chains: &[u16], nodes: &mut [Node], digits: &[u8]) {
        for_each(chains, |lane, chain| self.nodes[lane] = nodes[usize::from(chain)]);
        let mut step = 0;
        for (lane, chain) in chains.iter().map(|&chain| usize::from(chain)).enumerate().rev() {
            self.run(lane + 1, step..digits[chain]);
            nodes[chain] = self.nodes[lane];
            step = digits[chain];
        }
    }

    /// Runs `chains` on from their digits. They join one by one, and `end` together.
    fn backs(&mut self, chains: &[u16], nodes: &mut [Node], digits: &[u8], end: u8) {
        let mut step = end;
        for (lane, chain) in chains.iter().map(|&chain| usize::from(chain)).enumerate() {
            self.run(lane, step..digits[chain]);
            self.nodes[lane] = nodes[chain];
            step = digits[chain];
        }
        self.run(chains.len(), step..end);
        for_each(chains, |lane, chain| nodes[usize::from(chain)] = self.nodes[lane]);
    }
}

#[inline(never)]
pub(super) fn advance(all: &Chains, nodes: &mut [Node]) {
    let width = all.lanes.width.min(MAX_LANES);
    let addressed = all.lanes.reads_address;
    let vector = &mut Vector {
        f_chains: all.f_chains,
        nodes: [Node::default(); _],
        at: Address::blanks(),
        addressed,
        width,
        max_leftovers: all.lanes.max_leftovers,
    };
    vector.at[0] = all.address(0);
    for (first, nodes) in (0..).step_by(MAX_CHAINS).zip(nodes.chunks_mut(MAX_CHAINS)) {
        let digits = &all.digits[first..][..nodes.len()];
        let order = &mut [0; MAX_CHAINS][..nodes.len()];
        counting_sort(digits, order);
        if let Part::Front = all.part {
            order.reverse();
        }
        for chains in order.chunks(width) {
            if addressed {
                for_each(chains, |lane, chain| {
                    vector.at[lane] = all.address(first + usize::from(chain))
                });
            }
            match all.part {
                Part::Front => vector.fronts(chains, nodes, digits),
                Part::Back(end) => vector.backs(chains, nodes, digits, end),
            }
        }
    }
}
