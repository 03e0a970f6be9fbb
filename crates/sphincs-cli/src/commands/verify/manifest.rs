//! Checks a manifest's signature, and only then reads the list and its files.

use std::iter;
use std::path::{Path, PathBuf};

use sphincs::manifest::{Entry, Name, View};

use super::check::Checker;
use super::selection::Selection;
use crate::digests::{self, Unread};
use crate::failure::{About, Failure, Failures, Result};
use crate::output::Inputs;
use crate::report::{Subject, Verified};
use crate::{input, listing, notes};

impl Checker<'_> {
    pub fn manifest(&self, list: &PathBuf, threads: usize) -> Result {
        let base = listing::base(self.args.folder.as_deref())?;
        let bytes = &mut Vec::new();
        let (signer, view) = match self.read_list(list, bytes) {
            Ok(read) => read,
            Err(failure) => return self.show_last(Subject::File(list), Err(failure)),
        };
        let own = Inputs::new([list, &self.args.signature_of(list)]);
        let selection = Selection::new(&view, base, &self.args.files, &own);
        let mut failures = Failures::default();
        failures.extend(self.show(Subject::File(list), Ok(signer)));

        // Only the list has a signature, and so an index.
        let signer = Verified { index: None, ..signer };
        let mut is_any_checked = false;
        let mut skipped_names = Vec::new();
        let mut chosen = view.entries().filter(|entry| selection.has(&entry.name)).peekable();
        let first = chosen.peek().map(|entry| entry.name.clone());
        for entries in digests::in_batches(chosen) {
            let files = Vec::from_iter(entries.iter().map(|entry| (&entry.name, entry.hash)));
            let digests = digests::of(base, &files, threads, self.report.quiet);
            for (entry, digest) in iter::zip(&entries, digests) {
                if self.args.ignore_missing && matches!(digest, Err(Unread::Missing)) {
                    skipped_names
                        .extend(selection.was_named(&entry.name).then(|| entry.name.clone()));
                    continue;
                }
                is_any_checked = true;
                let verdict = self.compare(list, entry, digest).map(|()| signer);
                failures.extend(self.show(Subject::Listed(&entry.name), verdict));
            }
        }

        if !is_any_checked && selection.failures.is_empty() {
            let (place, failure) = self.nothing_checked(list, first.as_ref());
            failures.extend(self.show(Subject::File(place), Err(failure)));
        } else if selection.failures.is_empty() {
            for folder in &selection.unlisted_folders {
                notes::warn(&format!(
                    "{}: the list has no file in this folder",
                    notes::name(folder)
                ));
            }
        }
        if !skipped_names.is_empty() {
            let names =
                notes::some_of(skipped_names.iter().map(|name| Subject::Listed(name).name()));
            notes::warn(&format!("named, but missing and skipped: {names}"));
        }
        for (path, failure) in selection.failures {
            failures.extend(self.show(Subject::File(&path), Err(failure)));
        }
        failures.worst()
    }

    /// Reads `list` into `bytes`, and parses it once its signature holds.
    fn read_list<'b>(
        &self,
        list: &Path,
        bytes: &'b mut Vec<u8>,
    ) -> Result<(Verified<'_>, View<'b>)> {
        *bytes = input::read_manifest(list)?;
        let signer = self.verify_contents(list, bytes)?;
        let view = View::parse(bytes).about(list)?;
        if view.entries().len() == 0 {
            return Err(Failure::new("the list has no files")).about(list);
        }
        Ok((signer, view))
    }

    /// Fails unless the file of `entry` was found to have its `digest`.
    fn compare(&self, list: &Path, entry: &Entry, digest: digests::Outcome) -> Result {
        let failure = match digest {
            Ok(digest) if digest == entry.digest => return Ok(()),
            Ok(_) => Failure::invalid_signature(format!(
                "the file is not the one that was signed: its {} differs from the list's",
                entry.hash
            )),
            Err(Unread::Failed(cause)) => Failure::new(cause),
            Err(unread @ Unread::Unfit(_)) => Failure::invalid_signature(unread.to_string()),
            Err(unread @ Unread::Missing) => {
                let hint = self.path_hint(list, &entry.name);
                let hint =
                    hint.as_deref().unwrap_or("; --ignore-missing skips files that you lack");
                Failure::invalid_signature(unread.to_string()).with_hint(hint)
            }
        };
        Err(failure.of(&Subject::Listed(&entry.name).name()))
    }

    /// Where no file was found to check, and why. `first` is the first that was asked for.
    fn nothing_checked(&self, list: &Path, first: Option<&Name>) -> (&Path, Failure) {
        let place = self.args.files.first().or(self.args.folder.as_ref());
        let place = place.map_or(Path::new("."), PathBuf::as_path);
        let cause = match first {
            Some(name) => {
                let hint = self.path_hint(list, name).unwrap_or_default();
                format!("every listed file is missing{hint}")
            }
            None => "the list has no file at this path".into(),
        };
        let failure = Failure::invalid_signature(format!("no file was checked: {cause}"));
        (place, failure.of(&notes::name(place)))
    }

    /// A hint, if the missing file `name` of `list` probably exists under another path.
    fn path_hint(&self, list: &Path, name: &Name) -> Option<String> {
        if name.as_path().as_os_str().as_encoded_bytes().contains(&b'\\') {
            return Some(
                "; if the list was made on Windows, its paths need / in place of \\".into(),
            );
        }
        let folder = list.parent().filter(|_| self.args.folder.is_none())?;
        folder.join(name.as_path()).exists().then(|| {
            format!(
                "; paths start from the current folder, so add -C {} to start them from the list's folder",
                notes::shell_word(folder)
            )
        })
    }
}
