use std::collections::VecDeque;

use super::state::State;

/// Indices that a store has given up for good, and that exist only in this value.
#[derive(Default)]
pub(super) struct Reserved {
    /// None is spent.
    blocks: VecDeque<State>,
    /// The process that reserved them. A forked child has a copy, which it must not use.
    process: u32,
}

fn this_process() -> u32 {
    // Nothing else forks, and WebAssembly has no such number.
    if cfg!(unix) { std::process::id() } else { 0 }
}

impl Reserved {
    fn is_own(&self) -> bool {
        self.blocks.is_empty() || self.process == this_process()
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
        self.process = this_process();
        self.blocks.push_back(block);
    }

    fn forget_inherited(&mut self) {
        if !self.is_own() {
            self.blocks.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hidden::small_xmss;
    use crate::runtime::Runtime;

    #[test]
    fn blocks_of_another_process_are_neither_counted_nor_used() {
        let block = State::new(small_xmss(2, 1), &[1; 96], 0, &Runtime::default()).unwrap();
        let inherited = || {
            let mut reserved = Reserved::default();
            reserved.add(block.clone());
            assert_eq!(reserved.count(), 4);
            Reserved { process: reserved.process + 1, ..reserved }
        };
        assert!(inherited().count() == 0 && inherited().take().is_none());
        let mut topped_up = inherited();
        topped_up.add(block.clone());
        assert_eq!(topped_up.count(), 4);
    }
}
