//! Runs chains of different lengths side by side.

use core::slice;

use crate::hash::{Address, Addresses, Kind, Node, Schedule, Seeds, ShortHash};

/// The most keys whose chains run side by side.
pub(crate) const MAX_KEYS: usize = 16;

/// The part of each chain that is run.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// From its secret to its digit.
    Front,
    /// From its digit to this last position.
    Back(u8),
}

/// A table of chains, with a column for each key.
#[derive(Clone, Copy)]
pub(crate) struct Chains<'a> {
    /// Their number is a power of two.
    pub keys: &'a [Address],
    pub seeds: Seeds<'a>,
    /// The number of the chains in the table's first row. It is 0 if there are several keys.
    pub first: usize,
    pub digits: &'a [u8],
    pub part: Part,
}

impl Chains<'_> {
    /// The first step of the chain of `digit`, and the number of its steps.
    #[inline(always)]
    fn steps(&self, digit: u8) -> [u8; 2] {
        match self.part {
            Part::Front => [0, digit],
            Part::Back(end) => [digit, end - digit],
        }
    }

    /// Takes each node through its part of its chain.
    #[inline(always)]
    pub fn advance<H: ShortHash<Node = Node> + ?Sized>(&self, hash: &H, nodes: &mut [Node]) {
        let width = hash.width().min(Schedule::MAX_WIDTH);
        if width > 1 {
            return self
                .side_by_side(width, nodes, &|at, plan, nodes| hash.f_uneven(at, plan, nodes));
        }
        for (i, node) in nodes.iter_mut().enumerate() {
            let Some(&digit) = self.digits.get(i) else { break };
            let column = i & (self.keys.len() - 1);
            let row = self.first + (i >> self.keys.len().ilog2());
            let at = &Addresses::grid(self.keys[column].to(Kind::Chain, 0, row as u32), 0);
            let seed = self.seeds.get(column..=column).unwrap_or_default();
            let [first, count] = self.steps(digit);
            let steps = first.into()..u32::from(first) + u32::from(count);
            hash.f_chains(&at.under(seed), steps, slice::from_mut(node));
        }
    }

    /// Out of line, it is compiled once, and a device with one lane does not pay for its frame.
    #[inline(never)]
    fn side_by_side(&self, width: usize, nodes: &mut [Node], run: &Uneven) {
        let schedule = &mut Schedule::new(width);
        let keys = &mut Address::blanks::<MAX_KEYS>()[..self.keys.len()];
        let digits = self.digits[..nodes.len()].chunks(Schedule::MAX_CHAINS);
        for (window, (nodes, digits)) in
            nodes.chunks_mut(Schedule::MAX_CHAINS).zip(digits).enumerate()
        {
            let row = self.first + ((window * Schedule::MAX_CHAINS) >> keys.len().ilog2());
            for (at, key) in keys.iter_mut().zip(self.keys) {
                *at = key.to(Kind::Chain, 0, row as u32);
            }
            let at = &Addresses::columns(keys).under(self.seeds);
            let firsts = &mut [0; Schedule::MAX_CHAINS][..digits.len()];
            let counts = &mut [0; Schedule::MAX_CHAINS];
            for ((first, count), &digit) in firsts.iter_mut().zip(&mut *counts).zip(digits) {
                [*first, *count] = self.steps(digit);
            }
            // Long chains first go sixteen steps to a turn, which leaves each fewer than sixteen.
            if counts[..digits.len()].iter().fold(0, |all, count| all | count) >= 16 {
                schedule.plan(firsts, &counts.map(|count| count / 16), 16);
                run(at, schedule, nodes);
                for (first, count) in firsts.iter_mut().zip(&mut *counts) {
                    *first += *count / 16 * 16;
                    *count %= 16;
                }
            }
            schedule.plan(firsts, counts, 1);
            run(at, schedule, nodes);
        }
    }
}

/// A hash's `f_uneven`.
type Uneven<'a> = dyn Fn(&Addresses, &Schedule, &mut [Node]) + 'a;

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::hash::toy::Toy;

    #[test]
    fn any_number_of_lanes_gives_what_one_lane_gives() {
        let mut random = 1u32;
        for (rows, columns, end) in
            [(1, 1, 15), (35, 1, 15), (265, 1, 1), (26, 4, 255), (67, 16, 15)]
        {
            let digits = Vec::from_iter((0..rows * columns).map(|_| {
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                (random >> 24) as u8 & end
            }));
            let keys =
                Vec::from_iter((0..columns).map(|i| Address { key: 3 * i, ..<_>::default() }));
            let start = Vec::from_iter((0..digits.len()).map(|i| [i as u8; 32]));
            for part in [Part::Front, Part::Back(end)] {
                let chains = Chains { keys: &keys, seeds: &[], first: 0, digits: &digits, part };
                let [one, others @ ..] = [1, 2, 3, 8, 16, 64].map(|width| {
                    let mut nodes = start.clone();
                    chains.advance(&Toy(width), &mut nodes);
                    nodes
                });
                assert!(others.iter().all(|nodes| *nodes == one), "{rows} by {columns}");
            }
        }
    }
}
