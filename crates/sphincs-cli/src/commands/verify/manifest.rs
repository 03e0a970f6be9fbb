//! Checks a manifest's signature, and only then reads the list and its files.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use sphincs::Runtime;
use sphincs::manifest::{Folder, Name, Selection, View};

use super::check::Checker;
use crate::failure::{About, Failure, Result, refuse_if};
use crate::output::Inputs;
use crate::report::Subject;
use crate::{input, notes, progress};

fn is_missing(error: &sphincs::Error) -> bool {
    error.as_io().is_some_and(|error| error.kind() == io::ErrorKind::NotFound)
}

impl Checker<'_> {
    pub fn manifest(&self, list: &PathBuf, runtime: Runtime) -> Result {
        let base = input::base(self.args.folder.as_deref())?;
        // A glob also brings the list's own files, which are passed over.
        let own = Vec::from_iter(Inputs::new([list, &self.args.signature_of(list)]).0);
        let folder = &Folder::new(base, &own);
        if let Err(failure) = self.check_list(list, folder, runtime) {
            self.args.show(Subject::File(list), Err(failure));
        }
        Ok(())
    }

    /// It fails only for the list itself. Each file gets a line of its own.
    fn check_list(&self, list: &Path, folder: &Folder, runtime: Runtime) -> Result {
        let bytes = &input::read_manifest(list)?;
        let (signer, index) = self.verify_contents(list, bytes)?;
        let view = &View::parse(bytes).about(list)?;
        refuse_if(view.entries().len() == 0, "the list has no files").about(list)?;
        let selection = Selection::new(view, folder, &self.args.files);
        self.args.show(Subject::File(list), Ok((signer, index)));

        let mut is_any_checked = false;
        let mut skipped = Vec::new();
        let chosen = || view.entries().filter(|entry| selection.has(&entry.name));
        let runtime = &progress::watch(|| format!("Reading {} files", chosen().count()), runtime);
        for (name, verdict) in folder.check(chosen(), runtime) {
            let subject = Subject::Listed(name.as_path());
            if self.args.ignore_missing && verdict.as_ref().is_err_and(is_missing) {
                skipped.extend(selection.was_named(&name).then(|| subject.name()));
                continue;
            }
            is_any_checked = true;
            let verdict = verdict.map_err(|error| self.mismatch(list, &name, error));
            self.args.show(subject, verdict.map(|()| (signer, None)));
        }

        let is_all_listed = selection.failures.is_empty() && selection.unlisted.is_empty();
        if is_all_listed && !is_any_checked {
            self.show_nothing_checked(list, chosen().next().map(|entry| entry.name));
        } else if is_all_listed {
            for name in selection.unlisted_folders.iter().map(|folder| notes::name(folder)) {
                notes::warn(&format!("{name}: the list has no file in this folder"));
            }
        }
        if !skipped.is_empty() {
            let names = notes::some_of(skipped.into_iter());
            notes::warn(&format!("named, but missing and skipped: {names}"));
        }
        self.show_unlisted(view, selection);
        Ok(())
    }

    /// Why the listed file `name` fails.
    fn mismatch(&self, list: &Path, name: &Name, error: sphincs::Error) -> Failure {
        let failure = if is_missing(&error) {
            let hint = self.path_hint(list, name);
            let hint = hint.as_deref().unwrap_or("; --ignore-missing skips files that you lack");
            Failure::invalid_signature(error).with_hint(hint)
        } else {
            error.into()
        };
        failure.of(&notes::escaped(name.as_path()))
    }

    /// `first` is the first file that was asked for.
    fn show_nothing_checked(&self, list: &Path, first: Option<Name>) {
        let place = self.args.files.first().or(self.args.folder.as_ref());
        let place = place.map_or(Path::new("."), PathBuf::as_path);
        let cause = first.map_or("the list has no file at this path".into(), |name| {
            "every listed file is missing".to_owned()
                + &self.path_hint(list, &name).unwrap_or_default()
        });
        let failure = Failure::invalid_signature(format!("no file was checked: {cause}"));
        self.args.show(Subject::File(place), Err(failure).about(place));
    }

    fn show_unlisted(&self, view: &View, selection: Selection) {
        for (root, failed) in selection.failures {
            self.args.show(Subject::File(&root), Err(failed.into()));
        }
        // For the last part of each unlisted name, a listed file that has it too.
        let last_parts = selection.unlisted.iter().filter_map(|name| name.as_path().file_name());
        let mut hints = HashMap::<_, _>::from_iter(last_parts.map(|last| (last.to_owned(), None)));
        if !hints.is_empty() {
            for name in view.entries().map(|entry| entry.name) {
                if let Some(hint @ None) =
                    name.as_path().file_name().and_then(|last| hints.get_mut(last))
                {
                    *hint = Some(format!("; the list has {}", notes::escaped(name.as_path())));
                }
            }
        }
        for path in selection.unlisted.iter().map(Name::as_path) {
            let hint = path.file_name().and_then(|last| hints[last].as_deref()).unwrap_or_default();
            let failure = Failure::invalid_signature("the file is not listed").with_hint(hint);
            self.args.show(Subject::File(path), Err(failure).about(path));
        }
    }

    /// A hint, if the missing file `name` of `list` probably exists under another path.
    fn path_hint(&self, list: &Path, name: &Name) -> Option<String> {
        if name.as_path().as_os_str().as_encoded_bytes().contains(&b'\\') {
            return Some(
                "; if the list was made on Windows, its paths need / in place of \\".into(),
            );
        }
        let folder = list.parent().filter(|_| self.args.folder.is_none())?;
        let flag = folder.join(name.as_path()).exists().then(|| notes::shell_word(folder))?;
        Some(format!(
            "; paths start from the current folder, so add -C {flag} to start them from the list's folder"
        ))
    }
}
