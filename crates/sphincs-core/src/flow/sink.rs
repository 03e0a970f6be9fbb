/// Where a signature, or a tree's nodes, go. Pieces arrive in any order, each byte once.
pub trait Sink {
    /// Takes the piece that belongs at `offset`.
    fn put(&mut self, offset: usize, bytes: &[u8]);

    /// Learns that `leaves` more leaves of the trees under construction are done.
    fn progress(&mut self, _leaves: usize) {}
}

impl Sink for &mut [u8] {
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        self[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

/// The sink of work that only wants a root.
pub struct Discard;

impl Sink for Discard {
    fn put(&mut self, _offset: usize, _bytes: &[u8]) {}
}
