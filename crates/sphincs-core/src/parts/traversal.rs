//! A stateful key's way through its layers of trees, one index at a time.
//!
//! Building a tree for each signature would take far too long. So the signer has a *traversal state*,
//! which it moves on with each index. That is a flat array of nodes. For each layer, from the bottom,
//! it holds:
//!
//! - the [`Bds`] state of the current tree;
//! - above the lowest layer, the current key's signature of the root below, which `advance` makes
//!   once, so that a fault cannot make a key sign two values;
//! - below the top layer, the next tree so far, which grows by a leaf for each leaf used: the
//!   initial parts of its [`Bds`] state, then its treehash stack.
//!
//! Arithmetic on an [`Index`] is kept out of line: on a small device its temporaries would stay on the
//! stack beneath all the hashing.

use core::ops::Range;

use super::bds::Bds;
use super::functions::{Secrets, public_root};
use super::known_leaves::{KnownLeaves, known_or_built};
use super::threads;
use super::treehash::{Collect, Position, Row, push};
use crate::error::Error;
use crate::flow::{Sink, Workers, Workspace};
use crate::hash::{Address, Node};
use crate::index::Index;

const NODE: usize = size_of::<Node>();

/// What is wrong with a signature whose index is out of range.
pub(crate) const BEYOND_LAST: &str = "its index is beyond the key's last";

/// One layer: its share of an index, and where its parts lie in the state.
pub(crate) struct Layer {
    pub bds: Bds,
    /// The bits of an index that belong to lower layers.
    pub bits_below: u32,
    /// The [`Bds`] state of the current tree, which starts with the current leaf's path.
    pub walk: Range<usize>,
    /// That leaf's one-time signature of the tree beneath it. The lowest layer has none.
    pub signature: Range<usize>,
    /// The start of the next tree's `walk`, and that tree's treehash stack. The top layer has neither.
    next_walk: Range<usize>,
    stack: Range<usize>,
}

impl Layer {
    /// The one above `below`, or the lowest. Its signature of a root takes `signature_len` nodes.
    pub const fn new(below: Option<&Self>, bds: Bds, signature_len: usize, is_top: bool) -> Self {
        let (start, bits_below, signature_len) = match below {
            Some(below) => (below.end(), below.bits(), signature_len),
            None => (0, 0, 0),
        };
        let has_next = !is_top as usize;
        let signature = start + bds.state_len();
        let next_walk = signature + signature_len;
        let stack = next_walk + has_next * bds.initial_len();
        Self {
            bds,
            bits_below,
            walk: start..signature,
            signature: signature..next_walk,
            next_walk: next_walk..stack,
            stack: stack..stack + has_next * bds.height as usize,
        }
    }

    /// Nodes in the state, up to and including this layer's.
    pub const fn end(&self) -> usize {
        self.stack.end
    }

    /// Bits of an index, likewise.
    pub const fn bits(&self) -> u32 {
        self.bits_below + self.bds.height
    }

    /// The leaf of its current tree that the signature at `index` passes through.
    #[inline(never)]
    pub fn leaf(&self, index: Index) -> u32 {
        (index >> self.bits_below).low() as u32 & ((1 << self.bds.height) - 1)
    }

    /// Writes that leaf's path from `offset` on, and returns where it ends.
    pub fn put_path(&self, state: &[Node], n: usize, offset: usize, sink: &mut dyn Sink) -> usize {
        let path = &state[self.walk.start..][..self.bds.height as usize];
        sink.put_nodes(offset, n, path);
        offset + path.len() * n
    }

    pub fn signed_root(self) -> SignedRoot {
        SignedRoot { bits: self.bits_below, nodes: self.signature }
    }
}

/// Where a stateful signer's state holds a one-time key's signature of the tree beneath it.
///
/// Two states of one key must have the same nodes there if their indices lie in the same such tree.
/// Otherwise one was computed wrongly, and releasing both signatures would allow forgery.
///
/// Compare only states that the same type of hash has made. A node may have fewer than 32 bytes, and
/// each type fills the rest in its own way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SignedRoot {
    /// Indices lie in the same tree if they differ only in so many low bits.
    pub bits: u32,
    /// The nodes of the state.
    pub nodes: Range<usize>,
}

/// What a stateful scheme's signer gives the traversal.
pub(crate) trait Layered: Secrets + Sized {
    fn layers(&self) -> u8;

    /// Layer 0 is the lowest.
    fn layer(&self, number: u8) -> Layer;

    /// The fewest scratch nodes for any layer.
    fn min_scratch(&self) -> usize;

    /// Gives `work` the secrets of the tree of `layer` that `index` passes through, and the address
    /// of its one-time key there.
    fn with_tree<R>(&self, layer: u8, index: Index, work: impl FnOnce(&Self, Address) -> R) -> R;

    /// Signs the `root` of the tree beneath that key, writing from `offset` on.
    fn sign_root(&self, layer: u8, index: Index, root: Node, offset: usize, to: &mut Workspace);

    fn top(&self) -> Layer {
        self.layer(self.layers() - 1)
    }

    /// Fails unless the key has `index`, and a state and scratch memory of these lengths fit it.
    #[inline(never)]
    fn check(&self, index: Index, state_len: usize, scratch_len: usize) -> Result<(), Error> {
        let top = self.top();
        Error::check_len(index >> top.bits() == Index::default() && state_len == top.end())?;
        Error::check_len(scratch_len >= self.min_scratch())
    }
}

/// The first index of the tree that follows that of `index` in `layer`, unless that is the last.
#[inline(never)]
fn next_tree(key: &impl Layered, layer: &Layer, index: Index) -> Option<Index> {
    let next = ((index >> layer.bits()) + 1.into()) << layer.bits();
    (next >> key.top().bits() == Index::default()).then_some(next)
}

/// Writes the leaves in `row` that are among their tree's first `count`, into an array at node `base`
/// of `sink`.
fn collect_leaves(count: usize, base: usize, row: &Row, sink: &mut dyn Sink) {
    let first = row.first.index as usize;
    if row.first.level == 0 && first < count {
        let wanted = row.nodes.len().min(count - first);
        sink.put(NODE * (base + first), row.nodes[..wanted].as_flattened());
    }
}

/// Writes the state for `index` and then the first `leaves` of its lowest tree, and returns the public
/// root. Parts of the state that are not yet in use are left as they are.
pub(crate) fn build<K: Layered>(
    key: &K,
    index: Index,
    leaves: usize,
    workers: &mut dyn Workers<K>,
) -> Result<Node, Error> {
    let len = key.top().end();
    key.check(index, len, workers.workspace().scratch.len())?;
    Error::check_len(leaves <= 1 << key.layer(0).bds.height)?;
    Error::check_len(workers.workspace().sink.fits(NODE * (len + leaves)))?;

    // From the bottom up, each layer signs the root beneath it and builds its own tree.
    let mut root = Node::default();
    for number in 0..key.layers() {
        let layer = &key.layer(number);
        if number > 0 {
            let offset = NODE * layer.signature.start;
            key.sign_root(number, index, root, offset, &mut workers.workspace());
        }
        root = key.with_tree(number, index, |key, at| {
            let start: Collect = &|row, sink| {
                layer.bds.collect(at.key, layer.walk.start, row, sink);
                if number == 0 {
                    collect_leaves(leaves, len, row, sink);
                }
            };
            threads::xmss_node(key, key.public().shape.root(at), start, workers)
        });
        layer.bds.begin(layer.walk.start, workers.workspace().sink);
        if let Some(next) = next_tree(key, layer, index) {
            key.with_tree(number, next, |key, at| {
                begin_next(key, at, layer, layer.leaf(index), workers)
            });
        }
    }
    Ok(public_root(key, root))
}

/// Builds the first `count` leaves of a layer's next tree, which holds the key `at`. Each set bit
/// of `count` is a whole subtree, whose root goes on the stack. A new key has none.
fn begin_next<K: Secrets>(
    key: &K,
    at: Address,
    layer: &Layer,
    count: u32,
    workers: &mut dyn Workers<K>,
) {
    let start: Collect = &|row, sink| layer.bds.collect(0, layer.next_walk.start, row, sink);
    for level in (0..layer.bds.height).filter(|level| count >> level & 1 == 1) {
        let top = Position { level, index: (count >> level) - 1, ..key.public().shape.leaf(at) };
        let node = threads::xmss_node(key, top, start, workers);
        workers.workspace().sink.put(NODE * (layer.stack.start + level as usize), &node);
    }
}

/// Adds the leaf of the key `at` to a layer's next tree, and returns the highest node that is now
/// complete. After the last leaf, that is the root.
fn grow_next(
    key: &impl Secrets,
    at: Address,
    layer: &Layer,
    known: KnownLeaves,
    state: &mut [Node],
    scratch: &mut [Node],
) -> Node {
    let start: Collect = &|row, sink| layer.bds.collect(0, layer.next_walk.start, row, sink);
    let (before, stack) = state[..layer.stack.end].split_at_mut(layer.stack.start);
    let sink = &mut before.as_flattened_mut();
    let position = key.public().shape.leaf(at);
    let leaf = known_or_built(key, position, (1 << layer.bds.height) + at.key, known, scratch);
    start(&Row { first: position, nodes: &[leaf] }, sink);
    push(key.public().hash, stack, position, leaf, start, sink)
}

/// Moves `state` from `index` to the next one, if there is one. `known` is asked about its lowest layer.
pub(crate) fn advance<K: Layered>(
    key: &K,
    index: Index,
    known: KnownLeaves,
    state: &mut [Node],
    scratch: &mut [Node],
) -> Result<(), Error> {
    key.check(index, state.len(), scratch.len())?;
    // As in counting, a layer moves on only if all beneath it have wrapped around.
    for number in 0..key.layers() {
        let layer = &key.layer(number);
        let used = layer.leaf(index);
        let known = if number == 0 { known } else { &|_| None };
        // RFC 8554 makes a new tree when the old one is used up. To spread that work, the next tree gains
        // a leaf for each leaf that is used.
        let next_root = next_tree(key, layer, index).map(|next| {
            key.with_tree(number, next, |key, at| {
                grow_next(key, Address { key: used, ..at }, layer, known, state, scratch)
            })
        });
        if used + 1 < 1 << layer.bds.height {
            // The tree has a leaf left, so only its path moves on.
            let walk = &mut state[layer.walk.clone()];
            key.with_tree(number, index, |key, at| {
                layer.bds.advance(key, at, known, walk, scratch)
            });
            break;
        }
        let Some(root) = next_root else { break };

        // The tree is used up: swap the next one in, and have the layer above sign it. That takes
        // only the key at `index + 1`. The next turn of this loop moves that layer's path.
        state.copy_within(layer.next_walk.clone(), layer.walk.start);
        let sink = &mut state.as_flattened_mut();
        layer.bds.begin(layer.walk.start, sink);
        let offset = NODE * key.layer(number + 1).signature.start;
        key.sign_root(number + 1, index + 1.into(), root, offset, &mut Workspace { scratch, sink });
    }
    Ok(())
}

/// The verdict on a signature that has just been made. One that fails shows a damaged key.
pub(crate) fn blame_key<T>(verdict: Result<T, Error>) -> Result<T, Error> {
    verdict.map_err(|error| match error {
        Error::InvalidSignature | Error::Malformed(_) => Error::DamagedKey,
        error => error,
    })
}
