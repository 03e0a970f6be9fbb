//! What an import asks of the user's record, and tells it.

use super::binding::Branch;
use super::file_store::FileStore;
use super::guards::open_history;
use super::refusal::Refusal;
use super::state::State;
use crate::algorithm::Algorithm;
use crate::disk::Record;
use crate::error::Error;
use crate::keys::VerifyingKey;

impl FileStore {
    /// Fails if its record knows the key `public`. All the indices of such a key have an owner here.
    pub(crate) fn check_unknown(
        &self,
        algorithm: Algorithm,
        public: &VerifyingKey,
    ) -> Result<(), Error> {
        let (history, _) = open_history(&self.record, Record::read, algorithm, public)?;
        if history.is_blank() { Ok(()) } else { Err(Refusal::Imported.into()) }
    }

    /// Notes the indices before those of an imported `state` as used, unless its record knows the key.
    /// A kill can come between the key's last write and the record's.
    pub(crate) fn note_import(&self, state: &State, public: &VerifyingKey) -> Result<(), Error> {
        let (mut history, file) =
            open_history(&self.record, Record::lock, state.algorithm, public)?;
        if history.is_blank() {
            let unfinished = 0.into()..0.into();
            history.note_write(Branch::ORIGINAL, &unfinished, &state.indices());
            file.write(&history.to_string());
        }
        Ok(())
    }
}
