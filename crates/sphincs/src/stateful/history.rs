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
    emptied: Vec<Emptied>,
    adopted: Vec<Adopted>,
}

/// How far one key has got, and where it ends. A split lowers its end.
///
/// A key goes through its indices in order, so one range covers all that it has signed with or
/// skipped, even if other users took some in between. That keeps the record small.
struct Used {
    /// The branch and the end identify a key that has indices. The branch alone does not, since the
    /// spares of earlier releases all have the original's.
    branch: Branch,
    end: Index,
    indices: Range<Index>,
}

/// A split that took all of a key's indices. The spare then has the very range that the key had, so
/// only its branch tells it from a backup of the key.
struct Emptied {
    branch: Branch,
    indices: Range<Index>,
}

/// The file in which a key was last adopted.
struct Adopted {
    binding: Binding,
    end: Index,
}

/// An empty range overlaps one that has indices on both sides of it.
fn overlap(a: &Range<Index>, b: &Range<Index>) -> bool {
    a.start < b.end && b.start < a.end
}

impl History {
    /// Those of its `indices` that a key of `branch` may still use.
    pub(super) fn usable(&self, branch: Branch, indices: &Range<Index>) -> Range<Index> {
        let mut usable = indices.clone();
        // A key from before a split must stop where its own branch now ends, and where a spare begins.
        for used in &self.used {
            let boundary = if used.branch == branch { used.end } else { used.indices.start };
            if usable.start < boundary {
                usable.end = usable.end.min(boundary);
            }
        }
        // It must start after all that has been used.
        for used in &self.used {
            if overlap(&used.indices, &usable) {
                usable.start = used.indices.end.min(usable.end);
            }
        }
        let took_all = |split: &Emptied| split.branch == branch && overlap(&split.indices, &usable);
        if self.emptied.iter().any(took_all) {
            usable.end = usable.start;
        }
        usable
    }

    /// Fails unless a key of `branch` may use all its `indices`.
    pub(super) fn check_indices(
        &self,
        branch: Branch,
        indices: &Range<Index>,
    ) -> Result<(), Refusal> {
        match self.usable(branch, indices) {
            usable if usable.start != indices.start => Err(Refusal::Used(usable.start - 1.into())),
            usable if usable.end != indices.end => Err(Refusal::Given),
            _ => Ok(()),
        }
    }

    /// Fails if the key with these `indices` was last adopted in another file than that of `binding`.
    pub(super) fn check_file(
        &self,
        binding: Binding,
        indices: &Range<Index>,
    ) -> Result<(), Refusal> {
        match self.adopted.iter().find(|adopted| adopted.is_of(binding.branch, indices)) {
            Some(adopted) if adopted.binding != binding => Err(Refusal::AdoptedElsewhere),
            _ => Ok(()),
        }
    }

    /// Notes that a key of `branch` had the indices `old`, and now has `new`.
    pub(super) fn note_write(&mut self, branch: Branch, old: &Range<Index>, new: &Range<Index>) {
        if new.end < old.end {
            // The other copies still have the old end, which is enough to refuse them.
            self.adopted.retain(|adopted| !adopted.is_of(branch, old));
        }
        let consumed = old.start.min(new.start)..new.start;
        if consumed.is_empty() && new.is_empty() {
            // Its end may now be that of its neighbour, whose line must stay as it is.
            self.emptied
                .extend((!old.is_empty()).then(|| Emptied { branch, indices: old.clone() }));
            return;
        }
        let is_own = |used: &&mut Used| {
            let has_its_end = used.end == old.end || used.end == new.end;
            used.branch == branch && has_its_end && used.indices.end <= new.start
        };
        match self.used.iter_mut().find(is_own) {
            Some(used) => {
                used.end = new.end;
                used.indices = used.indices.start.min(consumed.start)..consumed.end;
            }
            None => self.used.push(Used { branch, end: new.end, indices: consumed }),
        }
    }

    /// Notes that the key with these `indices` now lives in the file of `binding`.
    pub(super) fn note_adoption(&mut self, binding: Binding, indices: &Range<Index>) {
        self.adopted.retain(|adopted| !adopted.is_of(binding.branch, indices));
        self.adopted.extend((!indices.is_empty()).then_some(Adopted { binding, end: indices.end }));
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
        } else if history.is_unused() {
            Ok(Self { key, ..Self::default() })
        } else {
            Err(Refusal::UsedSeed)
        }
    }

    /// Whether no key of its seed has been written to.
    #[cfg(feature = "lms")]
    pub(super) fn is_blank(&self) -> bool {
        self.used.is_empty() && self.emptied.is_empty() && self.adopted.is_empty()
    }

    fn is_unused(&self) -> bool {
        self.emptied.is_empty() && self.used.iter().all(|used| used.indices.end == 0.into())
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
            ["emptied", indices, "by", branch] => {
                self.emptied
                    .push(Emptied { branch: Branch(hex(branch)?), indices: range(indices)? });
            }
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
    fn is_of(&self, branch: Branch, indices: &Range<Index>) -> bool {
        self.binding.branch == branch && self.end == indices.end && !indices.is_empty()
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
        for Emptied { branch, indices } in &self.emptied {
            writeln!(f, "emptied {}..{} by {:x}", indices.start, indices.end, branch.0)?;
        }
        for Adopted { binding, end } in &self.adopted {
            let [first, second] = binding.file.0;
            writeln!(f, "adopted {first:x} {second:x} of {end} by {:x}", binding.branch.0)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
