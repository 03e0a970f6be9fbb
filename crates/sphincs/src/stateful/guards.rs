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
use crate::algorithm::Algorithm;
use crate::disk::{FileId, Record, RecordFile};
use crate::error::Error;
use crate::keyfile::KeyKind;
use crate::keys::VerifyingKey;

/// A stateful key's file, as it is now.
pub(super) struct Guards<'a> {
    contents: &'a [u8],
    outline: Outline,
    /// This file's id, with the key's branch.
    expected: Binding,
    record: &'a Record,
}

impl<'a> Guards<'a> {
    /// The guards of `file`, unless its `contents` are no stateful key. `public` is the key that they
    /// are known to hold, in case a passphrase hides that.
    pub(super) fn new(
        contents: &'a [u8],
        file: FileId,
        public: Option<&VerifyingKey>,
        record: &'a Record,
    ) -> Result<Option<Self>, Error> {
        let Some(mut outline) = Outline::of(contents)? else { return Ok(None) };
        outline.public = outline.public.or_else(|| public.cloned());
        let branch = outline.binding.map_or(Branch::ORIGINAL, |binding| binding.branch);
        Ok(Some(Self { contents, outline, expected: Binding { file, branch }, record }))
    }

    /// The contents to write to the file, which is new.
    pub(super) fn create(mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        // A spare starts with no indices, and then gets some. So does an import, which ends at 0 until then.
        if self.outline.indices.is_empty() && self.outline.indices.end > 0.into() {
            self.expected.branch = Branch::fresh()?;
        }
        let (history, _) = self.open_history(Record::read)?;
        self.check_history(&history).map_err(|_| Refusal::UsedSeed)?;
        self.outline.bind_if_unbound(self.contents, self.expected)
    }

    /// Fails if the key may not sign from this file.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.check_binding()?;
        let (history, _) = self.open_history(Record::read)?;
        Ok(self.check_history(&history)?)
    }

    /// Stores what `change` makes of the key, if both guards let it sign.
    pub(super) fn update(
        &self,
        held: &HeldFile,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        self.check_binding()?;
        match change(&self.outline.unbind(self.contents)?) {
            Ok(new) => self.store(held, &new, |history, _| self.check_history(history)),
            // If the history refuses the key too, that is the more useful error.
            Err(error) => self.check().and(Err(error)),
        }
    }

    /// Stores what `change` makes of the key and of its usable indices, wherever the key was before.
    pub(super) fn adopt(
        &self,
        held: &HeldFile,
        change: impl FnOnce(&[u8], Range<Index>) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let (history, _) = self.open_history(Record::read)?;
        let usable = history.usable(self.expected.branch, &self.outline.indices);
        let new = change(&self.outline.unbind(self.contents)?, usable)?;
        self.store(held, &new, |history, indices| {
            history.note_adoption(self.expected, indices);
            history.check_indices(self.expected.branch, indices)
        })
    }

    /// Writes the `new` contents, if `confirm` accepts the history and their indices.
    ///
    /// Only now is the record locked, so that no spare waits while a key is worked on. It stays locked
    /// until the write is noted, so of two copies that race, only one gets through.
    fn store(
        &self,
        held: &HeldFile,
        new: &[u8],
        confirm: impl FnOnce(&mut History, &Range<Index>) -> Result<(), Refusal>,
    ) -> Result<(), Error> {
        let outline = Outline::of(new)?;
        let (mut history, record_file) = self.open_history(Record::lock)?;
        confirm(&mut history, &outline.as_ref().unwrap_or(&self.outline).indices)?;
        let Some(outline) = outline else { return held.replace(new) };
        if (self.outline.kind, outline.kind) == (KeyKind::EncryptedStateful, KeyKind::Stateful) {
            // Whoever could read the key only under its passphrase must not now read it without.
            held.file.make_private()?;
        }
        // The key comes first. Otherwise a kill between the two writes would make it look restored.
        held.replace(&outline.bind_if_unbound(new, self.expected)?)?;
        history.note_write(self.expected.branch, &self.outline.indices, &outline.indices);
        record_file.write(&history.to_string());
        Ok(())
    }

    fn check_binding(&self) -> Result<(), Refusal> {
        let is_copy = self.outline.binding.is_some_and(|binding| binding != self.expected);
        if is_copy { Err(Refusal::Copy) } else { Ok(()) }
    }

    fn check_history(&self, history: &History) -> Result<(), Refusal> {
        history.check_file(self.expected, &self.outline.indices)?;
        history.check_indices(self.expected.branch, &self.outline.indices)
    }

    fn open_history(&self, open: Open) -> Result<(History, RecordFile), Error> {
        match &self.outline.public {
            Some(public) => open_history(self.record, open, self.outline.algorithm, public),
            None => Ok(Default::default()),
        }
    }
}

/// [`Record::read`] or [`Record::lock`].
type Open = fn(&Record, &str) -> RecordFile;

/// A key's history, and its file in the `record`. All keys of one seed and hash function have one
/// file, since they share one-time keys whatever their heights.
pub(super) fn open_history(
    record: &Record,
    open: Open,
    algorithm: Algorithm,
    public: &VerifyingKey,
) -> Result<(History, RecordFile), Error> {
    let function = algorithm.stateful()?.function();
    let seed = Sha256::new()
        .chain_update([function.is_shake().into(), function.node_len() as u8])
        .chain_update(public.public_seed().unwrap_or_default());
    let file = open(record, &format!("seed-{}", hex::encode(seed.finalize())));
    let key = format!("{algorithm} sha256:{}", hex::encode(public.fingerprint()));
    Ok((History::read(key, file.lines())?, file))
}
