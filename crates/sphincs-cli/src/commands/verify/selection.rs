//! Which of a manifest's files the arguments ask for, and what else lies among them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use sphincs::manifest::{Name, View};

use crate::failure::Failure;
use crate::listing::{self, Walker};
use crate::notes;
use crate::output::Inputs;

#[derive(Default)]
pub struct Selection {
    /// The files and folders that were given, as a list would write them. `.` is the empty path.
    roots: HashSet<PathBuf>,
    /// The bytes in the longest of them.
    longest_root: usize,
    /// What cannot be checked, and why.
    pub failures: Vec<(PathBuf, Failure)>,
    /// The folders that were given and have no file in the list.
    pub unlisted_folders: Vec<PathBuf>,
}

fn as_listed(root: &Path) -> PathBuf {
    Name::new(root).map_or(PathBuf::new(), |name| name.as_path().into())
}

impl Selection {
    /// The files at and beneath `roots`, or with no roots the whole `list`. Paths start from `base`.
    /// A glob also brings the list's `own` files, which are passed over.
    pub fn new(list: &View, base: &Path, roots: &[PathBuf], own: &Inputs) -> Self {
        let mut selection = Self::default();
        if roots.is_empty() {
            selection.roots.insert(PathBuf::new());
            return selection;
        }
        let mut unlisted = selection.find_unlisted(list, base, roots, own);
        let mut listed_roots = HashSet::new();
        // For the last part of each unlisted name, a listed file that has it too.
        let mut namesakes = HashMap::<_, Option<Name>>::from_iter(
            unlisted.iter().filter_map(|name| Some((name.as_path().file_name()?.to_owned(), None))),
        );
        for entry in list.entries() {
            listed_roots.extend(selection.roots_above(&entry.name));
            if let Some(namesake) =
                entry.name.as_path().file_name().and_then(|last| namesakes.get_mut(last))
            {
                namesake.get_or_insert(entry.name);
            }
        }
        // A listed folder that is gone looks like an unlisted file. Its files will be reported as missing.
        unlisted.retain(|name| {
            !listed_roots.contains(name.as_path()) || base.join(name.as_path()).exists()
        });
        let is_unlisted_folder = |root: &&PathBuf| {
            !listed_roots.contains(as_listed(root).as_path()) && base.join(root).is_dir()
        };
        selection.unlisted_folders = roots.iter().filter(is_unlisted_folder).cloned().collect();

        let is_checked = |name: &Name| selection.has(name) && list.contains(name);
        let is_signature = |path: &Path| {
            path.extension().is_some_and(|end| end == "sig")
                && Name::new(&path.with_extension("")).is_ok_and(|signed| is_checked(&signed))
        };
        let refusal = |path: &Path| {
            let namesake = path.file_name().and_then(|last| namesakes.get(last)?.as_ref());
            let hint =
                namesake.map(|name| format!("; the list has {}", notes::escaped(name.as_path())));
            let text = format!("the file is not listed{}", hint.unwrap_or_default());
            Failure::invalid_signature(text).of(&notes::name(path))
        };
        let paths = unlisted.iter().map(Name::as_path).filter(|path| !is_signature(path));
        let refusals = Vec::from_iter(paths.map(|path| (path.to_owned(), refusal(path))));
        selection.failures.extend(refusals);
        selection
    }

    /// Whether the listed file `name` is asked for.
    pub fn has(&self, name: &Name) -> bool {
        self.roots_above(name).next().is_some()
    }

    /// Whether that very file was given, and not only a folder above it.
    pub fn was_named(&self, name: &Name) -> bool {
        self.roots.contains(name.as_path())
    }

    /// The roots at or above `name`.
    fn roots_above(&self, name: &Name) -> impl Iterator<Item = &Path> {
        // Looking up every folder of a very long name would take the square of its length.
        let short =
            name.as_path().ancestors().filter(|path| path.as_os_str().len() <= self.longest_root);
        short.filter_map(|path| self.roots.get(path).map(PathBuf::as_path))
    }

    /// Notes each of `roots`, and returns the files beneath them that the list lacks.
    fn find_unlisted(
        &mut self,
        list: &View,
        base: &Path,
        roots: &[PathBuf],
        own: &Inputs,
    ) -> BTreeSet<Name> {
        let mut unlisted = BTreeSet::new();
        let mut walker = Walker::new(base);
        for root in roots {
            if let Err(failure) = listing::check_root(root) {
                self.failures.push((root.clone(), Failure::invalid_signature(failure.message())));
                continue;
            }
            let listed = as_listed(root);
            self.longest_root = self.longest_root.max(listed.as_os_str().len());
            self.roots.insert(listed);
            let walked = walker.walk(root, &mut |found| {
                match found.and_then(|found| Ok((found.name()?, found))) {
                    Ok((name, found)) if list.contains(&name) || found.is_among(own) => {}
                    Ok((name, _)) => _ = unlisted.insert(name),
                    Err(failure) => self.failures.push((root.clone(), failure)),
                }
                Ok(())
            });
            if let Err(over_a_limit) = walked {
                self.failures.push((root.clone(), over_a_limit));
                break;
            }
        }
        unlisted
    }
}
