//! Which lane takes which step of chains that differ in length.
//!
//! The chains are sorted by length and cut into groups that fill the lanes. The steps that all of a
//! group have in common, their last ones, take a single turn, in which its nodes stay in registers.
//!
//! What comes before those goes a step to a turn, by McNaughton's wrap-around rule ("Scheduling with
//! Deadlines and Loss Functions"): lay the pieces end to end, and cut the line into one equal share
//! per lane. A piece that a cut falls in is begun by the later lane, in its first turns, and
//! finished by the earlier one, in its last. No share is shorter than the longest piece, so the two
//! never overlap.

use core::slice::Chunks;

/// The longest chain, and so the most turns that wrap around.
const MAX_LEN: usize = 15;

const MAX_GROUPS: usize = Schedule::MAX_CHAINS / 2;
const MAX_WRAPPED: usize = MAX_LEN * Schedule::MAX_WIDTH;

/// A lane's work in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    /// The number of a node in its table, and of its call in the table's addresses.
    pub chain: u8,
    /// The first step to take.
    pub step: u8,
}

/// Chains of different lengths, shared out so that lanes idle as little as possible.
///
/// In each turn every lane takes one chain through that turn's [`steps`](Self::steps). The lengths
/// are public: they are the digits of a value that the verifier computes too.
pub struct Schedule {
    /// Turn by turn, each task's step above its chain.
    tasks: [u16; MAX_WRAPPED + Self::MAX_CHAINS],
    steps: [u8; MAX_LEN + MAX_GROUPS],
    chains: usize,
    width: usize,
    turns: usize,
    /// The turns that wrap around, and their tasks.
    wrapped_turns: usize,
    wrapped_tasks: usize,
    /// Whether all chains end with the same step.
    end_together: bool,
}

/// A counting sort: the numbers of the chains, longest first.
///
/// The counters are the bytes of one number, since in memory each would wait for the last store. One
/// can overflow only into those of shorter lengths, which then have no chains.
fn sort(lengths: &[u8], order: &mut ByChain<u8>) {
    const ONES: [u128; MAX_LEN + 1] = {
        let mut ones = [1; _];
        let mut byte = 0;
        while byte <= MAX_LEN {
            ones[byte] <<= 8 * byte;
            byte += 1;
        }
        ones
    };
    let bytes = lengths.iter().map(|&len| !usize::from(len) & MAX_LEN);
    let counts = bytes.clone().fold(0u128, |counts, byte| counts.wrapping_add(ONES[byte]));
    // Each byte becomes the sum of those below it.
    let mut places = counts.wrapping_mul((u128::MAX / 0xff) << 8);
    for (chain, byte) in bytes.enumerate() {
        order[usize::from(places.to_le_bytes()[byte])] = chain as u8;
        places = places.wrapping_add(ONES[byte]);
    }
}

/// A value for each chain. Any `u8` is in its bounds.
type ByChain<T> = [T; Schedule::MAX_CHAINS];

/// The chain of each task that wraps around.
type Line = [u8; (MAX_WRAPPED + MAX_LEN + 1).next_power_of_two()];

/// Lays what the chains of `groups` do not have in `common` end to end.
#[inline]
fn lay_out(groups: Chunks<u8>, lengths: &ByChain<u8>, common: &[u8]) -> Line {
    let mut line: Line = [0; _];
    let mut end = 0;
    for (group, &common) in groups.zip(common) {
        for &chain in group {
            // A fixed length spares a branch that could not be predicted.
            line[end..][..=MAX_LEN].fill(chain);
            end += usize::from(lengths[usize::from(chain)] - common);
        }
    }
    line
}

impl Schedule {
    pub(crate) const MAX_CHAINS: usize = 256;
    pub(crate) const MAX_WIDTH: usize = 32;

    /// An empty schedule for two to [`MAX_WIDTH`](Self::MAX_WIDTH) lanes.
    #[inline]
    pub(crate) fn new(width: usize) -> Self {
        Self {
            tasks: [0; _],
            steps: [0; _],
            chains: 0,
            width,
            turns: 0,
            wrapped_turns: 0,
            wrapped_tasks: 0,
            end_together: false,
        }
    }

    /// Shares out chains that start at the steps `firsts`, and have `lengths` of up to 15 times
    /// `unit` steps.
    pub(crate) fn plan(&mut self, firsts: &[u8], lengths: &ByChain<u8>, unit: u8) {
        self.chains = firsts.len();
        let used = &lengths[..self.chains];
        let ends = firsts.iter().zip(used).map(|(first, len)| first + len * unit);
        self.end_together = ends.clone().fold(0, u8::max) == ends.fold(u8::MAX, u8::min);

        let order = &mut [0; _];
        sort(used, order);
        let groups = order[..self.chains].chunks(self.width);
        let common = &mut [0; MAX_GROUPS];
        self.divide(groups.clone(), lengths, common);

        let next: &mut ByChain<u16> = &mut [0; _];
        for ((task, &first), chain) in next.iter_mut().zip(firsts).zip(0u16..) {
            *task = u16::from(first) << 8 | chain;
        }
        self.wrap(&lay_out(groups.clone(), lengths, common), next, unit);

        self.steps[..MAX_LEN].fill(unit);
        self.turns = self.wrapped_turns;
        for (group, &common) in groups.zip(&*common).filter(|(_, n)| **n > 0) {
            let tasks = self.tasks[self.turns * self.width..].iter_mut();
            tasks.zip(group).for_each(|(task, &chain)| *task = next[usize::from(chain)]);
            self.steps[self.turns] = common * unit;
            self.turns += 1;
        }
    }

    /// Decides how much of their `lengths` each of `groups` takes in `common`, and how much wraps.
    fn divide(&mut self, groups: Chunks<u8>, lengths: &ByChain<u8>, common: &mut [u8]) {
        let len = |chain: &u8| lengths[usize::from(*chain)];
        let mut in_common = 0;
        let mut longest_piece = 0;
        for (group, common) in groups.clone().zip(&mut *common) {
            *common = group.get(self.width - 1).map_or(0, len);
            in_common += u16::from(*common);
            longest_piece = longest_piece.max(len(&group[0]) - *common);
        }
        let total: u16 = lengths[..self.chains].iter().map(|&len| u16::from(len)).sum();
        let longest = groups.clone().next().map_or(0, |group| len(&group[0]));
        let time = total.div_ceil(self.width as u16).max(longest.into());
        // While a long piece would leave lanes idle, the group with the shortest gives them work.
        while in_common + u16::from(longest_piece) > time
            && let Some((group, common)) = (groups.clone().zip(&mut *common))
                .filter(|(_, common)| **common > 0)
                .min_by_key(|(group, common)| len(&group[0]) - **common)
        {
            *common -= 1;
            in_common -= 1;
            longest_piece = longest_piece.max(len(&group[0]) - *common);
        }
        self.wrapped_turns = (time - in_common).into();
        self.wrapped_tasks = usize::from(total) - self.width * usize::from(in_common);
    }

    /// Cuts `line` into the turns that wrap around, and moves each chain's `next` task past them.
    fn wrap(&mut self, line: &Line, next: &mut ByChain<u16>, unit: u8) {
        for turn in 0..self.wrapped_turns {
            let tasks = &mut self.tasks[turn * self.width..][..self.width];
            let mut place = turn;
            for lane in 0..tasks.len() {
                if place >= self.wrapped_tasks {
                    tasks[lane] = tasks[0];
                    continue;
                }
                let next = &mut next[usize::from(line[place % line.len()])];
                tasks[lane] = *next;
                *next += u16::from(unit) << 8;
                place += self.wrapped_turns;
            }
        }
    }

    /// The number of lanes, which is the hash's [`width`](crate::ShortHash::width), up to 32.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of chains. Every [`Task::chain`] is below it, which `unsafe` code may rely on.
    #[inline(always)]
    pub fn chains(&self) -> usize {
        self.chains
    }

    /// The number of turns.
    #[inline(always)]
    pub fn turns(&self) -> usize {
        self.turns
    }

    /// The steps that each task of `turn` takes.
    #[inline(always)]
    pub fn steps(&self, turn: usize) -> u32 {
        self.steps[turn].into()
    }

    /// Whether all the tasks of `turn` are known to start with the same step.
    #[inline(always)]
    pub fn is_in_step(&self, turn: usize) -> bool {
        self.end_together && turn >= self.wrapped_turns
    }

    /// The task of each lane in `turn`. A lane that has none repeats the first lane's, so a turn
    /// must read all its nodes before it writes any.
    ///
    /// `width` must be the schedule's. Given as a constant, it spares the checks of each lane.
    #[inline(always)]
    pub fn tasks(&self, width: usize, turn: usize) -> impl Fn(usize) -> Task + Copy {
        assert!(width == self.width && turn < self.turns);
        let tasks = &self.tasks[turn * width..][..width];
        #[inline(always)]
        move |lane| {
            let [chain, step] = tasks[lane].to_le_bytes();
            Task { chain, step }
        }
    }

    /// How many lanes, from the first on, have a task of their own in `turn`.
    pub(crate) fn busy(&self, turn: usize) -> usize {
        if turn < self.wrapped_turns {
            (self.wrapped_tasks - turn).div_ceil(self.wrapped_turns)
        } else {
            self.width
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn every_step_is_taken_once_and_in_order_in_the_least_time() {
        let mut random = 1u32;
        let mut nibble = || {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (random >> 28) as u8
        };
        for width in 2..=Schedule::MAX_WIDTH {
            let schedule = &mut Schedule::new(width);
            for (count, case) in (1..=Schedule::MAX_CHAINS).flat_map(|n| [0, 1, 2].map(|i| (n, i)))
            {
                let lengths =
                    Vec::from_iter((0..count).map(|_| [nibble(), 15, nibble() / 15 * 9][case]));
                let unit = if count % 2 == 0 { 16 } else { 1 };
                let first = |len| if count % 3 == 0 { (15 - len) * unit } else { nibble() };
                let mut next = Vec::from_iter(lengths.iter().copied().map(first));
                let ends = Vec::from_iter((0..count).map(|i| next[i] + lengths[i] * unit));
                let padded = core::array::from_fn(|i| lengths.get(i).copied().unwrap_or(7));
                schedule.plan(&next, &padded, unit);

                let mut time = 0;
                for turn in 0..schedule.turns() {
                    let tasks = Vec::from_iter((0..width).map(schedule.tasks(width, turn)));
                    let (own, repeated) = tasks.split_at(schedule.busy(turn));
                    assert!(repeated.iter().all(|task| *task == own[0]));
                    assert!(own.iter().all(|task| task.step == next[usize::from(task.chain)]));
                    let is_in_step = own.iter().all(|task| task.step == own[0].step);
                    assert!(is_in_step || !schedule.is_in_step(turn));
                    let steps = schedule.steps(turn) as u8;
                    own.iter().for_each(|task| next[usize::from(task.chain)] += steps);
                    time += usize::from(steps / unit);
                }
                assert_eq!(next, ends, "{lengths:?} on {width} lanes");
                let total: usize = lengths.iter().map(|&len| usize::from(len)).sum();
                let longest = usize::from(*lengths.iter().max().unwrap());
                assert_eq!(time, total.div_ceil(width).max(longest), "{lengths:?} on {width}");
            }
        }
    }
}
