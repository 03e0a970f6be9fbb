//! What the schemes ask of a hash primitive.

mod address;
mod lanes;
mod short_hash;
#[cfg(test)]
pub(crate) mod toy;

pub use address::{Address, Kind, Places};
pub use lanes::{Character, Lanes, Secrets};
pub use short_hash::ShortHash;

/// A hash value. Schemes with shorter nodes use the first [`Lanes::node_len`] bytes and ignore
/// the rest.
pub type Node = [u8; 32];

/// The node that holds `bytes`, of which there are at most 32.
pub fn node_from(bytes: &[u8]) -> Node {
    let mut node = Node::default();
    node[..bytes.len()].copy_from_slice(bytes);
    node
}
