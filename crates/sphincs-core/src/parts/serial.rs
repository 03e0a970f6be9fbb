//! Verifying with one hash call at a time, for small devices. No verdict differs from that of the
//! plain parts.
//!
//! The plain parts hold a table with all of a key's chains, which takes up to 8 KB. Here `T_len` asks
//! for one node after another, and each is read and hashed only then. Everything is inlined, so that a
//! verifier's constant parameters fold, and no check of a bound is left to panic.

use core::slice;

use super::auth_path::climb_call_by_call;
use super::base_2b::base_2b;
use super::ltree::ltree_in_pieces;
use super::shape::{Shape, Wots};
use super::treehash::Position;
use super::wots::{chain, checksum, checksum_digit};
use crate::error::Error;
use crate::flow::Source;
use crate::hash::{Address, Addresses, Kind, Node, ShortHash, used};

pub(crate) const NOT_IN_TURN: &str =
    "the hash lacks t_len_in_turn or leaf_in_turn for so many nodes";

/// The loop of [`wots_pk_from_sig`](super::wots::wots_pk_from_sig), as a function that is called for
/// each `i` in turn. It reads the node of chain `i`, and takes that to the chain's end.
#[inline(always)]
pub(crate) fn chain_ends<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    wots: Wots,
    message: &Node,
    at: Address,
    signature: &mut impl Source,
) -> impl FnMut(usize, &mut Node) {
    let message_digit = move |i| base_2b(message, wots.lg_w, i, wots.message_order);
    let csum = checksum(&wots, (0..wots.len1()).map(message_digit));
    #[inline(always)]
    move |i, node| {
        let digit = match i.checked_sub(wots.len1()) {
            None => message_digit(i),
            Some(i) => checksum_digit(&wots, csum, i),
        };
        let node = slice::from_mut(node);
        signature.read_nodes(wots.n, node);
        let at = &Addresses::grid(at.to(Kind::Chain, 0, i as u32), 0);
        chain(hash, at, digit, wots.steps() - digit, node);
    }
}

/// [`ht_verify`](super::hypertree::ht_verify), for the schemes that have L-trees. `node` is the message.
#[inline(always)]
pub(crate) fn ht_verify<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    shape: &Shape,
    node: &mut Node,
    mut at: Address,
    pk_root: &[u8],
    signature: &mut impl Source,
    scratch: &mut [Node],
) -> Result<(), Error> {
    for _ in 0..shape.layers {
        let message = *node;
        let mut chain_end = chain_ends(hash, shape.wots, &message, at, signature);
        let fill = move |first, piece: &mut [Node]| {
            piece.iter_mut().enumerate().for_each(|(i, node)| chain_end(first + i, node));
        };
        let ends = &Addresses::grid(at.to(Kind::ChainEnds, 0, 0), 0);
        ltree_in_pieces(hash, ends, shape.wots.len(), scratch, node, fill)
            .ok_or(Error::WrongLength)?;
        follow_path(hash, shape.wots.n, shape.leaf(at), shape.height_of(at.layer), signature, node);
        at = shape.key_above(at);
    }
    Error::check_signature(used(node, shape.wots.n) == pk_root && signature.finish())
}

/// [`follow_openings`](super::fors::follow_openings) for one `leaf`, into `node`.
#[inline(always)]
pub(crate) fn follow_opening<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    n: usize,
    height: u32,
    at: Address,
    leaf: u32,
    signature: &mut impl Source,
    node: &mut Node,
) {
    signature.read_nodes(n, slice::from_mut(node));
    let leaf_at = &Addresses::grid(at.to(Kind::FewTimeLeaf, 0, leaf), 0);
    hash.f_chains(leaf_at, 0..1, slice::from_mut(node));
    let start = Position { tree: at.to(Kind::FewTimeTree, 0, 0), level: 0, index: leaf };
    follow_path(hash, n, start, height, signature, node);
}

/// Reads the path of `node`, which is at `start`, and replaces it by the node in level `top`.
#[inline(always)]
fn follow_path<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    n: usize,
    start: Position,
    top: u32,
    signature: &mut impl Source,
    node: &mut Node,
) {
    climb_call_by_call(hash, start, top, node, |_, sibling| {
        signature.read_nodes(n, slice::from_mut(sibling))
    });
}
