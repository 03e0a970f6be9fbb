use super::sink::Sink;
use crate::error::Error;
use crate::hash::Node;

/// What one thread works with.
pub struct Workspace<'a> {
    /// Working memory, which holds secrets afterwards: wipe it. Its size sets how many keys or
    /// leaves are hashed side by side, and never changes a result.
    pub scratch: &'a mut [Node],
    /// Where finished pieces go.
    pub sink: &'a mut dyn Sink,
}

impl Workspace<'_> {
    /// Scratch nodes that fill the widest vectors: 16 keys of up to 67 chains and a treehash stack. They
    /// suffice for every scheme, except Gravity-SPHINCS with a `k` over 500.
    pub const FAST: usize = 16 * 67 + 32;

    /// Scratch nodes that suffice for SPHINCS-256, the sets of FIPS 205, and XMSS^MT with trees up
    /// to 10 high. They also verify any signature of XMSS^MT, or of Gravity-SPHINCS's named sets.
    /// `verify_claims` needs more: see [`HtCheck::scratch_len`](crate::HtCheck::scratch_len).
    pub const SMALL: usize = 77;

    /// Fails unless it has `scratch_len` nodes, and takes `output_len` bytes.
    #[inline]
    pub(crate) fn check(&self, scratch_len: usize, output_len: usize) -> Result<(), Error> {
        Error::check_len(self.scratch.len() >= scratch_len && self.sink.fits(output_len))
    }
}

/// Computes the node of a given number, from what all jobs share.
pub type Job<'a, S> = dyn Fn(&S, usize, &mut Workspace) -> Node + Sync + 'a;

/// Receives the result of a [`Job`].
pub type Take<'a> = dyn FnMut(usize, Node, &mut Workspace) + 'a;

/// The threads that do a piece of work for `S`, which is a signer with its hash.
///
/// A lone [`Workspace`] is the calling thread, and takes any `S`. Only real threads ask for `Sync`.
pub trait Workers<S> {
    /// The calling thread's workspace. Every other has as much scratch memory, and the same sink.
    fn workspace(&mut self) -> Workspace<'_>;

    /// How many threads there are, with the caller's.
    fn threads(&self) -> usize {
        1
    }

    /// Runs jobs `0..count` in any order, and hands their results to `take` in order.
    fn map(&mut self, shared: &S, count: usize, job: &Job<S>, take: &mut Take) {
        let mut workspace = self.workspace();
        for i in 0..count {
            let node = job(shared, i, &mut workspace);
            take(i, node, &mut workspace);
        }
    }
}

impl<S> Workers<S> for Workspace<'_> {
    fn workspace(&mut self) -> Workspace<'_> {
        Workspace { scratch: self.scratch, sink: self.sink }
    }
}
