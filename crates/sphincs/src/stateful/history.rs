//! The second guard: what this user's record knows of one seed. `docs/formats.md` specifies the lines.

use std::fmt;
use std::ops::Range;

use sphincs_core::Index;

use super::binding::{Binding, Branch};
use super::refusal::Refusal;
use crate::disk::FileId;

/// What became of a key's indices.
#[derive(Default)]
pub(super) struct History {
    /// The algorithm and the fingerprint of the key that the rest is about.
    key: String,
    used: Vec<Used>,
    given: Vec<Given>,
    adopted: Vec<Adopted>,
}

/// The indices that one key has signed with or skipped.
///
/// A key goes through its indices in order, so one range covers them all, even if other users have
/// taken some in between. That keeps the record small. An empty range still shows how far the key
/// has got.
struct Used {
    /// The branch and the end identify the key. The branch alone does not, since the spares of
    /// earlier releases all have the original's.
    branch: Branch,
    end: Index,
    indices: Range<Index>,
}

/// The indices that a key gave away in a split.
#[derive(PartialEq)]
struct Given {
    branch: Branch,
    /// The key's next index at the time.
    next: Index,
    indices: Range<Index>,
}

/// The file in which a key was last adopted.
struct Adopted {
    binding: Binding,
    end: Index,
}

fn overlap(a: &Range<Index>, b: &Range<Index>) -> bool {
    a.start < b.end && b.start < a.end
}

impl History {
    /// Those of its `indices` that a key of `branch` may still use.
    pub(super) fn free(&self, branch: Branch, indices: &Range<Index>) -> Range<Index> {
        let mut free = indices.clone();
        // A key from before a split ends where the spare starts. It starts below the spare, unless the
        // split took all that was left; then only their branches tell the two apart.
        for given in self.given.iter().filter(|given| given.branch == branch) {
            if indices.start < given.indices.start || indices.start == given.next {
                free.end = free.end.min(given.indices.start);
            }
        }
        // A spare also shows by its own signatures, if the split was made elsewhere.
        for used in &self.used {
            if used.branch != branch && indices.start < used.indices.start {
                free.end = free.end.min(used.indices.start);
            }
        }
        for used in &self.used {
            if overlap(&used.indices, &free) {
                free.start = used.indices.end.min(free.end);
            }
        }
        free
    }

    /// Fails unless a key of `branch` may use all its `indices`.
    pub(super) fn check_indices(
        &self,
        branch: Branch,
        indices: &Range<Index>,
    ) -> Result<(), Refusal> {
        match self.free(branch, indices) {
            free if free.start != indices.start => Err(Refusal::Used(free.start - 1.into())),
            free if free.end != indices.end => Err(Refusal::Given),
            _ => Ok(()),
        }
    }

    /// Fails if the key that ends at `end` was last adopted in another file than that of `binding`.
    pub(super) fn check_file(&self, binding: Binding, end: Index) -> Result<(), Refusal> {
        match self.adopted.iter().find(|adopted| adopted.is_of(binding.branch, end)) {
            Some(adopted) if adopted.binding != binding => Err(Refusal::AdoptedElsewhere),
            _ => Ok(()),
        }
    }

    /// Notes that a key of `branch` had the indices `old`, and now has `new`.
    pub(super) fn note_step(&mut self, branch: Branch, old: &Range<Index>, new: &Range<Index>) {
        let passed = old.start.min(new.start)..new.start;
        match self.used.iter_mut().find(|used| used.branch == branch && used.end == new.end) {
            Some(Used { indices, .. }) => {
                *indices = indices.start.min(passed.start)..indices.end.max(passed.end);
            }
            None if new.start == 0.into() => {}
            None => self.used.push(Used { branch, end: new.end, indices: passed }),
        }
        let given = Given { branch, next: old.start, indices: new.end..old.end };
        if !given.indices.is_empty() && !self.given.contains(&given) {
            self.given.push(given);
            // That line refuses the other copies from now on.
            self.adopted.retain(|adopted| !adopted.is_of(branch, old.end));
        }
    }

    /// Notes that the key that ends at `end` now lives in the file of `binding`.
    pub(super) fn note_adoption(&mut self, binding: Binding, end: Index) {
        self.adopted.retain(|adopted| !adopted.is_of(binding.branch, end));
        self.adopted.push(Adopted { binding, end });
    }

    /// The history of `key` in the `lines` of its seed's file. A damaged line is left out. Fails if
    /// another key of that seed has signed or been split.
    pub(super) fn read<'a>(
        key: String,
        lines: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Refusal> {
        let mut history = Self { key: key.clone(), ..Self::default() };
        lines.for_each(|line| _ = history.read_line(line));
        if history.key == key {
            Ok(history)
        } else if history.used.is_empty() && history.given.is_empty() {
            Ok(Self { key, ..Self::default() })
        } else {
            Err(Refusal::UsedSeed)
        }
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        let hex = |word| u64::from_str_radix(word, 16).ok();
        match Vec::from_iter(line.split(' '))[..] {
            ["key", algorithm, fingerprint] => self.key = format!("{algorithm} {fingerprint}"),
            ["used", indices, "of", end, "by", branch] => self.used.push(Used {
                branch: Branch(hex(branch)?),
                end: index(end)?,
                indices: range(indices)?,
            }),
            ["given", indices, "at", next, "by", branch] => self.given.push(Given {
                branch: Branch(hex(branch)?),
                next: index(next)?,
                indices: range(indices)?,
            }),
            ["adopted", first, second, "of", end, "by", branch] => {
                let file = FileId([hex(first)?, hex(second)?]);
                let binding = Binding { file, branch: Branch(hex(branch)?) };
                self.adopted.push(Adopted { binding, end: index(end)? });
            }
            _ => {}
        }
        Some(())
    }
}

impl Adopted {
    fn is_of(&self, branch: Branch, end: Index) -> bool {
        self.binding.branch == branch && self.end == end
    }
}

/// The index that `digits` write in decimal. No index has over 61 of them.
fn index(digits: &str) -> Option<Index> {
    if !(1..=61).contains(&digits.len()) {
        return None;
    }
    let times_ten = |index: Index| (index << 3) + (index << 1);
    digits.chars().try_fold(Index::from(0), |index, digit| {
        Some(times_ten(index) + u64::from(digit.to_digit(10)?).into())
    })
}

fn range(text: &str) -> Option<Range<Index>> {
    let (start, end) = text.split_once("..")?;
    Some(index(start)?..index(end)?)
}

/// The text of its file.
impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "key {}", self.key)?;
        for Used { branch, end, indices } in &self.used {
            writeln!(f, "used {}..{} of {end} by {:x}", indices.start, indices.end, branch.0)?;
        }
        for Given { branch, next, indices } in &self.given {
            writeln!(f, "given {}..{} at {next} by {:x}", indices.start, indices.end, branch.0)?;
        }
        for Adopted { binding, end } in &self.adopted {
            let [first, second] = binding.file.0;
            writeln!(f, "adopted {first:x} {second:x} of {end} by {:x}", binding.branch.0)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGINAL: Branch = Branch::ORIGINAL;
    const SPARE: Branch = Branch(0xabc);

    fn indices(start: u64, end: u64) -> Range<Index> {
        start.into()..end.into()
    }

    fn read(text: &str) -> History {
        History::read("a b".into(), text.lines()).unwrap()
    }

    #[test]
    fn a_million_signatures_between_another_users_take_one_line() {
        let mut history = read("");
        let end = 1 << 40;
        for index in (0..2_000_000).step_by(2) {
            history.note_step(ORIGINAL, &indices(index, end), &indices(index + 1, end));
        }
        assert_eq!(history.to_string(), "key a b\nused 0..1999999 of 1099511627776 by 0\n");
    }

    #[test]
    fn a_backup_ends_before_a_spare_or_passes_one_that_could_be_its_own_future() {
        // The second is how an earlier release's spare shows.
        for (spare, free) in [(SPARE, indices(5, 24)), (ORIGINAL, indices(25, 32))] {
            let mut history = read("");
            history.note_step(ORIGINAL, &indices(0, 24), &indices(5, 24));
            history.note_step(spare, &indices(24, 32), &indices(25, 32));
            assert_eq!(history.free(ORIGINAL, &indices(5, 24)), indices(5, 24));
            assert_eq!(history.free(ORIGINAL, &indices(0, 32)), free);
        }
    }

    #[test]
    fn given_indices_are_lost_to_the_giver_alone() {
        let all = read("given 5..32 at 5 by 0");
        assert_eq!(all.free(ORIGINAL, &indices(5, 32)), indices(5, 5));
        assert_eq!(all.free(SPARE, &indices(5, 32)), indices(5, 32));
        let some = read("given 24..32 at 5 by 0");
        assert_eq!(some.free(ORIGINAL, &indices(9, 32)), indices(9, 24));
        assert_eq!(some.free(ORIGINAL, &indices(24, 32)), indices(24, 32));
    }

    #[test]
    fn sound_lines_are_written_again_as_they_are_and_damaged_ones_dropped() {
        let last = "1606938044258990275541962092341162602522202993782792835301375";
        let sound = format!(
            "key a b\nused 7..{last} of {last} by abc\ngiven 1..2 at 0 by 0\nadopted 1 f of 9 by abc\n"
        );
        let damaged = "used 1..x of 9 by 0\ngiven ..2 at 0 by 0\n\0\0\0\nadopted 1 by 0\n";
        assert_eq!(read(&format!("{damaged}{sound}")).to_string(), sound);
    }
}
