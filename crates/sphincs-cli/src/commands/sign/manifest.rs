//! Lists files in a manifest, and signs that. Nothing is written unless every file was read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use sphincs::manifest::{Manifest, Name, View};

use super::job::Job;
use crate::failure::{About, Failure, Failures, Result};
use crate::keys::Key;
use crate::listing::{self, Walker};
use crate::output::{self, Destination, Inputs};
use crate::report::Subject;
use crate::{digests, input, notes, streams};

/// Whether the file at `path` is empty or a list of files. It is read a line at a time.
fn is_list(path: &Path) -> io::Result<bool> {
    const MAX_LINE_LEN: u64 = 1 << 20;
    let mut reader = BufReader::new(File::open(path)?);
    let mut is_list = reader.fill_buf()?.is_empty();
    let mut line = Vec::new();
    while reader.by_ref().take(MAX_LINE_LEN).read_until(b'\n', &mut line)? > 0 {
        let Ok(view) = View::parse(&line) else { return Ok(false) };
        is_list |= view.entries().len() > 0;
        line.clear();
    }
    Ok(is_list)
}

/// In `--manifest app.tar notes.txt` the list's name was forgotten, and `app.tar` must survive.
fn check_replaceable(list: &Path) -> Result {
    let is_stream = streams::is_standard(list) || streams::descriptor(list).is_some();
    if is_stream || !list.is_file() || is_list(list).about(list)? {
        return Ok(());
    }
    Err(Failure::new("this exists and is not a manifest, so it will not be replaced")).about(list)
}

impl Job<'_> {
    /// The files to list. The list and its signature are not among them. Nor are the key and its
    /// passphrase: a digest helps to guess a secret, and a stateful key is about to change.
    fn names(&self, list: &PathBuf, signature: &PathBuf) -> Result<BTreeSet<Name>> {
        let outputs =
            Inputs::new([list, signature].into_iter().filter(|path| !streams::is_standard(path)));
        let secrets = Inputs::new([&self.args.key].into_iter().chain(&self.args.passphrase.file));
        let mut names = BTreeSet::new();
        let mut walker = Walker::new(self.base);
        for root in self.files {
            listing::check_root(root)?;
            fs::metadata(self.base.join(root)).about(root)?;
            walker.walk(root, &mut |found| {
                let found = found?;
                if found.is_among(&secrets) {
                    let name = notes::name(found.path);
                    notes::warn(&format!("{name} belongs to the key, and is not listed"));
                } else if found.is_among(&outputs) {
                    self.check_not_input(&self.base.join(found.path), list)?;
                } else {
                    names.insert(found.name()?);
                }
                Ok(())
            })?;
        }
        Ok(names)
    }

    /// Fails if `-o` names one of the files, unless that can be an earlier signature.
    fn check_not_input(&self, output: &Path, list: &Path) -> Result {
        let len = fs::metadata(output).about(output)?.len() as usize;
        let is_own_output =
            self.args.output.is_none() || output::target(output) == output::target(list);
        let is_signature = self.algorithm.signature_len().contains(&len)
            || self.algorithm.padded_len().is_ok_and(|padded| padded == len);
        if is_own_output || len == 0 || is_signature {
            return Ok(());
        }
        Err(Failure::new("this is one of the inputs, and will not be replaced")).about(output)
    }

    /// The bytes of the list of `names`.
    fn list(&self, names: BTreeSet<Name>, key: &Key, threads: usize) -> Result<Vec<u8>> {
        let hash = Manifest::hash_for(self.algorithm);
        let mut list = Vec::new();
        let mut failures = Failures::default();
        for names in digests::in_batches(names.into_iter()) {
            let files = Vec::from_iter(names.iter().map(|name| (name, hash)));
            let digests = digests::of(self.base, &files, threads, self.report.quiet);
            let mut lines = Manifest::default();
            failures.extend(names.into_iter().zip(digests).map(|(name, digest)| match digest {
                Ok(digest) => Ok(lines.insert(name, digest)?),
                Err(unread) => {
                    let subject = Subject::Listed(&name);
                    let failure = Failure::new(unread.to_string()).of(&subject.name());
                    self.report(subject, Err(failure), || key.remaining())
                }
            }));
            list.extend(lines.to_bytes());
        }
        failures.worst().map(|()| list)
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
        let bytes = self.list(names, key, threads)?;
        if bytes.len() > input::MAX_MANIFEST_LEN {
            let text = "the list would be over 256 MiB; split the files between several";
            return Err(Failure::new(text)).about(list);
        }
        let signature = match key {
            Key::Stateless(key) => key.sign_with(&bytes, &self.args.options()),
            Key::Stateful(key) => key.sign_with(&bytes, &self.args.options()),
            Key::Public(_) => unreachable!("a public key was refused"),
        };
        let written =
            self.deliver(signature.about(&self.args.key)?, destination, |place, signature| {
                list_destination.write_with(&bytes, place, signature)
            });
        if !matches!(list_destination, Destination::File(_)) && !self.args.json {
            return written.map(drop);
        }
        self.report(Subject::File(list), written, || key.remaining())
    }
}
