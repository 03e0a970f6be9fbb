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
        history.note_write(ORIGINAL, &indices(index, end), &indices(index + 1, end));
    }
    assert_eq!(history.to_string(), "key a b\nused 0..1999999 of 1099511627776 by 0\n");
}

#[test]
fn a_backup_ends_where_its_key_now_does_or_where_a_spare_was_first_seen() {
    for (lines, usable) in [
        ("used 0..5 of 24 by 0", indices(5, 24)),
        ("used 24..25 of 32 by abc", indices(0, 24)),
        // The spare of an earlier release.
        ("used 0..5 of 24 by 0\nused 24..25 of 32 by 0", indices(5, 24)),
        // That spare alone cannot be told from a key that has signed 25 times.
        ("used 24..25 of 32 by 0", indices(25, 32)),
    ] {
        assert_eq!(read(lines).usable(ORIGINAL, &indices(0, 32)), usable, "{lines}");
    }
}

#[test]
fn a_split_that_took_all_leaves_nothing_to_any_backup() {
    let mut history = read("");
    history.note_write(ORIGINAL, &indices(5, 32), &indices(5, 5));
    for start in [2, 5] {
        assert!(history.usable(ORIGINAL, &indices(start, 32)).is_empty());
    }
    assert_eq!(history.usable(SPARE, &indices(5, 32)), indices(5, 32));
}

/// One of the keys that splits have made of one key, in its own file.
#[derive(Clone)]
struct Key {
    binding: Binding,
    indices: Range<Index>,
}

impl Key {
    fn new(file: usize, branch: Branch, indices: Range<Index>) -> Self {
        Self { binding: Binding { file: FileId([file as u64, 0]), branch }, indices }
    }

    fn write(&mut self, new: Range<Index>, history: &mut History) {
        history.note_write(self.binding.branch, &self.indices, &new);
        self.indices = new;
    }
}

#[test]
fn no_sound_key_is_ever_refused_and_no_backup_keeps_an_index_that_has_left_its_key() {
    let mut random = fastrand::Rng::with_seed(26);
    for _ in 0..300 {
        let history = &mut read("");
        // An earlier release has split it twice, and left the third key empty.
        let released = [indices(0, 6), indices(6, 12), indices(12, 12)].into_iter().enumerate();
        let mut keys = Vec::from_iter(released.map(|(file, own)| Key::new(file, ORIGINAL, own)));
        let mut backups = Vec::new();
        for _ in 0..20 {
            let count = keys.len();
            let chosen = random.usize(..count);
            let key = &mut keys[chosen];
            backups.push((chosen, key.clone()));
            let Range { start, end } = key.indices;
            let some = Index::from(random.u64(1..5)).min(end - start);
            match random.u8(..3) {
                0 => key.write(start + some..end, history),
                1 if start < end => {
                    let mut spare = Key::new(count, Branch(count as u64), end..end);
                    key.write(start..end - some, history);
                    spare.write(end - some..end, history);
                    keys.push(spare);
                }
                _ => {
                    history.note_adoption(key.binding, &key.indices);
                    key.write(start..end, history);
                }
            }
            for Key { binding, indices } in &keys {
                history.check_file(*binding, indices).unwrap();
                history.check_indices(binding.branch, indices).unwrap();
            }
            for (of, backup) in &backups {
                let usable = history.usable(backup.binding.branch, &backup.indices);
                let own = &keys[*of].indices;
                assert!(usable == *own || (usable.is_empty() && own.is_empty()), "{history}");
            }
        }
    }
}

#[test]
fn sound_lines_are_written_again_as_they_are_and_damaged_ones_dropped() {
    let last = "1606938044258990275541962092341162602522202993782792835301375";
    let sound = format!(
        "key a b\nused 7..{last} of {last} by abc\nemptied 1..2 by 0\nadopted 1 f of 9 by abc\n"
    );
    let damaged = "used 1..x of 9 by 0\nemptied ..2 by 0\n\0\0\0\nadopted 1 by 0\n";
    assert_eq!(read(&format!("{damaged}{sound}")).to_string(), sound);
}
