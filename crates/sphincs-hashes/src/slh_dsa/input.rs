//! What goes into a call besides the seed: its address, and its padded nodes.

use sphincs_core::{Address, Node};
#[cfg(feature = "sphincs-plus")]
use sphincs_core::{Addresses, Kind};

use crate::engine::{ChainEncoder, Chains, Encode, EncodeChain, Group};
use crate::lanes::piece::{big_endian, big_endian_words, byte_at};
use crate::lanes::{Block, Piece};

/// The address's type and its last three words (FIPS 205, section 4.2).
///
/// This is a table rather than a `match`, which would become an indirect jump in every lane.
#[cfg_attr(optimized, inline(always))]
fn fields(at: Address) -> [u32; 4] {
    const ALL: u32 = u32::MAX;
    // For each `Kind`: its type, and masks for whether it is about a chain, or an inner node.
    const KINDS: [[u32; 3]; 8] = [
        [0, ALL, 0],
        [1, 0, 0],
        [2, 0, ALL],
        [3, 0, 0],
        [3, 0, ALL],
        [4, 0, 0],
        [5, ALL, 0],
        [6, 0, 0],
    ];
    let [kind, chain, inner] = KINDS[at.kind as usize % 8];
    let height = at.step.wrapping_add(1);
    [kind, at.key, at.index & chain | height & inner, at.step & chain | at.index & !chain]
}

/// The 32-byte address.
#[derive(Clone, Copy)]
pub struct Full;

impl Encode for Full {
    #[cfg_attr(optimized, inline(always))]
    fn encode(self, at: Address) -> [Piece; 2] {
        [big_endian(u64::from(at.layer) << 32, at.tree), big_endian_words(fields(at))]
    }
}

impl EncodeChain for Full {
    const INDEX: usize = 11;
    const STEP: usize = 15;
}

/// Bytes in a compressed address.
pub const COMPRESSED_LEN: usize = 22;

/// The compressed address (FIPS 205, section 11.2). Its last 6 bytes end the second piece.
#[derive(Clone, Copy)]
pub struct Compressed;

impl Encode for Compressed {
    #[cfg_attr(optimized, inline(always))]
    fn encode(self, at: Address) -> [Piece; 2] {
        let [kind, x, y, z] = fields(at);
        let high = u64::from(at.layer) << 56 | at.tree >> 8;
        let low =
            at.tree << 56 | u64::from(kind as u8) << 48 | u64::from(x) << 16 | u64::from(y >> 16);
        [big_endian(high, low), big_endian_words([0, 0, y & 0xffff, z])]
    }
}

impl EncodeChain for Compressed {
    const INDEX: usize = 11;
    const STEP: usize = 15;
}

/// In round 2, a secret has the address of the first call that hashes it.
#[cfg(feature = "sphincs-plus")]
pub fn round_2_secrets(grid: &Addresses) -> Addresses<'static> {
    let mut first = grid.first();
    first.kind = if first.kind == Kind::ChainSecret { Kind::Chain } else { Kind::FewTimeLeaf };
    Addresses::grid(first, grid.column_bits())
}

/// Takes each node of a run through its steps. `f` hashes a seed, an address and a node, of which
/// `N` bytes count.
#[cfg_attr(optimized, inline(always))]
pub fn chains<B: Block, const N: usize>(
    group: Group<B>,
    own: &[Node],
    encoding: impl EncodeChain,
    f: impl Fn([B; 2], [B; 2], [B; 2]) -> [B; 2],
) {
    let mut chains = Chains::new(group);
    let addresses = ChainEncoder::new(encoding, &chains);
    while chains.advance() {
        let seed = chains.seed(own);
        let address = addresses.of(&chains);
        let mut node = chains.node();
        for step in chains.steps() {
            node = f(seed, addresses.later(address, step), node);
        }
        if const { N == 16 } { chains.put([node[0]]) } else { chains.put(node) }
    }
}

/// Piece `number` of `len` bytes, then `marker`, then zeros. `len` is a multiple of 8, and `piece`
/// holds the bytes, if there are any.
#[cfg_attr(optimized, inline(always))]
pub fn padded<B: Block>(piece: B, number: usize, len: usize, marker: u8) -> B {
    let proof = piece.proof();
    match len.checked_sub(16 * number) {
        None => B::zero(proof),
        Some(0) => B::splat(proof, byte_at(0, marker)),
        Some(8) => {
            let low_half = B::splat(proof, u128::from(u64::MAX).to_le_bytes());
            piece & low_half ^ B::splat(proof, byte_at(8, marker))
        }
        Some(_) => piece,
    }
}
