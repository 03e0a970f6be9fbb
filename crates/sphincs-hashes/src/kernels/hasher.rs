//! The whole of SHA-256 and of SHAKE256, on inputs that have the same length in every lane.
//!
//! A call that is written over [`Hasher`] serves both. Their permutations are the shared copies, so
//! it is quick to compile.

use super::keccak::{self, RATE};
use super::sha2::Sha2;
use super::sha2::state::{self, INITIAL_256};
use crate::cpu::proof::Proof;
use crate::lanes::piece::{big_endian, byte_at};
use crate::lanes::{Block, Sliced, Words};

/// The state of a hash in each lane of `B`.
pub trait Hasher<B: Block>: Sized {
    fn new(proof: B::Proof) -> Self;

    /// Takes the next 16 bytes.
    fn absorb(&mut self, piece: B);

    /// The first 32 bytes of the hash of `len` bytes. What is left after their whole pieces starts
    /// `last`.
    fn finish(self, last: B, len: usize) -> [B; 2];

    /// Likewise, of the first `len` bytes of `pieces`, which has more. Its callers share one copy.
    #[cfg_attr(optimized, inline(always))]
    fn digest(pieces: &[B], len: usize) -> [B; 2] {
        let proof = pieces[0].proof();
        proof.enter(inlined!(|| {
            let mut hasher = Self::new(proof);
            for &piece in &pieces[..len / 16] {
                hasher.absorb(piece);
            }
            hasher.finish(pieces[len / 16], len)
        }))
    }
}

/// The first `len` bytes of `piece`, fewer than 16, then `marker`, then zeros.
#[cfg_attr(optimized, inline(always))]
fn ended<B: Block>(piece: B, len: usize, marker: u8) -> B {
    let kept = B::splat(piece.proof(), ((1u128 << (8 * len)) - 1).to_le_bytes());
    piece & kept ^ B::splat(piece.proof(), byte_at(len, marker))
}

pub struct Sha256<B> {
    state: [B; 4],
    block: [B; 4],
    /// Pieces in the block so far.
    used: usize,
}

impl<B: Sha2> Hasher<B> for Sha256<B> {
    #[cfg_attr(optimized, inline(always))]
    fn new(proof: B::Proof) -> Self {
        Self { state: state::start(proof, &INITIAL_256), block: [B::zero(proof); 4], used: 0 }
    }

    #[cfg_attr(optimized, inline(always))]
    fn absorb(&mut self, piece: B) {
        self.block[self.used] = piece;
        self.used = (self.used + 1) % 4;
        if self.used == 0 {
            state::absorb_shared(&mut self.state, &self.block);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn finish(mut self, last: B, len: usize) -> [B; 2] {
        let proof = last.proof();
        let mut piece = ended(last, len % 16, 0x80);
        for _ in len / 16 + 1..4 * (len + 9).div_ceil(64) {
            self.absorb(piece);
            piece = B::zero(proof);
        }
        self.absorb(piece ^ B::splat(proof, big_endian(0, 8 * len as u64)));
        state::digest(&self.state)
    }
}

pub struct Shake256<W> {
    state: [W; 25],
    /// Words absorbed since the last permutation.
    used: usize,
}

impl<W: Words> Shake256<W> {
    #[cfg_attr(optimized, inline(always))]
    fn absorb_word(&mut self, word: W) {
        self.state[self.used] = self.state[self.used] ^ word;
        self.used += 1;
        if self.used == RATE {
            keccak::permute_shared(&mut self.state);
            self.used = 0;
        }
    }
}

impl<W: Words> Hasher<Sliced<W, 2>> for Shake256<W> {
    #[cfg_attr(optimized, inline(always))]
    fn new(proof: W::Proof) -> Self {
        Self { state: [W::splat(proof, 0); 25], used: 0 }
    }

    #[cfg_attr(optimized, inline(always))]
    fn absorb(&mut self, Sliced([first, second]): Sliced<W, 2>) {
        self.absorb_word(first);
        self.absorb_word(second);
    }

    #[cfg_attr(optimized, inline(always))]
    fn finish(mut self, last: Sliced<W, 2>, len: usize) -> [Sliced<W, 2>; 2] {
        let Sliced([mut word, second]) = ended(last, len % 16, 0x1f);
        if len % 16 >= 8 {
            self.absorb_word(word);
            word = second;
        }
        self.state[self.used] = self.state[self.used] ^ word;
        self.state[RATE - 1] = self.state[RATE - 1] ^ W::splat(word.proof(), 1 << 63);
        keccak::permute_shared(&mut self.state);
        Sliced::node(&self.state)
    }
}
