//! The hash of a column of nodes, each of which takes other hashes to make.

use sphincs_core::{InTurn, MessageHash, Node};

use super::hash::{Hash, Message};

/// The most nodes that are held for a hash that does not interleave: LMS's most chains.
const MAX_HELD: usize = 265;

/// Whether [`hash_column`] takes so many `rows`.
#[inline(always)]
pub(crate) fn can_hash_column<H: Hash>(rows: usize) -> bool {
    H::INTERLEAVES || rows <= MAX_HELD
}

/// Hashes `N` bytes of each of `rows` nodes, after what `start` has.
#[inline(always)]
pub(crate) fn hash_column<'a, H: Hash + 'a, const N: usize>(
    start: impl Fn() -> Message<'a, H>,
    rows: usize,
    make: InTurn,
) -> Node {
    let mut node = Node::default();
    if const { H::INTERLEAVES } {
        let message = &mut start();
        for row in 0..rows {
            make(row, &mut node);
            message.update(&node[..N]);
        }
        message.end(&mut node[..N]);
        return node;
    }
    let hash_held = &mut |held: &mut [[u8; N]]| {
        for (row, bytes) in held.iter_mut().enumerate() {
            make(row, &mut node);
            bytes.copy_from_slice(&node[..N]);
        }
        let message = &mut start();
        message.update(held.as_flattened());
        message.end(&mut node[..N]);
    };
    // The standards' numbers of chains, so that a set takes no more stack than it needs.
    match rows {
        ..=35 => with_room::<N, 35>(rows, hash_held),
        36..=67 => with_room::<N, 67>(rows, hash_held),
        68..=133 => with_room::<N, 133>(rows, hash_held),
        _ => with_room::<N, MAX_HELD>(rows, hash_held),
    }
    node
}

#[inline(never)]
fn with_room<const N: usize, const ROOM: usize>(rows: usize, work: &mut dyn FnMut(&mut [[u8; N]])) {
    work(&mut [[0; N]; ROOM][..rows.min(ROOM)]);
}
