//! One tree whose leaves are the public keys of one-time keys: FIPS 205, section 6.

use core::slice;

use super::auth_path::{AuthPath, climb};
use super::functions::{Public, Secrets};
use super::shape::Shape;
use super::treehash::{Collect, Leaves, Position, treehash};
use super::wots::{wots_pk_from_sig, wots_pk_gen, wots_sign};
use crate::flow::{Source, Workspace};
use crate::hash::{Address, Addresses, Node, ShortHash};

/// Algorithm 9, `xmss_node`: builds the node at `top`, and shows `collect` every node on the way.
///
/// A leaf is the public key of a one-time key, and any other node is `H` of its two children. `make`,
/// below, computes the leaves. [`treehash`] joins them, without the standard's recursion.
pub(crate) fn xmss_node(
    key: &impl Secrets,
    top: Position,
    collect: Collect,
    workspace: &mut Workspace,
) -> Node {
    let Public { shape, hash, .. } = key.public();
    let make = &|first: Position, bits, workspace: &mut Workspace| {
        wots_pk_gen(key, Address { key: first.index, ..first.tree }, bits, workspace.scratch);
    };
    let leaves = Leaves { make, room: shape.wots.len(), max_bits: Addresses::MAX_COLUMNS.ilog2() };
    treehash(hash, top, &leaves, collect, workspace)
}

/// Algorithm 10, `xmss_sign`: signs `message` with the one-time key `at`, and writes that signature
/// and then the key's authentication path, from `offset` on.
///
/// The standard calls `xmss_node` for each node of the path. Building the whole tree once gives the
/// same nodes, and the root as well, which is returned.
pub(crate) fn xmss_sign(
    key: &impl Secrets,
    message: Node,
    at: Address,
    offset: usize,
    workspace: &mut Workspace,
) -> Node {
    let shape = key.public().shape;
    wots_sign(key, message, at, offset, workspace);
    let path = auth_path(shape, at, offset);
    xmss_node(key, shape.root(at), &|row, sink| path.collect(row, sink), workspace)
}

/// The path of the one-time key `at`, in an XMSS signature that starts at `offset`.
#[inline]
pub(crate) fn auth_path(shape: &Shape, at: Address, offset: usize) -> AuthPath {
    let offset = offset + shape.wots.signature_len();
    AuthPath { leaf: at.key, height: shape.height_of(at.layer), n: shape.wots.n, offset }
}

/// Algorithm 11, `xmss_pkFromSig`: reads a signature of `message` by the one-time key `at`, and
/// returns the root that it leads to.
pub(crate) fn xmss_pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    public: &Public<H>,
    message: &Node,
    at: Address,
    signature: &mut impl Source,
    scratch: &mut [Node],
) -> Node {
    let mut node = wots_pk_from_sig(public, message, at, signature, scratch);
    leaf_to_root(public.hash, public.shape, at, &mut node, signature);
    node
}

/// The loop of algorithm 11: reads the path of the one-time key `at`, and replaces `node`, which is
/// that key's leaf, by the root.
#[inline(always)]
pub(crate) fn leaf_to_root<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    shape: &Shape,
    at: Address,
    node: &mut Node,
    signature: &mut impl Source,
) {
    let read = |_, sibling: &mut Node| signature.read_nodes(shape.wots.n, slice::from_mut(sibling));
    climb(hash, shape.leaf(at), shape.height_of(at.layer), node, read);
}
