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

use core::hint::select_unpredictable;

/// The longest chain, and so the most turns that wrap around.
const MAX_LEN: usize = 15;

/// A piece's turns are written all at once, whatever their number. That spares a branch which
/// could not be predicted, and later pieces overwrite the excess.
const STROKE: usize = MAX_LEN + 1;

const MAX_GROUPS: usize = Schedule::MAX_CHAINS / 2;

const LINE_LEN: usize = Schedule::MAX_CHAINS + (Schedule::MAX_WIDTH + 2) * (MAX_LEN + STROKE);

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
    /// Lane by lane, each task's step above its chain.
    line: [u16; LINE_LEN],
    steps: [u8; MAX_LEN + MAX_GROUPS],
    width: usize,
    pitch: usize,
    turns: usize,
    /// The turns that wrap around, and their tasks.
    wrapped_turns: usize,
    wrapped_tasks: usize,
    /// Whether all chains end with the same step.
    end_together: bool,
}

/// How far apart the lanes are in the line.
#[inline(always)]
const fn pitch(width: usize) -> usize {
    MAX_LEN + STROKE + Schedule::MAX_CHAINS / width
}

#[derive(Clone, Copy)]
struct Chain {
    number: u8,
    len: u8,
}

/// A counting sort, longest first.
fn sort(lengths: &[u8], sorted: &mut [Chain; Schedule::MAX_CHAINS]) {
    let mut places = [0u32; STROKE];
    lengths.iter().for_each(|&len| places[usize::from(len) % STROKE] += 1);
    places.iter_mut().rfold(0, |longer, place| longer + core::mem::replace(place, longer));
    for (number, &len) in lengths.iter().enumerate() {
        let place = &mut places[usize::from(len) % STROKE];
        sorted[*place as usize % Schedule::MAX_CHAINS] = Chain { number: number as u8, len };
        *place += 1;
    }
}

impl Schedule {
    pub(crate) const MAX_CHAINS: usize = 256;
    pub(crate) const MAX_WIDTH: usize = 32;

    /// An empty schedule for two to [`MAX_WIDTH`](Self::MAX_WIDTH) lanes.
    #[inline]
    pub(crate) fn new(width: usize) -> Self {
        Self {
            line: [0; _],
            steps: [0; _],
            width,
            pitch: pitch(width),
            turns: 0,
            wrapped_turns: 0,
            wrapped_tasks: 0,
            end_together: false,
        }
    }

    /// Shares out chains that start at the steps `firsts`, and have `lengths` of up to 15 times
    /// `unit` steps.
    pub(crate) fn plan(&mut self, firsts: &[u8], lengths: &[u8], unit: u8) {
        let mut ends = firsts.iter().zip(lengths).map(|(first, len)| first + len * unit);
        let end = ends.next().unwrap_or(0);
        self.end_together = ends.fold(0, |differences, other| differences | other ^ end) == 0;

        let sorted = &mut [Chain { number: 0, len: 0 }; Self::MAX_CHAINS];
        sort(lengths, sorted);
        let sorted = &sorted[..lengths.len()];
        let common = &mut [0; MAX_GROUPS];
        self.divide(sorted, lengths.iter().map(|&len| u16::from(len)).sum(), common);
        self.wrap(sorted, common, firsts, unit);

        self.steps[..MAX_LEN].fill(unit);
        self.turns = self.wrapped_turns;
        for (group, &common) in sorted.chunks(self.width).zip(&*common).filter(|(_, n)| **n > 0) {
            for (lane, chain) in group.iter().enumerate() {
                let step = firsts[usize::from(chain.number)] + (chain.len - common) * unit;
                self.line[lane * self.pitch + self.turns] =
                    u16::from_le_bytes([chain.number, step]);
            }
            self.steps[self.turns] = common * unit;
            self.turns += 1;
        }
    }

    /// Decides how much of the `total` length each group takes in `common`, and how much wraps.
    fn divide(&mut self, sorted: &[Chain], total: u16, common: &mut [u8]) {
        let groups = sorted.chunks(self.width);
        let mut in_common = 0;
        let mut longest_piece = 0;
        for (group, common) in groups.clone().zip(&mut *common) {
            *common = group.get(self.width - 1).map_or(0, |shortest| shortest.len);
            in_common += u16::from(*common);
            longest_piece = longest_piece.max(group[0].len - *common);
        }
        // While a long piece would leave lanes idle, the group with the shortest gives them work.
        let longest = sorted.first().map_or(0, |chain| chain.len);
        let time = total.div_ceil(self.width as u16).max(longest.into());
        while in_common + u16::from(longest_piece) > time
            && let Some((group, common)) = (groups.clone().zip(&mut *common))
                .filter(|(_, common)| **common > 0)
                .min_by_key(|(group, common)| group[0].len - **common)
        {
            *common -= 1;
            in_common -= 1;
            longest_piece = longest_piece.max(group[0].len - *common);
        }
        self.wrapped_turns = (time - in_common).into();
        self.wrapped_tasks = usize::from(total) - self.width * usize::from(in_common);
    }

    /// Writes the turns that wrap around.
    fn wrap(&mut self, sorted: &[Chain], common: &[u8], firsts: &[u8], unit: u8) {
        let Self { width, pitch, wrapped_turns: turns, .. } = *self;
        if turns == 0 {
            return;
        }
        let ramp: [u16; STROKE] = core::array::from_fn(|i| (i as u16 * u16::from(unit)) << 8);
        let mut write = |at: usize, chain: u8, step: u8| {
            let task = u16::from_le_bytes([chain, step]);
            let stroke = &mut self.line[at.min(LINE_LEN - STROKE)..][..STROKE];
            stroke.copy_from_slice(&ramp.map(|later| later.wrapping_add(task)));
        };
        let mut lane = 0;
        let mut turn = 0;
        for (group, &common) in sorted.chunks(width).zip(common) {
            for chain in group.iter().take_while(|chain| chain.len > common) {
                let first = firsts[usize::from(chain.number)];
                let end = turn + usize::from(chain.len - common);
                let beyond = end.saturating_sub(turns);
                write(lane + turn, chain.number, first + beyond as u8 * unit);
                write(lane + pitch, chain.number, first);
                lane += select_unpredictable(end >= turns, pitch, 0);
                turn = select_unpredictable(end >= turns, beyond, end);
            }
        }
        while lane < width * pitch {
            self.line.copy_within(turn..turn + STROKE, lane + turn);
            lane += pitch;
            turn = 0;
        }
    }

    /// The number of lanes, which is the hash's [`width`](crate::ShortHash::width), up to 32.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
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
    /// `width` must be the schedule's. Given as a constant, it makes each task a single load.
    #[inline(always)]
    pub fn tasks(&self, width: usize, turn: usize) -> impl Fn(usize) -> Task + Copy {
        assert_eq!(width, self.width);
        let line = &self.line[turn..][..(width - 1) * pitch(width) + 1];
        #[inline(always)]
        move |lane| {
            let [chain, step] = line[lane * pitch(width)].to_le_bytes();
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
                schedule.plan(&next, &lengths, unit);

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
