//! One Gravity-SPHINCS signature for many messages.
//!
//! The messages' digests are the leaves of a tree, and the signed digest binds its root to their
//! number. Each message's signature is that number, its position, its path and the shared
//! signature. It is only safe while nobody can have a digest of their choice signed.

use super::gravity::Gravity;
use crate::flow::{Failure, Sink};
use crate::hash::{Address, Node, node_from};
use crate::parts::crown::Crown;
use crate::parts::path::{self, Path};

/// Bytes before the path.
pub const HEADER_LEN: usize = 8;

/// The height of the tree over `count` messages. Leaves beyond them repeat the first.
pub fn height(count: u32) -> u32 {
    u64::from(count).next_power_of_two().ilog2()
}

/// Bytes before the shared signature.
pub fn prefix_len(count: u32) -> usize {
    HEADER_LEN + 32 * height(count) as usize
}

/// The digest that is signed for a tree over `count` messages.
pub fn digest(gravity: &Gravity, count: u32, root: &Node) -> Node {
    let mut tag = node_from(b"gravity-sphincs batch v1");
    tag[24..].copy_from_slice(&u64::from(count).to_be_bytes());
    gravity.join(&tag, root)
}

/// Writes the prefix of message `index`, given all the nodes of the `tree`.
pub fn put_prefix(tree: &[Node], count: u32, index: u32, sink: &mut dyn Sink) {
    sink.put(0, &count.to_be_bytes());
    sink.put(4, &index.to_be_bytes());
    let path = Path { leaf: index, height: height(count), node_len: 32, offset: HEADER_LEN };
    Crown { base: 0, height: path.height }.put_path(tree, &path, sink);
}

/// Checks the batch signature of the message whose digest is `leaf`.
pub fn verify(
    gravity: &Gravity,
    root: &Node,
    leaf: &Node,
    signature: &[u8],
    scratch: &mut [Node],
) -> Result<(), Failure> {
    let [count, index, ..] = *signature.as_chunks().0 else { return Err(Failure::Invalid) };
    let (count, index) = (u32::from_be_bytes(count), u32::from_be_bytes(index));
    let split = signature.split_at_checked(prefix_len(count)).filter(|_| index < count);
    let (prefix, shared) = split.ok_or(Failure::Invalid)?;
    let (siblings, mut pair) = (prefix[HEADER_LEN..].as_chunks().0, [*leaf; 2]);
    let at = &mut [Address { index, ..Address::default() }];
    path::climb(gravity.lanes, at, &mut pair, height(count), |_, level, node| {
        *node = siblings[level as usize]
    });
    gravity.verify(root, &digest(gravity, count, &pair[0]), shared, scratch)
}
