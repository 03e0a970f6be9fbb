//! The stream in which a device with little memory sends a signature.
//!
//! The stream is the signature, except in its few-time part. Those nodes appear in the order in
//! which treehash finds them, each behind a tag: its position among them, as two little-endian
//! bytes.

use super::Sink;
use crate::parts::hypertree::Shape;

const TAG_LEN: usize = 2;

/// The most tagged nodes in a stream; SPHINCS-256 has 416 and SLH-DSA up to 350.
const MAX_TAGGED: usize = 416;

/// The longest hypertree path of a streamed algorithm: 9 nodes of 24 bytes, or 8 of 32.
const MAX_PATH_LEN: usize = 256;

/// The parts of a signature.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Bytes before the few-time part.
    pub header_len: usize,
    /// Nodes in the few-time part.
    pub few_time_nodes: usize,
    /// What follows it.
    pub hypertree: Shape,
}

/// What is wrong with a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It is too short.
    Missing,
    /// A tag appears twice.
    Repeated,
    /// It is too long, or a tag names no node.
    Stray,
}

impl Layout {
    const fn node_len(&self) -> usize {
        self.hypertree.winternitz.node_len
    }

    /// The offset of the hypertree's part.
    pub const fn hypertree_offset(&self) -> usize {
        self.header_len + self.few_time_nodes * self.node_len()
    }

    /// Bytes in the signature.
    pub const fn signature_len(&self) -> usize {
        self.hypertree_offset() + self.hypertree.signature_len()
    }

    /// Bytes in the stream.
    pub const fn stream_len(&self) -> usize {
        self.signature_len() + TAG_LEN * self.few_time_nodes
    }

    /// Writes the signature that `stream` carries into a buffer of exactly its length.
    pub fn reassemble(&self, stream: &[u8], mut signature: &mut [u8]) -> Result<(), Flaw> {
        if stream.len() < self.stream_len() {
            return Err(Flaw::Missing);
        }
        let piece_len = TAG_LEN + self.node_len();
        let (header, rest) = stream.split_at(self.header_len);
        let (pieces, hypertree) = rest.split_at(self.few_time_nodes * piece_len);
        let mut seen = [false; MAX_TAGGED];
        for piece in pieces.chunks_exact(piece_len) {
            let tag = usize::from(u16::from_le_bytes([piece[0], piece[1]]));
            let seen = seen[..self.few_time_nodes].get_mut(tag).ok_or(Flaw::Stray)?;
            if core::mem::replace(seen, true) {
                return Err(Flaw::Repeated);
            }
            signature.put(self.header_len + tag * self.node_len(), &piece[TAG_LEN..]);
        }
        if stream.len() > self.stream_len() {
            return Err(Flaw::Stray);
        }
        signature.put(0, header);
        signature.put(self.hypertree_offset(), hypertree);
        Ok(())
    }
}

/// The sink that turns the pieces of a single-threaded signer into a stream.
///
/// Such a signer finishes the header, the few-time part and each layer's Winternitz signature in
/// order. Only a layer's path comes shuffled, and is short enough to hold back.
pub struct Tagger<'a> {
    layout: Layout,
    send: &'a mut dyn FnMut(&[u8]),
    path: [u8; MAX_PATH_LEN],
    path_filled: usize,
}

impl<'a> Tagger<'a> {
    /// Hands the stream to `send`.
    pub fn new(layout: Layout, send: &'a mut dyn FnMut(&[u8])) -> Self {
        Self { layout, send, path: [0; MAX_PATH_LEN], path_filled: 0 }
    }
}

impl Sink for Tagger<'_> {
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        let Some(offset) = offset.checked_sub(self.layout.hypertree_offset()) else {
            if let Some(offset) = offset.checked_sub(self.layout.header_len) {
                (self.send)(&((offset / bytes.len()) as u16).to_le_bytes());
            }
            return (self.send)(bytes);
        };
        let shape = &self.layout.hypertree;
        let chains_len = shape.winternitz.signature_len();
        let Some(offset) = (offset % shape.layer_len()).checked_sub(chains_len) else {
            return (self.send)(bytes);
        };
        self.path.as_mut_slice().put(offset, bytes);
        self.path_filled += bytes.len();
        if self.path_filled == shape.layer_len() - chains_len {
            (self.send)(&self.path[..self.path_filled]);
            self.path_filled = 0;
        }
    }
}
