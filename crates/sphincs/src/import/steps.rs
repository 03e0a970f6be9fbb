//! What an import checks before it writes, and the order in which it writes.

use std::io;
use std::path::{Path, PathBuf};

use sphincs_core::Index;
use zeroize::Zeroizing;

use super::old_file::{Contents, OldKey, algorithm_of};
use crate::disk::{self, StagedFile};
use crate::error::{Error, ErrorKind};
use crate::file_error::{FileError, in_file};
use crate::keyfile::old_key::Position;
use crate::runtime::Runtime;
use crate::secret;
use crate::stateful::state::State;
use crate::stateful::state_file::Known;
use crate::stateful::store::swap;
use crate::stateful::unfinished::Unfinished;
use crate::stateful::{FileStore, StatefulKey, Store};

const REPLACED: &str = "the new key was replaced while it was being imported";

/// An import that has been checked, and has written nothing yet.
pub struct Import {
    old: OldKey,
    store: FileStore,
    public_path: PathBuf,
    /// The key, as it is to be stored in the end.
    state: State,
    plan: Unfinished,
    /// The contents of the unfinished key that a stopped import has left in the store.
    left_over: Option<Zeroizing<Vec<u8>>>,
    runtime: Runtime,
}

/// The unfinished key of a stopped import.
struct LeftOver {
    contents: Zeroizing<Vec<u8>>,
    state: State,
    plan: Unfinished,
}

fn exists(text: &str) -> Error {
    Error::new(ErrorKind::KeyExists, text)
}

impl OldKey {
    /// Computes the key that is to go to `store`, under `passphrase` if there is one, and checks it
    /// against the old public key. This takes as long as making the key did, and changes no key file.
    ///
    /// It fails with [`KeyExists`](ErrorKind::KeyExists) if `store` or `public_path` has a file that is
    /// not from a stopped import of this key, and with [`Copied`](ErrorKind::Copied) if the store's
    /// record shows that the key has been imported before.
    pub fn prepare(
        self,
        mut store: FileStore,
        public_path: &Path,
        passphrase: Option<&[u8]>,
        runtime: &Runtime,
    ) -> Result<Import, FileError> {
        store.set_public_key(&self.public);
        let found =
            self.left_over(&mut store, passphrase, runtime).map_err(in_file(&store.name))?;
        let (algorithm, seed, plan) = match (&self.contents, &found) {
            (Contents::Live(position), _) => {
                let plan = new_plan(position, found.as_ref()).map_err(in_file(&self.name))?;
                (algorithm_of(position), &position.seed[..], plan)
            }
            (&Contents::Retired { ticket }, Some(found)) if found.plan.ticket == ticket => {
                (found.state.algorithm, found.state.seed(), found.plan)
            }
            (Contents::Retired { .. }, _) => {
                return Err(in_file(&self.name)(Error::malformed(
                    "an import has retired this file, and its key has gone to another file than the \
                     one named now. If that import was stopped, run it again with the same names",
                )));
            }
        };
        store.check_unknown(algorithm, &self.public).map_err(in_file(&self.name))?;
        self.check_public_path(&store, public_path).map_err(in_file(public_path))?;

        let state = State::new(algorithm, seed, plan.start, runtime);
        let mut state = state.and_then(|state| self.checked(state)).map_err(in_file(&self.name))?;
        let sealed = passphrase.map(|passphrase| state.seal(passphrase)).transpose();
        state.sealed = sealed.map_err(in_file(&store.name))?;
        Ok(Import {
            old: self,
            store,
            public_path: public_path.to_owned(),
            state,
            plan,
            left_over: found.map(|found| found.contents),
            runtime: runtime.clone(),
        })
    }

    /// The unfinished import of this key in `store`, if there is one. Any other file there is an error.
    fn left_over(
        &self,
        store: &mut FileStore,
        passphrase: Option<&[u8]>,
        runtime: &Runtime,
    ) -> Result<Option<LeftOver>, Error> {
        const TAKEN: &str = "this already exists, and an import replaces no file";
        if store.path.symlink_metadata().is_err() {
            return Ok(None);
        }
        // Reading the old file as a store would wait for our own lock.
        if !store.path.is_file() || self.file.is_at(&store.path)? {
            return Err(exists(TAKEN));
        }
        let contents = store.load()?;
        let state = match State::decode(&contents, Known { passphrase, ..Known::default() }) {
            Ok(state) if state.verifying_key(runtime) == self.public => state,
            Ok(state) if state.unfinished().is_some() => {
                return Err(exists(
                    "this is from a stopped import of another public key, and may hold the only copy \
                     of its secret. Keep it, and run that import again with the same files",
                ));
            }
            Err(error) if error.kind() == ErrorKind::Passphrase => {
                let hint = "if it is from a stopped import, give the passphrase that it got then";
                return Err(exists(&format!("{TAKEN}; {hint}")));
            }
            _ => return Err(exists(TAKEN)),
        };
        match (state.unfinished(), &self.contents) {
            (Some(plan), _) => store.check().map(|()| Some(LeftOver { contents, state, plan })),
            (None, Contents::Live(_)) => Err(exists(TAKEN)),
            (None, Contents::Retired { .. }) => {
                store.note_import(&state, &self.public)?;
                Err(exists(
                    "the import of this key has finished already, and nothing is left to do",
                ))
            }
        }
    }

    /// Fails unless the public key's file can be made at `path`, or is there already.
    fn check_public_path(&self, store: &FileStore, path: &Path) -> Result<(), Error> {
        if disk::link_target(path) == disk::link_target(&store.path) {
            return Err(Error::input("this cannot be the public key's file"));
        }
        if path.symlink_metadata().is_ok() && !self.has_public_file(path) {
            return Err(exists(
                "this already exists, and an import replaces no file; give the new key another name",
            ));
        }
        Ok(())
    }

    fn has_public_file(&self, path: &Path) -> bool {
        disk::read_small(path).is_some_and(|file| *file == self.public.to_pem().as_bytes())
    }

    /// `state`, if it has the old public key.
    fn checked(&self, state: State) -> Result<State, Error> {
        let cause = "its seed does not lead to the root in its public key";
        match &self.contents {
            _ if state.verifying_key(&Runtime::default()) == self.public => Ok(state),
            Contents::Live(Position { other_builds: Some(builds), .. }) => {
                Err(Error::malformed(format!(
                    "this key cannot be imported: {cause}. Either a file is damaged, or the key was \
                     made by {builds}, whose one-time keys are not those of RFC 8554, appendix A"
                )))
            }
            _ => Err(Error::damaged(cause)),
        }
    }
}

/// The plan for a key that the other program can still sign with, and may have since an import was stopped.
fn new_plan(position: &Position, found: Option<&LeftOver>) -> Result<Unfinished, Error> {
    if found.is_some_and(|found| position.start < found.plan.start) {
        let text = "this key has gone backwards since its import was stopped, as a restored backup \
            does. Using an index twice allows forgery. Import the key's newest file";
        return Err(Error::new(ErrorKind::Copied, text));
    }
    // The stopped import may have retired another copy of the file, which names its ticket.
    let mut ticket = found.map_or(0, |found| found.plan.ticket).to_be_bytes();
    if found.is_none() {
        secret::random(&mut ticket)?;
    }
    let ticket = u64::from_be_bytes(ticket);
    Ok(Unfinished { ticket, start: position.start, skipped: position.skipped })
}

impl Import {
    /// How many signatures the other program could still make that the new key cannot.
    pub fn skipped(&self) -> Index {
        self.plan.skipped
    }

    /// Writes the new key and its public key, and retires the old file. It computes nothing slow, so a
    /// program can hold back signals meanwhile.
    ///
    /// After an error, **keep the new file**: it may hold the only copy of the secret.
    pub fn finish(mut self) -> Result<StatefulKey<FileStore>, FileError> {
        self.old.check_unchanged().map_err(in_file(&self.old.name))?;
        self.write().map_err(|FileError { path, error }| {
            let text = format!("{error}. Delete no file, and run the same import again");
            FileError { path, error: Error::new(error.kind(), text) }
        })?;
        Ok(StatefulKey::new(&self.state, self.store, &self.runtime))
    }

    fn write(&mut self) -> Result<(), FileError> {
        let name = &self.store.name.clone();
        let unfinished = self.state.to_unfinished(self.plan).encode();
        let unfinished = unfinished.as_bytes();
        self.store_unfinished(unfinished).map_err(in_file(name))?;
        self.write_public().map_err(in_file(&self.public_path))?;
        self.old.retire(self.plan.ticket).map_err(in_file(&self.old.name))?;
        swap(&mut self.store, unfinished, self.state.encode().as_bytes(), REPLACED)
            .map_err(in_file(name))
    }

    fn store_unfinished(&mut self, unfinished: &[u8]) -> Result<(), Error> {
        if self.left_over.is_none() {
            self.store.create(unfinished)?;
        }
        // Even a new file is rewritten once. If updates fail here, we learn that before the old key is erased.
        let present = self.left_over.as_deref().map_or(unfinished, Vec::as_slice);
        swap(&mut self.store, present, unfinished, REPLACED)?;
        // A stopped import may have named the file and not flushed its folder.
        Ok(disk::sync_name(&disk::link_target(&self.store.path))?)
    }

    fn write_public(&self) -> io::Result<()> {
        if !self.old.has_public_file(&self.public_path) {
            let staged = StagedFile::new(&self.public_path, false)?;
            let mut staged = staged.with(self.old.public.to_pem().as_bytes())?;
            staged.create()?;
            staged.sync_name()?;
        }
        Ok(())
    }
}
