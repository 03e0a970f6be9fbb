//! What goes into a call besides the seed: its address, and its padded nodes.

use sphincs_core::Address;

use crate::engine::Group;
use crate::lanes::{Block, Piece};
use crate::suites::byte_at;

/// The address's type and its last three words (FIPS 205, section 4.2).
///
/// This is a table rather than a `match`, which would become an indirect jump in every lane.
#[cfg_attr(optimized, inline(always))]
fn fields(at: Address) -> (u8, u32, u32, u32) {
    const ALL: u32 = u32::MAX;
    // For each `Kind`: its type, and masks for whether it is about a chain, or an inner node.
    const KINDS: [(u8, u32, u32); 8] = [
        (0, ALL, 0),
        (1, 0, 0),
        (2, 0, ALL),
        (3, 0, 0),
        (3, 0, ALL),
        (4, 0, 0),
        (5, ALL, 0),
        (6, 0, 0),
    ];
    let (kind, chain, inner) = KINDS[at.kind as usize % 8];
    let height = at.step.wrapping_add(1);
    (kind, at.key, at.index & chain | height & inner, at.step & chain | at.index & !chain)
}

/// The 32-byte address.
#[cfg_attr(optimized, inline(always))]
pub fn full(at: Address) -> [Piece; 2] {
    let (kind, x, y, z) = fields(at);
    let front = u128::from(at.layer) << 96 | u128::from(at.tree);
    let back = u128::from(kind) << 96 | u128::from(x) << 64 | u128::from(y) << 32 | u128::from(z);
    [front.to_be_bytes(), back.to_be_bytes()]
}

/// Bytes in a compressed address.
pub const COMPRESSED_LEN: usize = 22;

/// The compressed address (FIPS 205, section 11.2). Its last 6 bytes end the second piece.
#[cfg_attr(optimized, inline(always))]
pub fn compressed(at: Address) -> [Piece; 2] {
    let (kind, x, y, z) = fields(at);
    let front = u128::from(at.layer) << 120 | u128::from(at.tree) << 56 | u128::from(kind) << 48;
    let front = front | u128::from(x) << 16 | u128::from(y >> 16);
    [front.to_be_bytes(), (u128::from(y as u16) << 32 | u128::from(z)).to_be_bytes()]
}

/// Takes each node of a run through its steps. `f` hashes an address and a node, of which `n` bytes
/// count, and `encode` gives either form of address.
#[cfg_attr(optimized, inline(always))]
pub fn chains<B: Block>(
    mut group: Group<B>,
    n: usize,
    encode: impl Fn(Address) -> [Piece; 2],
    f: impl Fn([B; 2], [B; 2]) -> [B; 2],
) {
    let addresses = group.addresses(encode);
    while group.advance() {
        let (mut address, mut node) = (addresses.of(&group), group.node());
        for _ in group.steps() {
            node = f(address, node);
            // Both forms end with the step.
            address[1] = address[1].add_bytes(B::splat(byte_at(15, 1)));
        }
        if n == 16 { group.put([node[0]]) } else { group.put(node) }
    }
}

/// Piece `number` of `len` bytes, then `marker`, then zeros. `len` is a multiple of 8, and `piece`
/// holds the bytes, if there are any.
#[cfg_attr(optimized, inline(always))]
pub fn padded<B: Block>(piece: B, number: usize, len: usize, marker: u8) -> B {
    match len.checked_sub(16 * number) {
        None => B::zero(),
        Some(0) => B::splat(byte_at(0, marker)),
        Some(8) => {
            piece & B::splat(u128::from(u64::MAX).to_le_bytes()) ^ B::splat(byte_at(8, marker))
        }
        Some(_) => piece,
    }
}
