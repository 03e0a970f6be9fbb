//! The stream in which a device with little memory sends a signature.
//!
//! The stream is the signature, except in its few-time part. Those nodes appear in the order in
//! which treehash finds them, each behind a tag: its position among them, as two little-endian
//! bytes.

use sphincs_core::{Layout, Sink};

use super::error::Error;

const TAG_LEN: usize = 2;

/// The most tagged nodes in a stream; SPHINCS-256 has 416 and SLH-DSA up to 350.
const MAX_TAGGED: usize = 416;

/// The longest hypertree path of a streamed algorithm: 9 nodes of 24 bytes, or 8 of 32.
const MAX_PATH_LEN: usize = 256;

const fn tagged_nodes(layout: &Layout) -> usize {
    (layout.hypertree_offset() - layout.header_len()) / layout.node_len()
}

/// Bytes in the stream.
pub(super) const fn stream_len(layout: &Layout) -> usize {
    layout.signature_len() + TAG_LEN * tagged_nodes(layout)
}

/// Writes the signature that `stream` carries into a buffer of exactly its length.
pub(super) fn reassemble(
    layout: &Layout,
    stream: &[u8],
    mut signature: &mut [u8],
) -> Result<(), Error> {
    if signature.len() != layout.signature_len() {
        return Err(Error::WrongLength);
    }
    if stream.len() < stream_len(layout) {
        return Err(Error::MissingPiece);
    }
    let piece_len = TAG_LEN + layout.node_len();
    let (header, rest) = stream.split_at(layout.header_len());
    let (pieces, hypertree) = rest.split_at(tagged_nodes(layout) * piece_len);
    let seen = &mut [false; MAX_TAGGED][..tagged_nodes(layout)];
    for piece in pieces.chunks_exact(piece_len) {
        let tag = usize::from(u16::from_le_bytes([piece[0], piece[1]]));
        if core::mem::replace(seen.get_mut(tag).ok_or(Error::StrayPiece)?, true) {
            return Err(Error::RepeatedPiece);
        }
        signature.put(layout.header_len() + tag * layout.node_len(), &piece[TAG_LEN..]);
    }
    if stream.len() > stream_len(layout) {
        return Err(Error::StrayPiece);
    }
    signature.put(0, header);
    signature.put(layout.hypertree_offset(), hypertree);
    Ok(())
}

/// The sink that turns the pieces of a single-threaded signer into a stream.
///
/// Such a signer finishes the header, the few-time part and each layer's Winternitz signature in
/// order. Only a layer's path comes shuffled, and is short enough to hold back.
pub(super) struct Tagger<'a> {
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
            if let Some(offset) = offset.checked_sub(self.layout.header_len()) {
                (self.send)(&((offset / bytes.len()) as u16).to_le_bytes());
            }
            return (self.send)(bytes);
        };
        let chains_len = self.layout.winternitz_len();
        let Some(offset) = (offset % self.layout.layer_len()).checked_sub(chains_len) else {
            return (self.send)(bytes);
        };
        self.path.as_mut_slice().put(offset, bytes);
        self.path_filled += bytes.len();
        if self.path_filled == self.layout.layer_len() - chains_len {
            (self.send)(&self.path[..self.path_filled]);
            self.path_filled = 0;
        }
    }
}
