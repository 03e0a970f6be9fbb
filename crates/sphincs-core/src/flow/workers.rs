use super::Sink;
use crate::hash::Node;

/// What one thread works with.
pub struct Desk<'a> {
    /// Working memory, which holds secrets afterwards. Its size sets how many keys or leaves are
    /// hashed side by side, and never changes a result.
    pub scratch: &'a mut [Node],
    /// Where finished pieces go.
    pub sink: &'a mut dyn Sink,
}

impl Desk<'_> {
    /// Scratch nodes that fill the widest vectors: 16 keys of 67 chains and a treehash stack.
    pub const FAST: usize = 16 * 67 + 32;

    /// Scratch nodes that suffice for SPHINCS-256, SLH-DSA and XMSS^MT.
    pub const SMALL: usize = 77;
}

/// Computes one of several independent nodes.
pub type Job<'a> = dyn Fn(usize, &mut Desk) -> Node + Sync + 'a;

/// Receives the result of a [`Job`].
pub type Take<'a> = dyn FnMut(usize, Node, &mut Desk) + 'a;

/// The threads that share a piece of work. A lone [`Desk`] is the calling thread.
pub trait Workers {
    /// The calling thread's desk.
    fn desk(&mut self) -> Desk<'_>;

    /// How many jobs keep every thread busy.
    fn appetite(&self) -> usize {
        1
    }

    /// Runs jobs `0..count` in any order, and hands their results to `take` in order.
    fn map(&mut self, count: usize, job: &Job, take: &mut Take) {
        let mut desk = self.desk();
        for i in 0..count {
            let node = job(i, &mut desk);
            take(i, node, &mut desk);
        }
    }
}

impl Workers for Desk<'_> {
    fn desk(&mut self) -> Desk<'_> {
        Desk { scratch: self.scratch, sink: self.sink }
    }
}
