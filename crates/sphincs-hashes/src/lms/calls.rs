//! A chain's step, and the hashes of leaves and inner nodes, on any lanes.
//!
//! Every input is `I`, six or seven bytes of address, and nodes. Those bytes are shifted in before
//! the nodes.

use core::slice;

use sphincs_core::{Kind, Node};

use super::input::{InChain, InTree};
use crate::engine::{ChainEncoder, Chains, Encoder, Group, Sha2Call, WordsCall};
use crate::kernels::hasher::{Hasher, Sha256, Shake256};
use crate::kernels::sha2::Sha2;
use crate::kernels::sha2::state::{self, INITIAL_256};
use crate::lanes::{Sliced, Straddle, Words};

/// What a tree's calls share.
#[derive(Clone)]
pub(super) struct Tree {
    /// `I`, followed by zeros.
    pub identifier: Node,
    pub n: usize,
}

/// `I`, the last `len` bytes of `address`, and a whole node.
#[cfg_attr(optimized, inline(always))]
fn input<B: Straddle>(identifier: B, address: B, len: usize, [front, back]: [B; 2]) -> [B; 4] {
    let zero = B::zero(identifier.proof());
    [identifier, address.straddle(front, len), front.straddle(back, len), back.straddle(zero, len)]
}

/// Takes each node of a run through its steps, with the `hash` of each step's [`input`].
#[cfg_attr(optimized, inline(always))]
fn chains<B: Straddle>(tree: &Tree, group: Group<B>, hash: impl Fn([B; 4]) -> [B; 2]) {
    let mut chains = Chains::new(group);
    let addresses = ChainEncoder::new(InChain, &chains);
    while chains.advance() {
        let [identifier, _] = chains.seed(slice::from_ref(&tree.identifier));
        let first = addresses.of(&chains);
        let mut node = chains.node();
        for step in chains.steps() {
            let [_, address] = addresses.later(first, step);
            node = hash(input(identifier, address, InChain::LEN, node));
        }
        chains.put(node);
    }
}

/// `F`. One copy serves both lengths of node, which saves compile time.
pub(super) struct Chain;

impl Sha2Call for Chain {
    type Data = Tree;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(tree: &Tree, group: Group<B>) {
        /// For the second half of the block of `n` bytes of node: what it keeps, and its padding.
        const fn ending(n: usize) -> [Node; 2] {
            let len = 16 + InChain::LEN + n;
            let [mut kept, mut padding] = [[0; 32]; 2];
            let mut i = 0;
            while 32 + i < len {
                kept[i] = 0xff;
                i += 1;
            }
            padding[i] = 0x80;
            [padding[30], padding[31]] = (8 * len as u16).to_be_bytes();
            [kept, padding]
        }
        let proof = group.proof();
        let [kept, padding] =
            if tree.n == 32 { const { ending(32) } } else { const { ending(24) } };
        let kept = B::splat_node(proof, &kept);
        let padding = B::splat_node(proof, &padding);
        chains(
            tree,
            group,
            inlined!(|[a, b, c, d]| {
                let [c, d] = B::xor_nodes([c & kept[0], d & kept[1]], padding);
                let mut state = state::start(proof, &INITIAL_256);
                state::absorb(&mut state, &[a, b, c, d]);
                state::digest(&state)
            }),
        );
    }
}

impl WordsCall<2> for Chain {
    type Data = Tree;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(tree: &Tree, group: Group<Sliced<W, 2>>) {
        let len = 16 + InChain::LEN + tree.n;
        chains(tree, group, inlined!(|input| Shake256::digest(&input, len)));
    }
}

/// `H`, and a leaf from the ends of its chains.
pub(super) struct Compress;

#[cfg_attr(optimized, inline(always))]
fn compress<B: Straddle, H: Hasher<B>>(tree: &Tree, mut group: Group<B>) {
    let addresses = Encoder::new(InTree, &group);
    // A multiple of 8, so the address never takes the input into a further piece.
    let len = tree.n * group.arity();
    let is_leaf = group.at().first().kind == Kind::ChainEnds;
    while group.advance() {
        let [identifier, _] = group.seed(slice::from_ref(&tree.identifier), 0);
        let [leaf, mut previous] = addresses.of(&group);
        let mut hasher = H::new(group.proof());
        let mut shifted = identifier;
        for number in 0..len / 16 + 1 {
            hasher.absorb(shifted);
            let piece = if 16 * number < len { group.piece(tree.n, number) } else { previous };
            shifted = previous.straddle(piece, InTree::LEN);
            previous = piece;
        }
        let mut node = hasher.finish(shifted, 16 + InTree::LEN + len);
        if is_leaf {
            let input = input(identifier, leaf, InTree::LEN, node);
            node = H::digest(&input, 16 + InTree::LEN + tree.n);
        }
        group.put(node);
    }
}

impl Sha2Call for Compress {
    type Data = Tree;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(tree: &Tree, group: Group<B>) {
        compress::<B, Sha256<B>>(tree, group);
    }
}

impl WordsCall<2> for Compress {
    type Data = Tree;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(tree: &Tree, group: Group<Sliced<W, 2>>) {
        compress::<_, Shake256<W>>(tree, group);
    }
}
