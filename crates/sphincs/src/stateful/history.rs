//! The second guard: what this user's record knows of one seed. `docs/formats.md` specifies the lines.

use std::fmt;
use std::ops::Range;

use sphincs_core::Index;

use super::binding::{Binding, Branch};
use crate::disk::FileId;

/// What became of a key's indices.
#[derive(Default)]
pub(super) struct History {
    /// The algorithm and the fingerprint of the key that the rest is about.
    key: String,
    used: Vec<Used>,
    given: Vec<Given>,
    /// The files that `adopt` has moved a key away from.
    abandoned: Vec<Binding>,
}

/// The indices that one key has passed, whether it signed with them or skipped them.
///
/// A key goes through its indices in order, so one range covers them all, with those that other
/// users have taken in between. That keeps the record small.
struct Used {
    /// With `end`, it tells the keys of a split apart. Those of earlier releases share a branch.
    branch: Branch,
    end: Index,
    indices: Range<Index>,
}

/// The indices that a branch gave away in a split.
struct Given {
    by: Branch,
    indices: Range<Index>,
}

fn overlap(a: &Range<Index>, b: &Range<Index>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

impl History {
    /// Those of `indices` that a key of `branch` may still use: it ends before any that it gave
    /// away, and starts after any that have been used.
    pub(super) fn free(&self, branch: Branch, indices: &Range<Index>) -> Range<Index> {
        let mut free = indices.clone();
        for given in self.given.iter().filter(|given| given.by == branch) {
            if overlap(&given.indices, &free) {
                free.end = given.indices.start.max(free.start);
            }
        }
        for used in &self.used {
            if overlap(&used.indices, &free) {
                free.start = used.indices.end.min(free.end);
            }
        }
        free
    }

    /// Notes that a key of `branch` had the indices `old`, and now has `new`.
    pub(super) fn note_step(&mut self, branch: Branch, old: &Range<Index>, new: &Range<Index>) {
        if new.start > old.start {
            match self.used.iter_mut().find(|used| (used.branch, used.end) == (branch, new.end)) {
                Some(Used { indices, .. }) => {
                    *indices = indices.start.min(old.start)..indices.end.max(new.start);
                }
                None => {
                    self.used.push(Used { branch, end: new.end, indices: old.start..new.start })
                }
            }
        }
        let given = new.end..old.end;
        if !given.is_empty() && self.free(branch, &given).end == given.end {
            self.given.push(Given { by: branch, indices: given });
        }
    }

    /// Notes that a key was adopted at `new`. `old` is the binding that it had.
    pub(super) fn note_move(&mut self, old: Option<Binding>, new: Binding) {
        self.abandoned.extend(old.filter(|&old| !self.is_abandoned(old)));
        self.abandoned.retain(|&file| file != new);
    }

    pub(super) fn is_abandoned(&self, file: Binding) -> bool {
        self.abandoned.contains(&file)
    }

    /// The same history as that of `key`, unless another key has signed or been split in it.
    pub(super) fn of_key(self, key: String) -> Option<Self> {
        let is_unused = self.used.is_empty() && self.given.is_empty();
        (is_unused || self.key.is_empty() || self.key == key).then_some(Self { key, ..self })
    }

    /// Reads a page's `lines`. One that is damaged is left out.
    pub(super) fn read<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut history = Self::default();
        lines.for_each(|line| _ = history.read_line(line));
        history
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        let id = |word| u64::from_str_radix(word, 16).ok();
        match Vec::from_iter(line.split(' '))[..] {
            ["key", algorithm, fingerprint] => self.key = format!("{algorithm} {fingerprint}"),
            ["used", indices, "of", end, "by", branch] => self.used.push(Used {
                branch: Branch(id(branch)?),
                end: index(end)?,
                indices: range(indices)?,
            }),
            ["given", indices, "by", branch] => {
                self.given.push(Given { by: Branch(id(branch)?), indices: range(indices)? });
            }
            ["abandoned", first, second, "by", branch] => {
                let file = FileId([id(first)?, id(second)?]);
                self.abandoned.push(Binding { file, branch: Branch(id(branch)?) });
            }
            _ => {}
        }
        Some(())
    }
}

/// The index that `digits` write in decimal. No index has over 61 of them.
fn index(digits: &str) -> Option<Index> {
    if !(1..=61).contains(&digits.len()) {
        return None;
    }
    digits.chars().try_fold(Index::from(0), |tens, digit| {
        Some((tens << 3) + (tens << 1) + u64::from(digit.to_digit(10)?).into())
    })
}

fn range(text: &str) -> Option<Range<Index>> {
    let (start, end) = text.split_once("..")?;
    Some(index(start)?..index(end)?)
}

/// The text of its page.
impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "key {}", self.key)?;
        for Used { branch, end, indices } in &self.used {
            writeln!(f, "used {indices:?} of {end} by {:x}", branch.0)?;
        }
        for Given { by, indices } in &self.given {
            writeln!(f, "given {indices:?} by {:x}", by.0)?;
        }
        for Binding { file: FileId([first, second]), branch } in &self.abandoned {
            writeln!(f, "abandoned {first:x} {second:x} by {:x}", branch.0)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Branch = Branch(0xabc);

    fn indices(start: u64, end: u64) -> Range<Index> {
        start.into()..end.into()
    }

    #[test]
    fn a_million_signatures_between_another_users_take_one_line() {
        let mut history = History::default();
        let end = 1 << 40;
        for index in (0..2_000_000).step_by(2) {
            history.note_step(Branch::FIRST, &indices(index, end), &indices(index + 1, end));
        }
        assert_eq!(history.to_string(), "key \nused 0..1999999 of 1099511627776 by 0\n");
    }

    #[test]
    fn the_unused_indices_between_two_halves_stay_free() {
        // Keys of earlier releases were split without a record, and have one branch.
        for second in [SECOND, Branch::FIRST] {
            let mut history = History::default();
            history.note_step(Branch::FIRST, &indices(0, 24), &indices(5, 24));
            history.note_step(second, &indices(24, 32), &indices(25, 32));
            assert_eq!(history.free(Branch::FIRST, &indices(5, 24)), indices(5, 24));
            assert_eq!(history.free(Branch::FIRST, &indices(0, 32)), indices(25, 32));
        }
    }

    #[test]
    fn given_indices_are_lost_to_the_giver_alone_and_noted_once() {
        let mut history = History::default();
        for _ in 0..2 {
            history.note_step(Branch::FIRST, &indices(5, 32), &indices(5, 5));
        }
        assert_eq!(history.free(Branch::FIRST, &indices(5, 32)), indices(5, 5));
        assert_eq!(history.free(SECOND, &indices(5, 32)), indices(5, 32));
        assert_eq!(history.to_string(), "key \ngiven 5..32 by 0\n");
    }

    #[test]
    fn sound_lines_are_written_again_as_they_are_and_damaged_ones_dropped() {
        let last = "1606938044258990275541962092341162602522202993782792835301375";
        let sound = format!(
            "key a b\nused 7..{last} of {last} by abc\ngiven 1..2 by 0\nabandoned 1 f by abc\n"
        );
        let damaged = "used 1..x of 9 by 0\ngiven ..2 by 0\n\0\0\0\nabandoned 1 by 0\n";
        assert_eq!(History::read(format!("{damaged}{sound}").lines()).to_string(), sound);
    }
}
