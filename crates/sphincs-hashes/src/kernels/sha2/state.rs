//! SHA-2 states that are the same in every lane.

use super::lanes::Sha2;
use super::rounds::initial;
use crate::cpu::proof::{Portable, Proof};
use crate::lanes::scalar::{Scalar32, Scalar64};
use crate::lanes::{Block, Piece, Sliced};

/// A state as little-endian words. SHA-256 uses the first half.
pub type State = [Piece; 4];

const fn initial_state(bits: u32) -> State {
    let len = bits as usize / 8;
    let mut state = [[0; 16]; 4];
    let mut i = 0;
    while i < 8 * len {
        state[i / 16][i % 16] = initial(i / len, bits).to_le_bytes()[i % len];
        i += 1;
    }
    state
}

/// SHA-256's initial state.
pub const INITIAL_256: State = initial_state(32);

/// `state` in every lane.
#[cfg_attr(optimized, inline(always))]
pub fn start<B: Block>(proof: B::Proof, state: &State) -> [B; 4] {
    let [a, b, c, d] = *state;
    [B::splat(proof, a), B::splat(proof, b), B::splat(proof, c), B::splat(proof, d)]
}

/// The first 32 bytes of the digest.
#[cfg_attr(optimized, inline(always))]
pub fn digest<B: Sha2>(state: &[B; 4]) -> [B; 2] {
    [state[0].swap_words(), state[1].swap_words()]
}

/// Compresses a block of message bytes.
#[cfg_attr(optimized, inline(always))]
pub fn absorb<B: Sha2>(state: &mut [B; 4], bytes: &[B]) {
    let mut block = [bytes[0]; 8];
    unroll!(i in [0 1 2 3 4 5 6 7] below (B::PIECES) {
        block[i] = bytes[i].swap_words();
    });
    B::compress(state, &block);
}

/// [`absorb`], in one copy that the less frequent calls share.
#[cfg_attr(optimized, inline(always))]
pub fn absorb_shared<B: Sha2>(state: &mut [B; 4], bytes: &[B]) {
    let bytes = &bytes[..B::PIECES];
    bytes[0].proof().enter(inlined!(|| absorb(state, bytes)));
}

fn after<B: Sha2<Proof = Portable>>(initial: &State, block: &[u8]) -> State {
    let mut state = start::<B>(Portable, initial);
    let mut result = State::default();
    let piece = |i| block.as_chunks().0.get(i).copied().unwrap_or_default();
    let pieces: [B; 8] = core::array::from_fn(|i| B::splat(Portable, piece(i)));
    absorb_shared(&mut state, &pieces);
    state.iter().zip(&mut result).for_each(|(piece, to)| piece.scatter(|_, piece| *to = piece));
    result
}

/// SHA-256's state after one block: whole pieces, then zeros.
pub fn after_256(block: &[u8]) -> State {
    after::<Sliced<Scalar32, 4>>(&INITIAL_256, block)
}

/// SHA-512's state after one block: whole pieces, then zeros.
pub fn after_512(block: &[u8]) -> State {
    after::<Sliced<Scalar64, 2>>(&const { initial_state(64) }, block)
}
