use crate::hash::Node;

/// Where a signature comes from, front to back.
///
/// Reading cannot fail: a source that runs dry leaves the buffers as they are and says so in
/// [`finish`](Self::finish), which a verifier asks before it accepts, unless it knows the length already.
pub trait Source {
    /// Fills `bytes` with the next ones.
    fn read(&mut self, bytes: &mut [u8]);

    /// Whether every read was served and nothing is left.
    fn finish(&mut self) -> bool;

    /// Reads a big-endian number.
    #[inline]
    fn read_u32(&mut self) -> u32 {
        let mut bytes = [0; 4];
        self.read(&mut bytes);
        u32::from_be_bytes(bytes)
    }

    /// Reads `node_len` bytes into each node. That length must be 16, 24 or 32.
    #[inline(always)]
    fn read_nodes(&mut self, node_len: usize, nodes: &mut [Node]) {
        for node in nodes {
            self.read(&mut node[..node_len.min(size_of::<Node>())]);
        }
    }
}

/// A source that can be read out of order, as HSS needs. A verifier reads no byte twice. For a
/// signature in memory, use [`lms::Signature`](crate::lms::Signature) instead.
pub trait Seek: Source {
    /// The next read starts `offset` bytes into the signature.
    fn seek(&mut self, offset: usize);
}

/// A signature in memory.
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a> {
    rest: &'a [u8],
    ran_dry: bool,
}

impl<'a> Slice<'a> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(signature: &'a [u8]) -> Self {
        Self { rest: signature, ran_dry: false }
    }

    /// The bytes that have not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }
}

impl Source for Slice<'_> {
    #[inline]
    fn read(&mut self, bytes: &mut [u8]) {
        match self.rest.split_off(..bytes.len()) {
            Some(next) => bytes.copy_from_slice(next),
            None => self.ran_dry = true,
        }
    }

    #[inline]
    fn read_nodes(&mut self, node_len: usize, nodes: &mut [Node]) {
        // Constant lengths turn the copies into single moves.
        fn spread<const LEN: usize>(bytes: &[u8], nodes: &mut [Node]) {
            for (node, bytes) in nodes.iter_mut().zip(bytes.as_chunks::<LEN>().0) {
                node[..LEN].copy_from_slice(bytes);
            }
        }
        match (self.rest.split_off(..node_len * nodes.len()), node_len) {
            (Some(next), 16) => spread::<16>(next, nodes),
            (Some(next), 24) => spread::<24>(next, nodes),
            (Some(next), _) => spread::<32>(next, nodes),
            (None, _) => self.ran_dry = true,
        }
    }

    #[inline]
    fn finish(&mut self) -> bool {
        !self.ran_dry && self.rest.is_empty()
    }
}
