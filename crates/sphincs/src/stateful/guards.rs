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
        let (history, _) = self.history(Record::read)?;
        self.check_history(&history)
    }

    /// The contents to write to the file, which is new.
    pub(super) fn create(mut self) -> Contents {
        // The second key of a split is made spent, and is given its indices afterwards.
        if self.key.indices.is_empty() {
            self.here.branch = Branch::fresh()?;
        }
        let (history, _) = self.history(Record::read)?;
        if self.free(&history) != self.key.indices {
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
        let (history, page) = self.history(Record::lock)?;
        self.check_history(&history)?;
        self.store(file, &change(&self.key.unbound(self.contents)?)?, history, page)
    }

    /// Stores what `change` makes of the key and of its free indices, wherever the key was before.
    pub(super) fn adopt(
        self,
        file: &HeldFile,
        change: impl FnOnce(&[u8], Range<Index>) -> Contents,
    ) -> Result<(), Error> {
        let (mut history, page) = self.history(Record::lock)?;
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

    /// The key's page of the record, and its history there. All keys of one seed and hash function
    /// have one page, since they share one-time keys whatever their heights. So this fails if another
    /// of them has been used.
    fn history(&self, open: fn(&Record, &str) -> Page) -> Result<(History, Page), Error> {
        let Some(public) = &self.key.public else { return Ok(Default::default()) };
        let function = self.key.algorithm.stateful()?.function();
        let seed = Sha256::new()
            .chain_update([function.is_shake().into(), function.node_len() as u8])
            .chain_update(public.public_seed().unwrap_or_default());
        let page = open(self.record, &format!("seed-{}", hex::encode(seed.finalize())));
        let name = format!("{} sha256:{}", self.key.algorithm, hex::encode(public.fingerprint()));
        let history = History::read(page.lines()).of_key(name).ok_or(Refusal::UsedSeed)?;
        Ok((history, page))
    }
}
