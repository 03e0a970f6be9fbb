//! A state in its store, as one value has come to know it.

use std::ops::Range;
use std::sync::Arc;

use sphincs_core::{Index, Node};
use sphincs_hashes::process::Process;
use zeroize::Zeroizing;

use super::leaves::KeptLeaves;
use super::refusal::{self, Refusal};
use super::state::State;
use super::state_file::{self, Known};
use super::store::Store;
use crate::algorithm::Algorithm;
use crate::error::{Error, ErrorKind};
use crate::keys::VerifyingKey;
use crate::runtime::Runtime;

/// What was last seen of a key.
pub(super) struct Seen {
    pub(super) algorithm: Algorithm,
    pub(super) public: VerifyingKey,
    pub(super) indices: Range<Index>,
    root: Node,
    /// Kept only if the file has it under a passphrase, which would otherwise slow every signature.
    seed: Option<Zeroizing<Vec<u8>>>,
    pub(super) leaves: Arc<KeptLeaves>,
}

impl Seen {
    pub(super) fn of(state: &State, runtime: &Runtime) -> Self {
        Self {
            algorithm: state.algorithm,
            public: state.verifying_key(runtime),
            indices: state.indices(),
            root: state.current.root,
            seed: state.sealed.as_ref().map(|_| state.current.seed.clone()),
            leaves: state.leaves.clone(),
        }
    }

    /// The state in `contents`, if that is this key's, is no copy and no unfinished import, and has no
    /// index that this one had given up.
    pub(super) fn read(&self, contents: &[u8], runtime: &Runtime) -> Result<State, Error> {
        let state = self.read_allowing_copy(contents, runtime)?;
        state.check_finished()?;
        if state.is_copy { Err(Refusal::Copy.into()) } else { Ok(state) }
    }

    /// [`read`](Self::read), also of a copy or an unfinished import.
    pub(super) fn read_allowing_copy(
        &self,
        contents: &[u8],
        runtime: &Runtime,
    ) -> Result<State, Error> {
        let seed = self.seed.as_deref().map(Vec::as_slice);
        let known = Known {
            algorithm: Some(self.algorithm),
            passphrase: None,
            seed,
            root: Some(&self.root),
        };
        let state = State::decode(contents, known)?;
        if state.algorithm != self.algorithm || state.verifying_key(runtime) != self.public {
            return Err(state_file::replaced());
        }
        if state.current.index < self.indices.start || state.end > self.indices.end {
            let text = "the key's state has gone backwards, as if restored from a backup";
            return Err(Error::new(ErrorKind::DamagedKey, text));
        }
        Ok(State { leaves: self.leaves.clone(), ..state })
    }

    /// Changes the state in `store`. Returns what `change` gave, once its result is durable; if it
    /// fails, the store stays as it was.
    pub(super) fn update<T>(
        &mut self,
        store: &mut impl Store,
        runtime: &Runtime,
        change: impl FnOnce(&mut State) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let process = Process::current();
        let mut outcome = None;
        store
            .update(|contents| {
                let mut state = self.read(contents, runtime)?;
                outcome = Some((change(&mut state)?, Self::of(&state, runtime)));
                state.encode_into(contents)
            })
            .inspect_err(|_| self.leaves.forget_steps())?;
        refusal::check_not_forked(process)?;
        let (made, seen) = outcome.ok_or_else(|| Error::input("the store made no change"))?;
        *self = seen;
        Ok(made)
    }
}
