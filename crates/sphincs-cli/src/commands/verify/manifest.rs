//! Checks a manifest's signature, and only then reads the list and its files.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use sphincs::manifest::{Manifest, Name};

use super::check::Checker;
use crate::digests::{self, Unread};
use crate::failure::{About, Failure, Result, keep_going};
use crate::output::Inputs;
use crate::report::Subject;
use crate::{input, listing, notes};

/// What the arguments ask for.
#[derive(Default)]
struct Selection {
    listed: BTreeSet<Name>,
    /// What cannot be checked, and why.
    others: Vec<(PathBuf, Failure)>,
}

/// The files at and beneath `roots`, whether they are on the disk, in the list or in both. A glob
/// also brings the list's `own` files.
fn select(manifest: &Manifest, roots: &[PathBuf], own: &Inputs) -> Selection {
    let mut selection = Selection::default();
    let mut unlisted = BTreeSet::new();
    let mut folders = HashSet::new();
    for root in roots {
        if let Err(failure) = listing::check_root(root) {
            selection.others.push((root.clone(), Failure::invalid_signature(failure.message())));
            continue;
        }
        folders.insert(Name::new(root).map_or(PathBuf::new(), |name| name.as_path().into()));
        for found in listing::walk(root) {
            match found.and_then(|found| Ok((found.name()?, found))) {
                Ok((name, found)) if manifest.get(&name).is_none() && !found.is_among(own) => {
                    unlisted.insert(name);
                }
                Ok(_) => {}
                Err(failure) => selection.others.push((root.clone(), failure)),
            }
        }
    }
    for name in manifest.names() {
        if let Some(root) = name.as_path().ancestors().find(|path| folders.contains(*path)) {
            selection.listed.insert(name.clone());
            // A folder that is gone was taken for a file.
            if let Ok(root) = Name::new(root) {
                unlisted.remove(&root);
            }
        }
    }
    let is_signature = |path: &Path| {
        let signed = Name::new(&path.with_extension(""));
        path.extension().is_some_and(|end| end == "sig")
            && signed.is_ok_and(|name| selection.listed.contains(&name) || unlisted.contains(&name))
    };
    let paths = unlisted.iter().map(Name::as_path).filter(|path| !is_signature(path));
    let refusal =
        |path| Failure::invalid_signature("the file is not listed").of(&notes::name(path));
    let unlisted = Vec::from_iter(paths.map(|path| (path.to_owned(), refusal(path))));
    selection.others.extend(unlisted);
    selection
}

/// Tells a file that is only beside its `list` from one that is lost.
fn hint(list: &Path, name: &Name) -> &'static str {
    let is_beside = list.parent().is_some_and(|folder| folder.join(name.as_path()).exists());
    match is_beside && !name.as_path().exists() {
        true => "; paths start from the current folder, so run this in the list's",
        false => "",
    }
}

impl Checker<'_> {
    pub fn manifest(&self, list: &PathBuf, threads: usize) -> Result {
        let read = || {
            let bytes = input::read_manifest(list)?;
            let signer = self.contents(list, &bytes)?;
            let manifest = Manifest::parse(&bytes).about(list)?;
            if manifest.names().len() == 0 {
                return Err(Failure::new("the list has no files")).about(list);
            }
            Ok((signer, manifest))
        };
        let (signer, manifest) = match read() {
            Ok(read) => read,
            Err(failure) => {
                return keep_going(self.show(Subject::File(list), Err(failure)).into_iter());
            }
        };
        let first = self.show(Subject::File(list), Ok(signer));

        let own = Inputs::new([list, &self.args.signature_of(list)]);
        let Selection { listed, others } = select(&manifest, &self.args.files, &own);
        let names =
            manifest.names().filter(|name| self.args.files.is_empty() || listed.contains(name));
        let entry = |name| manifest.get(name).expect("the name is the list's own");
        let files = Vec::from_iter(names.map(|name| (name, entry(name).0)));
        let digests = digests::of(&files, threads, self.report.quiet);

        let verdicts = files.iter().zip(digests).flat_map(|(&(name, _), digest)| {
            let subject = Subject::Listed(name);
            let failure = match digest {
                Ok(digest) if digest == entry(name).1 => return self.show(subject, Ok(signer)),
                Ok(_) => Failure::invalid_signature("the file is not the one that was signed"),
                Err(Unread::Unfit(cause)) => {
                    Failure::invalid_signature(cause).with_hint(hint(list, name))
                }
                Err(Unread::Failed(cause)) => Failure::new(cause),
            };
            self.show(subject, Err(failure.of(&subject.name())))
        });
        let others = others
            .into_iter()
            .flat_map(|(path, failure)| self.show(Subject::File(&path), Err(failure)));
        keep_going(first.into_iter().chain(verdicts).chain(others))
    }
}
