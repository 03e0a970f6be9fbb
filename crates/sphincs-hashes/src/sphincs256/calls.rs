//! The five pairs of `F` and `H`, and the masks around them. Words are little-endian throughout.

use core::marker::PhantomData;

use sphincs_core::Node;

use crate::engine::{AesCall, Chains, Group, Sha2Call, WordsCall};
use crate::kernels::sha2::{Sha2, state};
use crate::kernels::{chacha, haraka, keccak, simpira};
use crate::lanes::{Aes, Block, Sliced, Words};

/// A primitive's bare functions on the lane type `B`.
pub(super) trait Bare<B> {
    fn f(node: [B; 2]) -> [B; 2];
    fn h(pair: [B; 4]) -> [B; 2];
}

pub(super) struct ChaCha;

impl ChaCha {
    #[cfg_attr(optimized, inline(always))]
    fn absorb<W: Words>([a, b]: [Sliced<W, 4>; 2]) -> [W; 16] {
        let [c, d] = Block::splat_node(a.proof(), b"expand 32-byte to 64-byte state!");
        chacha::permute(Sliced::words(&[a, b, c, d]))
    }
}

impl<W: Words> Bare<Sliced<W, 4>> for ChaCha {
    #[cfg_attr(optimized, inline(always))]
    fn f(node: [Sliced<W, 4>; 2]) -> [Sliced<W, 4>; 2] {
        Sliced::node(&Self::absorb(node))
    }

    #[cfg_attr(optimized, inline(always))]
    fn h([a, b, c, d]: [Sliced<W, 4>; 4]) -> [Sliced<W, 4>; 2] {
        let mut state = Self::absorb([a, b]);
        let right = Sliced::words::<8>(&[c, d]);
        unroll!(i in [0 1 2 3 4 5 6 7] { state[i] = state[i] ^ right[i]; });
        Sliced::node(&chacha::permute(state))
    }
}

pub(super) struct Keccak;

impl Keccak {
    /// There is no sponge padding, only zeros.
    #[cfg_attr(optimized, inline(always))]
    fn hash<W: Words>(input: &[Sliced<W, 4>]) -> [Sliced<W, 4>; 2] {
        let mut state = Sliced::words(input);
        keccak::permute(&mut state);
        Sliced::node(&state)
    }
}

impl<W: Words> Bare<Sliced<W, 4>> for Keccak {
    #[cfg_attr(optimized, inline(always))]
    fn f(node: [Sliced<W, 4>; 2]) -> [Sliced<W, 4>; 2] {
        Self::hash(&node)
    }

    #[cfg_attr(optimized, inline(always))]
    fn h(pair: [Sliced<W, 4>; 4]) -> [Sliced<W, 4>; 2] {
        Self::hash(&pair)
    }
}

pub(super) struct Sha256;

impl<B: Sha2> Bare<B> for Sha256 {
    #[cfg_attr(optimized, inline(always))]
    fn f([a, b]: [B; 2]) -> [B; 2] {
        Self::h([a, b, B::zero(a.proof()), B::zero(a.proof())])
    }

    #[cfg_attr(optimized, inline(always))]
    fn h(pair: [B; 4]) -> [B; 2] {
        let mut state = state::start(pair[0].proof(), &state::INITIAL_256);
        B::compress(&mut state, &pair);
        [state[0], state[1]]
    }
}

pub(super) struct Haraka;

impl<B: Aes> Bare<B> for Haraka {
    #[cfg_attr(optimized, inline(always))]
    fn f(node: [B; 2]) -> [B; 2] {
        haraka::hash256::<B, 5>(node, &haraka::CONSTANTS)
    }

    #[cfg_attr(optimized, inline(always))]
    fn h(pair: [B; 4]) -> [B; 2] {
        haraka::hash512::<B, 5>(pair, &haraka::CONSTANTS)
    }
}

pub(super) struct Simpira;

impl<B: Aes> Bare<B> for Simpira {
    #[cfg_attr(optimized, inline(always))]
    fn f(node: [B; 2]) -> [B; 2] {
        simpira::hash(node)
    }

    #[cfg_attr(optimized, inline(always))]
    fn h(pair: [B; 4]) -> [B; 2] {
        simpira::hash(pair)
    }
}

/// What bare calls have instead of masks.
pub(super) const NO_MASKS: &[Node] = &[[0; 32]];

#[cfg_attr(optimized, inline(always))]
fn masked<B: Block>(node: [B; 2], mask: &Node) -> [B; 2] {
    B::xor_nodes(node, B::splat_node(node[0].proof(), mask))
}

/// Each of the run's steps is a call for every mask.
#[cfg_attr(optimized, inline(always))]
fn chains<B: Block, P: Bare<B>>(own: &[Node], group: Group<B>) {
    let mut chains = Chains::new(group);
    while chains.advance() {
        let common = chains.common_masks();
        let masks = common.unwrap_or(own);
        let mut node = chains.node();
        for step in if common.is_some() { 0..1 } else { chains.steps() } {
            if common.is_none() {
                node = chains.masked(node, step);
            }
            for mask in masks {
                node = P::f(masked(node, mask));
            }
        }
        chains.put(node);
    }
}

/// Left inputs take the first mask, and right ones the last.
#[cfg_attr(optimized, inline(always))]
fn level<B: Block, P: Bare<B>>(masks: &[Node], mut group: Group<B>) {
    let [left, right] = [&masks[0], &masks[masks.len() - 1]];
    while group.advance() {
        let [a, b, c, d] = group.pair();
        let [a, b] = masked([a, b], left);
        let [c, d] = masked([c, d], right);
        group.put(P::h([a, b, c, d]));
    }
}

/// Masked `F` of a primitive.
pub(super) struct F<P>(PhantomData<P>);
/// Masked `H` of a primitive.
pub(super) struct H<P>(PhantomData<P>);

/// Says which family of lane types each primitive runs on.
macro_rules! calls {
    ($($primitive:ident: $family:ty, $lanes:ident: $bound:ident, $block:ty;)*) => { $(
        calls!(@one F<$primitive>, chains, $primitive, $family, $lanes, $bound, $block);
        calls!(@one H<$primitive>, level, $primitive, $family, $lanes, $bound, $block);
    )* };
    (@one $call:ty, $body:ident, $primitive:ident, $family:ty, $lanes:ident, $bound:ident, $block:ty) => {
        impl $family for $call {
            type Data = [Node];
            const VECTORS: bool = cfg!(feature = "sphincs-256");

            #[cfg_attr(optimized, inline(always))]
            fn call<$lanes: $bound>(masks: &[Node], group: Group<$block>) {
                $body::<$block, $primitive>(masks, group);
            }
        }
    };
}

calls! {
    ChaCha: WordsCall<4>, W: Words, Sliced<W, 4>;
    Keccak: WordsCall<4>, W: Words, Sliced<W, 4>;
    Sha256: Sha2Call, B: Sha2, B;
    Haraka: AesCall, B: Aes, B;
    Simpira: AesCall, B: Aes, B;
}
