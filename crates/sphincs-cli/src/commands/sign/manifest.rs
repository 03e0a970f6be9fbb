//! Lists files in a manifest, and signs that. Nothing is written unless every file was read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sphincs::manifest::{Manifest, Name};

use super::job::Job;
use crate::digests::{self, Unread};
use crate::failure::{About, Failure, Result, keep_going};
use crate::keys::Key;
use crate::output::{self, Destination, Inputs};
use crate::report::Subject;
use crate::{input, listing, notes, streams};

/// In `--manifest app.tar notes.txt` the list's name was forgotten, and `app.tar` must survive.
fn check_replaceable(list: &Path) -> Result {
    if streams::is_standard(list) || streams::descriptor(list).is_some() || !list.is_file() {
        return Ok(());
    }
    let old = input::read_manifest(list)?;
    if old.is_empty() || Manifest::parse(&old).is_ok_and(|old| old.names().len() > 0) {
        return Ok(());
    }
    Err(Failure::new("this exists and is not a manifest, so it will not be replaced")).about(list)
}

fn too_long<T>(list: &Path) -> Result<T> {
    Err(Failure::new("the list would be over 256 MiB; split the files between several")).about(list)
}

impl Job<'_> {
    /// The files to list. The list and its signature are not among them. Nor are the key and its
    /// passphrase: a digest helps to guess a secret, and a stateful key is about to change.
    fn names(&self, list: &PathBuf, signature: &PathBuf) -> Result<BTreeSet<Name>> {
        let outputs =
            Inputs::new([list, signature].into_iter().filter(|path| !streams::is_standard(path)));
        let secrets = Inputs::new([&self.args.key].into_iter().chain(&self.args.passphrase.file));
        let mut names = BTreeSet::new();
        let mut len = 0;
        for root in self.files {
            listing::check_root(root)?;
            fs::metadata(root).about(root)?;
            for found in listing::walk(root) {
                let found = found?;
                if found.is_among(&secrets) {
                    let name = notes::name(&found.path);
                    notes::note(&format!("Warning: {name} belongs to the key, and is not listed."));
                } else if found.is_among(&outputs) {
                    self.check_not_input(&found.path, list)?;
                } else if names.insert(found.name()?) {
                    len += found.path.as_os_str().len() + 64;
                }
                if len > input::MAX_MANIFEST_LEN {
                    return too_long(list);
                }
            }
        }
        Ok(names)
    }

    /// Fails if `-o` names one of the files, unless that can be an earlier signature.
    fn check_not_input(&self, output: &Path, list: &Path) -> Result {
        let len = fs::metadata(output).about(output)?.len() as usize;
        let is_free = self.args.output.is_none() || output::target(output) == output::target(list);
        let is_signature = self.algorithm.signature_len().contains(&len)
            || self.algorithm.padded_len().is_ok_and(|padded| padded == len);
        if is_free || len == 0 || is_signature {
            return Ok(());
        }
        Err(Failure::new("this is one of the inputs, and will not be replaced")).about(output)
    }

    fn manifest(&self, names: &BTreeSet<Name>, threads: usize) -> Result<Manifest> {
        let hash = Manifest::hash_for(self.algorithm);
        let files = Vec::from_iter(names.iter().map(|name| (name, hash)));
        let digests = digests::of(&files, threads, self.report.quiet);
        let mut manifest = Manifest::default();
        keep_going(names.iter().zip(digests).map(|(name, digest)| {
            let failure = match digest {
                Ok(digest) => return Ok(manifest.insert(name.clone(), digest)?),
                Err(Unread::Unfit(cause)) => Failure::new(cause),
                Err(Unread::Failed(cause)) => Failure::new(cause),
            };
            self.report(Subject::Listed(name), Err(failure.of(&Subject::Listed(name).name())))
        }))?;
        Ok(manifest)
    }

    pub fn sign_manifest(&self, key: &mut Key, list: &PathBuf, threads: usize) -> Result {
        let signature_path =
            &self.args.output.clone().unwrap_or_else(|| input::suffixed(list, ".sig"));
        let place = |path: &Path| output::resolved(&output::target(path));
        if self.args.output.is_none() && streams::is_standard(list) {
            return Err(Failure::new("standard output has no name, so the signature needs -o SIG"));
        }
        if place(list) == place(signature_path) && place(list).is_some() {
            return Err(Failure::new("the list and its signature cannot share a file")).about(list);
        }
        let list_destination = self.output(list.clone())?;
        let destination = self.destination(list)?;
        check_replaceable(list)?;
        [&list_destination, &destination].into_iter().try_for_each(Destination::probe)?;

        let names = self.names(list, signature_path)?;
        if names.is_empty() {
            return Err(Failure::new("there are no files to list")).about(list);
        }
        let bytes = self.manifest(&names, threads)?.to_bytes();
        if bytes.len() > input::MAX_MANIFEST_LEN {
            return too_long(list);
        }
        let signature = match key {
            Key::Stateless(key) => key.sign_with(&bytes, &self.args.options()),
            Key::Stateful(key) => key.sign_with(&bytes, &self.args.options()),
            Key::Public(_) => unreachable!("a public key was refused"),
        };
        let signature = &self.encode(signature.about(&self.args.key)?)?;
        let written = list_destination.write_with(&bytes, &destination, signature);
        if !matches!(list_destination, Destination::File(_)) && !self.args.json {
            return written;
        }
        self.report(Subject::File(list), written.map(|()| destination))
    }
}
