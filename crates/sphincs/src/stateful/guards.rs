//! The two guards of a key's file. Its [`Binding`] shows a copy, wherever that goes. The user's
//! [`History`] of it shows an old state in the right file, or a seed that is used again.

use std::ops::Range;

use sha2::{Digest, Sha256};
use sphincs_core::Index;
use zeroize::Zeroizing;

use super::binding::{Binding, Branch};
use super::held_file::HeldFile;
use super::history::History;
use super::outline::Outline;
use super::refusal::Refusal;
use crate::disk::{FileId, Page, Record};
use crate::error::Error;
use crate::keys::VerifyingKey;

type Contents = Result<Zeroizing<Vec<u8>>, Error>;

/// A stateful key's file, as it is now.
pub(super) struct Guards<'a> {
    contents: &'a [u8],
    key: Outline,
    /// The binding that it has if it is no copy, and that it is written with.
    here: Binding,
    record: &'a Record,
}

impl<'a> Guards<'a> {
    /// Those of the `contents` of `file`, unless these are no stateful key. `public` is the key that
    /// they are known to hold, in case a passphrase hides that.
    pub(super) fn new(
        contents: &'a [u8],
        file: FileId,
        public: Option<&VerifyingKey>,
        record: &'a Record,
    ) -> Result<Option<Self>, Error> {
        let Some(mut key) = Outline::of(contents)? else { return Ok(None) };
        key.public = key.public.or_else(|| public.cloned());
        let branch = key.binding.map_or(Branch::FIRST, |binding| binding.branch);
        Ok(Some(Self { contents, key, here: Binding { file, branch }, record }))
    }

    /// Fails if the key may not sign from this file.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.check_binding()?;
        self.check_history(&self.history(&self.page(Record::read))?)
    }

    /// The contents to write to the file, which is new.
    pub(super) fn create(mut self) -> Contents {
        // The second key of a split is made spent, and is given its indices afterwards.
        if self.key.indices.is_empty() {
            self.here.branch = Branch::fresh()?;
        }
        if self.free(&self.history(&self.page(Record::read))?) != self.key.indices {
            return Err(Refusal::UsedSeed.into());
        }
        self.key.bound(self.contents, self.here)
    }

    /// Stores what `change` makes of the key, if both guards let it sign.
    pub(super) fn update(
        self,
        file: &HeldFile,
        change: impl FnOnce(&[u8]) -> Contents,
    ) -> Result<(), Error> {
        self.check_binding()?;
        let page = self.page(Record::lock);
        let history = self.history(&page)?;
        self.check_history(&history)?;
        self.store(file, &change(&self.key.unbound(self.contents)?)?, history, page)
    }

    /// Stores what `change` makes of the key and of its free indices, wherever the key was before.
    pub(super) fn adopt(
        self,
        file: &HeldFile,
        change: impl FnOnce(&[u8], Range<Index>) -> Contents,
    ) -> Result<(), Error> {
        let page = self.page(Record::lock);
        let mut history = self.history(&page)?;
        let new = change(&self.key.unbound(self.contents)?, self.free(&history))?;
        history.note_move(self.key.binding, self.here);
        self.store(file, &new, history, page)
    }

    fn check_binding(&self) -> Result<(), Error> {
        match self.key.binding {
            Some(binding) if binding != self.here => Err(Refusal::Copy.into()),
            _ => Ok(()),
        }
    }

    fn check_history(&self, history: &History) -> Result<(), Error> {
        let free = self.free(history);
        if history.is_abandoned(self.here) {
            Err(Refusal::Abandoned.into())
        } else if free.start != self.key.indices.start {
            Err(Refusal::Used(free.start - 1.into()).into())
        } else if free.end != self.key.indices.end {
            Err(Refusal::Given.into())
        } else {
            Ok(())
        }
    }

    /// The file is written before the page. The other way round, a kill between the two would leave
    /// a key that looks restored.
    fn store(
        &self,
        file: &HeldFile,
        new: &[u8],
        mut history: History,
        page: Page,
    ) -> Result<(), Error> {
        let Some(key) = Outline::of(new)? else { return file.replace(new) };
        file.replace(&key.bound(new, self.here)?)?;
        history.note_step(self.here.branch, &self.key.indices, &key.indices);
        page.write(&history.to_string());
        Ok(())
    }

    fn free(&self, history: &History) -> Range<Index> {
        history.free(self.here.branch, &self.key.indices)
    }

    /// The key's page of the record. All keys of one seed share it, since they share one-time keys
    /// whatever their heights.
    fn page(&self, open: fn(&Record, &str) -> Page) -> Page {
        match self.key.public.as_ref().and_then(VerifyingKey::public_seed) {
            Some(seed) => open(self.record, &format!("seed-{}", hex::encode(Sha256::digest(seed)))),
            None => Page::default(),
        }
    }

    /// The key's history, unless `page` shows that another key of its seed has been used.
    fn history(&self, page: &Page) -> Result<History, Error> {
        let fingerprint = self.key.public.as_ref().map(VerifyingKey::fingerprint);
        let fingerprint = hex::encode(fingerprint.unwrap_or_default());
        let name = format!("{} sha256:{fingerprint}", self.key.algorithm);
        History::read(page.lines()).of_key(name).ok_or(Refusal::UsedSeed.into())
    }
}
