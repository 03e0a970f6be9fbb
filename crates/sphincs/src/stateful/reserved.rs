use std::collections::VecDeque;

use sphincs_hashes::process::Process;

use super::state::State;

/// Indices that a store has given up for good, and that exist only in this value.
#[derive(Default)]
pub(super) struct Reserved {
    /// Each has an index left.
    blocks: VecDeque<State>,
    /// The process that reserved them. A forked child has a copy, which it must not use.
    process: Option<Process>,
}

impl Reserved {
    fn is_own(&self) -> bool {
        self.process.is_none_or(Process::is_current)
    }

    pub(super) fn count(&self) -> u64 {
        let blocks = self.blocks.iter().filter(|_| self.is_own());
        blocks.map(State::remaining).fold(0, u64::saturating_add)
    }

    /// Takes out the block that is next. Unless it is put back, its indices are skipped.
    pub(super) fn take(&mut self) -> Option<State> {
        self.forget_inherited();
        self.blocks.pop_front()
    }

    pub(super) fn put_back(&mut self, block: State) {
        if block.remaining() > 0 {
            self.blocks.push_front(block);
        }
    }

    pub(super) fn add(&mut self, block: State) {
        self.forget_inherited();
        self.process = Some(Process::current());
        self.blocks.push_back(block);
    }

    fn forget_inherited(&mut self) {
        if !self.is_own() {
            self.blocks.clear();
        }
    }
}
