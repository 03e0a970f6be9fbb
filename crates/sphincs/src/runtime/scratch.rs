//! Working memory for the schemes.

use std::ops::{Deref, DerefMut};

use sphincs_core::Node;

use crate::secret;

/// Bytes in a cache line, and in the widest vector.
const LINE: usize = 64;

/// Nodes that start on a cache line. The allocator's own alignment would split every vector, and
/// every second node, between two lines.
pub(crate) struct Nodes {
    bytes: Vec<u8>,
    start: usize,
}

impl Nodes {
    pub(crate) fn new(len: usize) -> Self {
        let mut bytes = vec![0; len * size_of::<Node>() + LINE];
        let start = bytes.as_ptr().addr().wrapping_neg() % LINE;
        bytes.truncate(start + len * size_of::<Node>());
        Self { bytes, start }
    }
}

impl Deref for Nodes {
    type Target = [Node];

    fn deref(&self) -> &[Node] {
        self.bytes[self.start..].as_chunks().0
    }
}

impl DerefMut for Nodes {
    fn deref_mut(&mut self) -> &mut [Node] {
        self.bytes[self.start..].as_chunks_mut().0
    }
}

/// A signer's, which is wiped afterwards, together with the stack on which kernels have spilled.
pub(crate) struct Scratch(pub(crate) Nodes);

impl Scratch {
    pub(crate) fn new(len: usize) -> Self {
        Self(Nodes::new(len))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.0.fill(Node::default());
        zeroize::optimization_barrier(&*self.0);
        secret::wipe_stack();
    }
}
