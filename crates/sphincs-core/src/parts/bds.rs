//! Walks through a tree's paths in order, at a few leaves per step (Buchmann, Dahmen and
//! Schneider, "Merkle Tree Traversal Revisited").
//!
//! The state is a flat array of nodes, so that it can be stored as it is. In order, it holds:
//!
//! - the current leaf's path;
//! - for each level below the retained ones, the next right node that the path will need, which a
//!   *job* computes ahead, a leaf at a time;
//! - the right nodes of the retained levels, from position 3 on, lowest level first;
//! - for each level below the two highest, a kept ancestor from which a later left node is made;
//! - each job's treehash stack;
//! - how many leaves each job has done, as little-endian 32-bit numbers.
//!
//! The first three parts are the *initial* ones: all that a walk needs at leaf 0.

use super::functions::Secrets;
use super::known_leaves::{KnownLeaves, known_or_built};
use super::treehash::{Position, Row, ignore, join, push};
use crate::flow::{Discard, Sink};
use crate::hash::{Address, Node};

/// The dimensions of a walk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bds {
    /// The tree's height, at least 2.
    pub height: u32,
    /// How many upper levels are retained (`k`): at least 2, leaving an even number for jobs.
    pub retained: u32,
}

impl Bds {
    /// A walk that retains up to `most` levels. `most` must be even.
    pub const fn retaining(height: u32, most: u32) -> Self {
        Self { height, retained: if height <= most { height } else { most - height % 2 } }
    }

    const fn jobs(&self) -> u32 {
        self.height - self.retained
    }

    /// Where the right node at `position` of `level` waits until the path needs it.
    const fn waiting(&self, level: u32, position: u32) -> usize {
        if level < self.jobs() {
            return (self.height + level) as usize;
        }
        let lower = (1 << self.retained) - (1 << (self.height - level)) - (level - self.jobs());
        (self.height + self.jobs() + lower + (position - 3) / 2) as usize
    }

    /// Nodes in the initial parts.
    pub const fn initial_len(&self) -> usize {
        self.waiting(self.height - 1, 3)
    }

    const fn kept(&self, level: u32) -> usize {
        self.initial_len() + level as usize
    }

    const fn stack(&self, job: u32) -> usize {
        self.kept(self.height - 1) + (job * job.saturating_sub(1) / 2) as usize
    }

    /// Nodes in the state.
    pub const fn state_len(&self) -> usize {
        self.stack(self.jobs()) + self.jobs().div_ceil(8) as usize
    }

    /// The position of the node that the job of `level` works on while the walk is at `leaf`.
    fn target(leaf: u32, level: u32) -> u32 {
        (leaf >> level & !1) + 3
    }

    fn done(&self, state: &[Node], job: u32) -> u32 {
        u32::from_le_bytes(
            state[self.stack(self.jobs())..].as_flattened().as_chunks().0[job as usize],
        )
    }

    fn set_done(&self, state: &mut [Node], job: u32, leaves: u32) {
        let counters = state[self.stack(self.jobs())..].as_flattened_mut().as_chunks_mut().0;
        counters[job as usize] = leaves.to_le_bytes();
    }

    /// Completes a state that [`collect`](Self::collect) has written at node `base` of `sink`: no job has
    /// anything left to do.
    pub fn begin(&self, base: usize, sink: &mut dyn Sink) {
        let counters = (base + self.stack(self.jobs())) * size_of::<Node>();
        for job in 0..self.jobs() {
            sink.put(counters + 4 * job as usize, &(1u32 << job).to_le_bytes());
        }
    }

    /// Moves the state of the tree that holds the one-time key at `at` from that leaf to the next.
    pub fn advance<K: Secrets>(
        &self,
        key: &K,
        at: Address,
        known: KnownLeaves,
        state: &mut [Node],
        scratch: &mut [Node],
    ) {
        let current = key.public().shape.leaf(at);
        let next = at.key + 1;
        let leaf =
            &mut |index| known_or_built(key, Position { index, ..current }, index, known, scratch);

        // The path changes up to the level `tau`, at which the two leaves' ancestors are siblings.
        let tau = next.trailing_zeros();
        let left = match tau.checked_sub(1) {
            None => leaf(at.key),
            Some(below) => {
                let mut pair = [state[below as usize], state[self.kept(below)]];
                join(key.public().hash, current.ancestor(below), &mut pair);
                pair[0]
            }
        };
        if tau + 1 < self.height && at.key >> (tau + 1) & 1 == 0 {
            state[self.kept(tau)] = state[tau as usize];
        }
        state[tau as usize] = left;
        for level in 0..tau {
            state[level as usize] = state[self.waiting(level, (next >> level) + 1)];
            if level < self.jobs() {
                self.set_done(state, level, 0);
            }
        }
        for _ in 0..self.jobs() / 2 {
            let Some((job, done)) = self.most_urgent(state, next) else { break };
            let index = (Self::target(next, job) << job) + done;
            let stack = &mut state[self.stack(job)..][..job as usize];
            let position = Position { index, ..current };
            let node = push(key.public().hash, stack, position, leaf(index), &ignore, &mut Discard);
            state[self.waiting(job, 3)] = node;
            self.set_done(state, job, done + 1);
        }
    }

    /// The unfinished job whose lowest pending node is lowest, and the leaves that it has done.
    fn most_urgent(&self, state: &[Node], leaf: u32) -> Option<(u32, u32)> {
        let is_unfinished = |&(job, done): &(u32, u32)| {
            done < 1 << job && Self::target(leaf, job) < 1 << (self.height - job)
        };
        let jobs = (0..self.jobs()).map(|job| (job, self.done(state, job)));
        jobs.filter(is_unfinished).min_by_key(|&(job, done)| done.trailing_zeros().min(job))
    }

    /// Writes the nodes of `row` with which a walk starts at `leaf`, into a state at node `base` of
    /// `sink`. At leaf 0 those lie only in the initial parts.
    pub fn collect(&self, leaf: u32, base: usize, row: &Row, sink: &mut dyn Sink) {
        let Position { level, index: first, .. } = row.first;
        if level == self.height {
            return;
        }
        let mut keep = |position, slot: usize| {
            if let Some(node) = row.get(position) {
                sink.put((base + slot) * size_of::<Node>(), node);
            }
        };
        let ancestor = leaf >> level;
        keep(ancestor ^ 1, level as usize);
        if ancestor % 4 == 1 && level + 1 < self.height {
            keep(ancestor, self.kept(level));
        }
        if level < self.jobs() {
            keep(Self::target(leaf, level), self.waiting(level, 3));
        } else {
            for position in (first.max(3) | 1..first + row.nodes.len() as u32).step_by(2) {
                keep(position, self.waiting(level, position));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;
    use crate::flow::Workspace;
    use crate::hash::Addresses;
    use crate::hash::toy::{Toy, mix};
    use crate::parts::functions::Public;
    use crate::parts::kept::{TreeCache, keep_top};
    use crate::parts::ltree::ltree;
    use crate::parts::shape::{Shape, Wots};
    use crate::parts::threads;
    use crate::parts::treehash::Collect;
    use crate::parts::xmss::xmss_node;

    struct Key(Shape);

    impl Secrets for Key {
        type Hash = Toy;

        fn public(&self) -> Public<'_, Toy> {
            Public { shape: &self.0, hash: &Toy(1), t_len: ltree }
        }

        fn prf(&self, at: &Addresses, table: &mut [Node]) {
            table.iter_mut().enumerate().for_each(|(i, node)| *node = mix(at.get(i), &[]));
        }
    }

    #[test]
    fn every_path_from_any_start_equals_that_of_plain_treehash() {
        let wots = Wots::standard(16, 2);
        let scratch = &mut [Node::default(); 300];
        for (height, retained) in [(2, 2), (4, 2), (5, 3), (5, 5), (6, 2), (8, 2)] {
            let shape = Shape { wots, layers: 1, height, top_height: height };
            let key = &Key(shape);
            let bds = Bds { height, retained };
            let mut all = vec![Node::default(); TreeCache::node_count(height)];
            let workspace = &mut Workspace { scratch, sink: &mut all.as_flattened_mut() };
            keep_top(key, height, 0, workspace, |keep, workers| {
                threads::xmss_node(key, shape.top_root(), keep, workers)
            })
            .unwrap();
            let all = TreeCache::new(&all).unwrap();

            for first in (0..1 << height).step_by(if height > 6 { 37 } else { 1 }) {
                let mut state = vec![Node::default(); bds.state_len()];
                let sink = &mut state.as_flattened_mut();
                let start: Collect = &|row, sink| bds.collect(first, 0, row, sink);
                xmss_node(key, shape.top_root(), start, &mut Workspace { scratch, sink });
                bds.begin(0, sink);
                for leaf in first..1 << height {
                    let path = (0..height).map(|level| all.node(height, level, leaf >> level ^ 1));
                    assert!(
                        path.eq(state[..height as usize].iter().copied()),
                        "{bds:?} from {first} at {leaf}"
                    );
                    if leaf + 1 < 1 << height {
                        bds.advance(key, shape.key(0, leaf.into()), &|_| None, &mut state, scratch);
                    }
                }
            }
        }
    }
}
