//! The five pairs of `F` and `H`, and the masks around them. Words are little-endian throughout.

use core::marker::PhantomData;

use sphincs_core::hash::Node;
use sphincs_core::schemes::sphincs256::{chain_mask, join_masks};

use crate::engine::{AesCall, Call32, Group, Sha2Call};
use crate::kernels::{chacha, haraka, simpira};
use crate::lanes::{Aes, Block, Sha2, Sliced, Words};
use crate::suites::{sha2_state, splat, xor};

/// A primitive's bare functions on the lane type `B`.
trait Bare<B> {
    fn f(node: [B; 2]) -> [B; 2];
    fn h(pair: [B; 4]) -> [B; 2];
}

pub(super) struct ChaCha;

impl ChaCha {
    #[cfg_attr(optimized, inline(always))]
    fn absorb<W: Words>([a, b]: [Sliced<W, 4>; 2]) -> [W; 16] {
        let [c, d] = splat(b"expand 32-byte to 64-byte state!");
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
        let (mut state, right) = (Self::absorb([a, b]), Sliced::words::<8>(&[c, d]));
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
        W::keccak(&mut state);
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
        Self::h([a, b, B::zero(), B::zero()])
    }

    #[cfg_attr(optimized, inline(always))]
    fn h(pair: [B; 4]) -> [B; 2] {
        let mut state = sha2_state::start(&sha2_state::INITIAL_256);
        B::compress(&mut state, &pair);
        [state[0], state[1]]
    }
}

pub(super) struct Haraka;

impl<B: Aes> Bare<B> for Haraka {
    #[cfg_attr(optimized, inline(always))]
    fn f(node: [B; 2]) -> [B; 2] {
        haraka::hash256(node, &haraka::CONSTANTS, 5)
    }

    #[cfg_attr(optimized, inline(always))]
    fn h(pair: [B; 4]) -> [B; 2] {
        haraka::hash512(pair, &haraka::CONSTANTS, 5)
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

/// Masks that are the same for a whole run are XORed in registers. Where each call has its own,
/// they are XORed in memory, and this stands in for them.
const NO_MASKS: &[Node] = &[[0; 32]; 2];

#[cfg_attr(optimized, inline(always))]
fn apply(mask: &Node, node: &mut Node) {
    *node = core::array::from_fn(|i| node[i] ^ mask[i]);
}

#[cfg_attr(optimized, inline(always))]
fn chain<B: Block, P: Bare<B>>(masks: &[Node], mut group: Group<B>) {
    let (at, steps) = (*group.places(), group.steps());
    let in_step = at.listed.iter().all(|listed| listed.step == at.first.step);
    let (passes, masks_of_pass) = match chain_mask(at.first) {
        Some(first) if in_step => (0..1, &masks[first + steps.start as usize..][..steps.len()]),
        _ => (steps, &NO_MASKS[..1]),
    };
    for step in passes {
        if chain_mask(at.first).is_some() && !in_step {
            for (at, [node]) in group.listed() {
                apply(&masks[at.step.wrapping_add(step) as usize], node);
            }
        }
        group.rewind();
        while group.advance() {
            let mut node = group.node();
            for mask in masks_of_pass {
                node = P::f(xor(node, splat(mask)));
            }
            group.put(node);
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn join<B: Block, P: Bare<B>>(masks: &[Node], mut group: Group<B>) {
    let (at, first) = (*group.places(), join_masks(group.places().first));
    let masks = if at.listed.iter().all(|listed| listed.step == at.first.step) {
        &masks[first..][..2]
    } else {
        for (&at, [left, right]) in group.listed() {
            apply(&masks[join_masks(at)], left);
            apply(&masks[join_masks(at) + 1], right);
        }
        NO_MASKS
    };
    while group.advance() {
        let [a, b, c, d] = group.pair();
        let ([a, b], [c, d]) = (xor([a, b], splat(&masks[0])), xor([c, d], splat(&masks[1])));
        group.put(P::h([a, b, c, d]));
    }
}

/// Masked `F` of a primitive.
pub(super) struct F<P>(PhantomData<P>);
/// Masked `H` of a primitive.
pub(super) struct H<P>(PhantomData<P>);

/// Says which family of lane types each primitive runs on.
macro_rules! calls {
    ($($primitive:ident: $family:ident, $lanes:ident: $bound:ident, $block:ty;)*) => { $(
        calls!(@one F<$primitive>, chain, $primitive, $family, $lanes, $bound, $block);
        calls!(@one H<$primitive>, join, $primitive, $family, $lanes, $bound, $block);
    )* };
    (@one $call:ty, $body:ident, $primitive:ident, $family:ident, $lanes:ident, $bound:ident, $block:ty) => {
        impl $family for $call {
            type Data = [Node];

            #[cfg_attr(optimized, inline(always))]
            fn call<$lanes: $bound>(masks: &[Node], group: Group<$block>) {
                $body::<$block, $primitive>(masks, group);
            }
        }
    };
}

calls! {
    ChaCha: Call32, W: Words, Sliced<W, 4>;
    Keccak: Call32, W: Words, Sliced<W, 4>;
    Sha256: Sha2Call, B: Sha2, B;
    Haraka: AesCall, B: Aes, B;
    Simpira: AesCall, B: Aes, B;
}
