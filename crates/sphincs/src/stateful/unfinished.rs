//! A key that is being imported. Its file holds the seed, and gets its indices only once the other
//! program's file has lost them. `docs/formats.md` specifies the bytes.

use sphincs_core::{Index, Node};

use super::state::State;
use crate::error::{Error, ErrorKind};

/// What an unfinished key holds in place of its traversal state.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "lms"), expect(dead_code))]
pub(crate) struct Unfinished {
    /// A random number, by which the retired file names this key.
    pub(crate) ticket: u64,
    /// Its first index, once it is finished.
    pub(crate) start: Index,
    /// The signatures that the import skips.
    pub(crate) skipped: Index,
}

/// It takes the place of a tree node. No hash will equal it, so no other key is taken for an unfinished one.
const MARK: &[u8; 24] = b"unfinished import\0\0\0\0\0\0\0";

impl State {
    /// What its import still has to do, if it is unfinished.
    pub(crate) fn unfinished(&self) -> Option<Unfinished> {
        let nodes: &[Node] = self.current.traversal.as_chunks().0;
        let [first, start, skipped] = nodes.first_chunk().filter(|_| self.end == 0.into())?;
        Some(Unfinished {
            ticket: u64::from_be_bytes(*first.strip_prefix(MARK)?.first_chunk()?),
            start: Index::from_be_bytes(*start),
            skipped: Index::from_be_bytes(*skipped),
        })
    }

    /// The same key without indices.
    #[cfg(feature = "lms")]
    pub(crate) fn to_unfinished(&self, Unfinished { ticket, start, skipped }: Unfinished) -> Self {
        let mut state = Self { end: 0.into(), ..self.clone() };
        let [start, skipped] = [start, skipped].map(Index::to_be_bytes);
        state.current.index = 0.into();
        state.current.traversal = [&MARK[..], &ticket.to_be_bytes(), &start, &skipped].concat();
        state.current.traversal.resize(self.current.traversal.len(), 0);
        state
    }

    /// Its `I` and `SEED`.
    #[cfg(feature = "lms")]
    pub(crate) fn seed(&self) -> &[u8] {
        &self.current.seed
    }

    /// Fails if it is unfinished. It would otherwise seem spent, and be deleted.
    pub(super) fn check_finished(&self) -> Result<(), Error> {
        let text = "the import of this key was stopped. Keep this file, which may hold the only copy \
            of the secret, and run the same `sphincs import` again";
        self.unfinished().map_or(Ok(()), |_| Err(Error::new(ErrorKind::Exhausted, text)))
    }
}
