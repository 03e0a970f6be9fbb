//! Taking indices out of a store: into memory, or into another store.

use std::fs;
use std::path::Path;

use super::file_store::FileStore;
use super::key::StatefulKey;
use super::leaves::Origin;
use super::state::State;
use super::store::{Store, swap};
use crate::error::Error;
use crate::file_error::{FileError, in_file};

/// How far a split has got with its spare.
enum Stage {
    NotBegun,
    Creating,
    /// The spare is there, and spent.
    Created,
    /// The first key has given its indices up.
    Filling,
}

impl<S: Store> StatefulKey<S> {
    /// Makes sure that the next `count` signatures need no store, with at most one durable write.
    ///
    /// The store gives those indices up for good, so the ones that are unused when this value is
    /// dropped are skipped. A forked child does not use them. Moving the stored state on takes up to
    /// a few leaves for each index, and never much longer than making the key did; other signers wait
    /// meanwhile. If too few are left, it fails with [`Exhausted`](crate::ErrorKind::Exhausted) and
    /// takes none.
    ///
    /// ```
    /// # #[cfg(feature = "lms")] {
    /// # use sphincs::*;
    /// # let directory = tempfile::tempdir()?;
    /// # let record = Record::at(directory.path().join("record"));
    /// # let store = FileStore::new(directory.path().join("key")).with_record(record);
    /// let algorithm = "lms-sha256-n32-h10-w4".parse()?;
    /// let mut key = StatefulKey::generate(algorithm, store, &Runtime::default())?;
    /// for number in 0..300u32 {
    ///     if key.reserved() == 0 {
    ///         key.reserve(key.remaining().min(100))?;
    ///     }
    ///     key.sign(&number.to_be_bytes())?;
    /// }
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reserve(&mut self, count: u64) -> Result<(), Error> {
        let Self { store, seen, reserved, runtime, .. } = self;
        let more @ 1.. = count.saturating_sub(reserved.count()) else { return Ok(()) };
        reserved.add(seen.update(store, runtime, |state| {
            state.check_left(more)?;
            let tail = state.tail(state.current.index + more.into(), runtime)?;
            state.end_before(&tail)?;
            Ok(State { origin: Origin::Memory, ..std::mem::replace(state, tail) })
        })?);
        Ok(())
    }

    /// How many signatures this value can make before it needs its store again.
    pub fn reserved(&self) -> u64 {
        self.reserved.count()
    }

    /// Hands the store's last `count` indices over for good, to a second key in the empty store
    /// `other`. It has the same public key and passphrase. This takes about as long as making the
    /// key did, during which others may sign.
    ///
    /// Neither key can ever reach the other's indices. First `other` gets a spent key, then this one
    /// gives the indices up, and only then does that one get them. So a failure leaves `other` empty
    /// or spent, and after the second step it loses them.
    ///
    /// ```
    /// # #[cfg(feature = "lms")] {
    /// # use sphincs::*;
    /// # let directory = tempfile::tempdir()?;
    /// # let record = Record::at(directory.path().join("record"));
    /// # let store = |name| FileStore::new(directory.path().join(name)).with_record(record.clone());
    /// let algorithm = "lms-sha256-n32-h5-w8".parse()?;
    /// let mut key = StatefulKey::generate(algorithm, store("key"), &Runtime::default())?;
    /// let mut spare = key.split(8, store("spare"))?;
    /// assert_eq!([key.remaining(), spare.remaining()], [24, 8]);
    /// key.verifying_key().verify(b"message", &spare.sign(b"message")?)?;
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn split<T: Store>(&mut self, count: u64, other: T) -> Result<StatefulKey<T>, Error> {
        self.split_in_stages(count, other, &mut Stage::NotBegun)
    }

    fn split_in_stages<T: Store>(
        &mut self,
        count: u64,
        mut other: T,
        stage: &mut Stage,
    ) -> Result<StatefulKey<T>, Error> {
        let before = State { origin: Origin::Tree, ..self.checked_state()? };
        before.check_left(count.max(1))?;
        if count == 0 {
            return Err(Error::input("a split must take at least one signature"));
        }
        let Self { store, seen, runtime, .. } = self;
        let tail = before.tail(before.end - count.into(), runtime)?;
        let spent = tail.tail(tail.end, runtime)?.encode();
        other.set_public_key(&seen.public);
        *stage = Stage::Creating;
        other.create(spent.as_bytes())?;

        *stage = Stage::Created;
        seen.update(store, runtime, |state| {
            if state.end != tail.end || state.sealed != tail.sealed {
                return Err(Error::input("the key was split or given a passphrase meanwhile"));
            }
            state.check_left(count)?;
            state.end_before(&tail)
        })?;
        *stage = Stage::Filling;
        let replaced = "the second key was replaced while it was being made";
        swap(&mut other, spent.as_bytes(), tail.encode().as_bytes(), replaced)?;
        Ok(StatefulKey::new(&tail, other, runtime))
    }
}

impl StatefulKey<FileStore> {
    /// [`split`](Self::split), into a new file at `path` with the same record. An error names the
    /// file at fault, and leaves no spare behind unless this key has given its indices up.
    pub fn split_to_file(&mut self, count: u64, path: &Path) -> Result<Self, FileError> {
        let other = FileStore::new(path).with_record(self.store.record.clone());
        let mut stage = Stage::NotBegun;
        self.split_in_stages(count, other, &mut stage).map_err(|error| match stage {
            Stage::NotBegun => in_file(&self.store.name)(error),
            Stage::Creating => in_file(path)(error),
            Stage::Created => {
                let _ = fs::remove_file(path);
                in_file(&self.store.name)(error)
            }
            Stage::Filling => {
                let hint = "the first key has given its signatures up, and `inspect` shows whether this one got them";
                in_file(path)(Error::new(error.kind(), format!("{error}; {hint}")))
            }
        })
    }
}
