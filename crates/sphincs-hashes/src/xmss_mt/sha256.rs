//! The calls over the whole of SHA-256, where a domain and a key fill a block whose state is kept.
//!
//! Values stay in SHA-256's word order between compressions; only nodes are turned round.

use core::slice;

use sphincs_core::{Address, Node};
use zeroize::Zeroizing;

use super::input::{Domain, PrfKey, Seed, fields, padded};
use crate::cpu::proof::Proof;
use crate::engine::{ChainEncoder, Chains, Encode, EncodeChain, Encoder, Group, Sha2Call};
use crate::kernels::sha2::Sha2;
use crate::kernels::sha2::state::{self, INITIAL_256, State};
use crate::lanes::Piece;

/// The state after the block of `domain` and `key`.
pub(super) fn keyed_state(domain: Domain, key: &Node) -> Node {
    let block = Zeroizing::new([padded(domain as u64), *key]);
    Zeroizing::new(state::after_256(block.as_flattened())).as_flattened().as_chunks().0[0]
}

#[cfg_attr(optimized, inline(always))]
fn words([a, b, c, d]: [u32; 4]) -> Piece {
    (u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64 | u128::from(d) << 96).to_le_bytes()
}

/// The block of `node`, which ends an input of 96 bytes.
#[cfg_attr(optimized, inline(always))]
fn last_block<B: Sha2>([front, back]: [B; 2]) -> [B; 4] {
    let proof = front.proof();
    [
        front,
        back,
        B::splat(proof, words([1 << 31, 0, 0, 0])),
        B::splat(proof, words([0, 0, 0, 8 * 96])),
    ]
}

/// The block of `domain` and `key`, with which `F` and `H` start.
#[cfg_attr(optimized, inline(always))]
fn first_block<B: Sha2>(domain: Domain, [front, back]: [B; 2]) -> [B; 4] {
    let proof = front.proof();
    [B::zero(proof), B::splat(proof, words([0, 0, 0, domain as u32])), front, back]
}

/// The block from which the key (0) or a mask (1, 2) of the call at `address` is derived.
#[cfg_attr(optimized, inline(always))]
fn derivation<B: Sha2>([front, back]: [B; 2], which: u32) -> [B; 4] {
    last_block([front, back ^ B::splat(back.proof(), words([0, 0, 0, which]))])
}

#[cfg_attr(optimized, inline(always))]
fn swapped<B: Sha2>([front, back]: [B; 2]) -> [B; 2] {
    [front.swap_words(), back.swap_words()]
}

#[cfg_attr(optimized, inline(always))]
fn start<B: Sha2>(proof: B::Proof, state: &State) -> [B; 2] {
    [B::splat(proof, state[0]), B::splat(proof, state[1])]
}

#[cfg_attr(optimized, inline(always))]
fn compressed<B: Sha2>(mut state: [B; 2], block: [B; 4]) -> [B; 2] {
    B::compress(&mut state, &block);
    state
}

/// [`compressed`], in one copy that the less frequent calls share.
#[cfg_attr(optimized, inline(always))]
fn compressed_shared<B: Sha2>(state: [B; 2], block: [B; 4]) -> [B; 2] {
    state[0].proof().enter(inlined!(|| compressed(state, block)))
}

/// The digest of 128 bytes, given the state after the first 64.
#[cfg_attr(optimized, inline(always))]
fn finish_128<B: Sha2>(state: [B; 2], block: [B; 4]) -> [B; 2] {
    let proof = state[0].proof();
    let marker = B::splat(proof, words([1 << 31, 0, 0, 0]));
    let length = B::splat(proof, words([0, 0, 0, 8 * 128]));
    let padding = [marker, B::zero(proof), B::zero(proof), length];
    swapped(compressed_shared(compressed_shared(state, block), padding))
}

/// An address as words.
#[derive(Clone, Copy)]
struct Adrs;

impl Encode for Adrs {
    #[cfg_attr(optimized, inline(always))]
    fn encode(self, at: Address) -> [Piece; 2] {
        let [front, back] = fields(at);
        [words(front), words(back)]
    }
}

impl EncodeChain for Adrs {
    const INDEX: usize = 4;
    const STEP: usize = 8;
}

pub(super) struct F;

impl Sha2Call for F {
    type Data = Seed;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(own: &Seed, group: Group<B>) {
        let proof = group.proof();
        let mut chains = Chains::new(group);
        let addresses = ChainEncoder::new(Adrs, &chains);
        while chains.advance() {
            let seeded = chains.seed(slice::from_ref(&own.node));
            let first = addresses.of(&chains);
            let mut node = swapped(chains.node());
            for step in chains.steps() {
                let address = addresses.later(first, step);
                let key = compressed(seeded, derivation(address, 0));
                let mask = compressed(seeded, derivation(address, 1));
                let state = compressed(start(proof, &INITIAL_256), first_block(Domain::F, key));
                node = compressed(state, last_block(B::xor_nodes(node, mask)));
            }
            chains.put(swapped(node));
        }
    }
}

pub(super) struct H;

impl Sha2Call for H {
    type Data = Seed;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(own: &Seed, mut group: Group<B>) {
        let addresses = Encoder::new(Adrs, &group);
        let proof = group.proof();
        while group.advance() {
            let address = addresses.of(&group);
            let seeded = group.seed(slice::from_ref(&own.node), 0);
            let [a, b, c, d] = group.pair();
            let mut derived = [address; 3];
            for (which, derived) in (0..).zip(&mut derived) {
                *derived = compressed_shared(seeded, derivation(address, which));
            }
            let [key, left, right] = derived;
            let state = compressed_shared(start(proof, &INITIAL_256), first_block(Domain::H, key));
            let [a, b] = B::xor_nodes(swapped([a, b]), left);
            let [c, d] = B::xor_nodes(swapped([c, d]), right);
            group.put(finish_128(state, [a, b, c, d]));
        }
    }
}

pub(super) struct Prf;

impl Sha2Call for Prf {
    type Data = PrfKey;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(key: &PrfKey, mut group: Group<B>) {
        let addresses = Encoder::new(Adrs, &group);
        while group.advance() {
            let [a, b] = swapped(B::splat_node(group.proof(), &key.pub_seed));
            let [c, d] = addresses.of(&group);
            group.put(finish_128(B::splat_node(group.proof(), &key.secret), [a, b, c, d]));
        }
    }
}
