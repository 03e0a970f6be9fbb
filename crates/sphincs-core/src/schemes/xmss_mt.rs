//! XMSS^MT (RFC 8391), with BDS traversal.
//!
//! A signer's cache is a flat array of nodes. For each layer, from the bottom, it holds:
//!
//! - the [`Bds`] state of the current tree;
//! - above the lowest layer, the current key's signature of the root below, which is made once,
//!   so that a fault cannot make a key sign two values;
//! - below the top layer, the next tree so far, which grows by a leaf for each leaf used: its
//!   seedling, then its treehash stack.

use core::ops::Range;

use crate::flow::{Desk, Failure, Sink, Slice, Source, Workers};
use crate::hash::{Address, Lanes, Node};
use crate::parts::BitOrder;
use crate::parts::bds::{Bds, Start};
use crate::parts::hypertree::{Hypertree, Shape};
use crate::parts::merkle::Tree;
use crate::parts::winternitz::Winternitz;

const WINTERNITZ: Winternitz = Winternitz {
    node_len: 32,
    digit_bits: 4,
    message_order: BitOrder::HighFirst,
    checksum_order: BitOrder::HighFirst,
};

/// One of the scheme's parameter sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct XmssMt {
    /// The total height (`h`): a key makes `2^h` signatures.
    pub height: u32,
    /// The layers (`d`), which divide the height into trees at least 2 high.
    pub layers: u8,
}

/// Where a layer's parts lie in the cache.
struct Slots {
    walk: Range<usize>,
    signature: Range<usize>,
    seedling: Range<usize>,
    stack: Range<usize>,
}

impl XmssMt {
    /// The hypertree.
    pub const fn shape(&self) -> Shape {
        let height = self.height / self.layers as u32;
        Shape { winternitz: WINTERNITZ, layers: self.layers, height, top_height: height }
    }

    const fn bds(&self) -> Bds {
        let height = self.shape().height;
        // Up to six retained levels. Stored caches depend on this choice.
        Bds { height, retained: if height <= 6 { height } else { 6 - height % 2 } }
    }

    const fn index_len(&self) -> usize {
        self.height.div_ceil(8) as usize
    }

    /// Bytes in a signature.
    pub const fn signature_len(&self) -> usize {
        self.index_len() + 32 + self.shape().signature_len()
    }

    const fn slots(&self, layer: u8) -> Slots {
        let bds = self.bds();
        let start = if layer == 0 { 0 } else { self.slots(layer - 1).stack.end };
        let has_next = (layer + 1 < self.layers) as usize;
        let signature = start + bds.state_len();
        let seedling = signature + if layer == 0 { 0 } else { WINTERNITZ.chains() };
        let stack = seedling + has_next * bds.seedling_len();
        let end = stack + has_next * bds.height as usize;
        Slots {
            walk: start..signature,
            signature: signature..seedling,
            seedling: seedling..stack,
            stack: stack..end,
        }
    }

    /// Nodes in a signer's cache.
    pub const fn cache_len(&self) -> usize {
        self.slots(self.layers - 1).stack.end
    }

    fn key(&self, index: u64, layer: u8) -> Address {
        self.shape().key(layer, index >> (self.shape().height * u32::from(layer)))
    }

    /// The tree after the one that holds `key`, unless that is its layer's last.
    fn next_tree<'a>(
        &self,
        hypertree: &'a Hypertree,
        key: Address,
    ) -> Option<Tree<'a, &'a Hypertree<'a>, Start>> {
        let trees = 1 << (self.height - self.shape().height * u32::from(key.layer + 1));
        let start = Start { bds: self.bds(), leaf: 0, base: self.slots(key.layer).seedling.start };
        (key.tree + 1 < trees).then(|| hypertree.tree(Address { tree: key.tree + 1, ..key }, start))
    }

    /// Writes the nodes of the cache for `index` and returns the public root. Key generation is
    /// this at index 0, followed by [`begin`](Self::begin).
    pub fn build(&self, hypertree: &Hypertree, index: u64, workers: &mut dyn Workers) -> Node {
        let mut root = Node::default();
        for layer in 0..self.layers {
            let (key, slots) = (self.key(index, layer), self.slots(layer));
            if layer > 0 {
                let offset = 32 * slots.signature.start;
                WINTERNITZ.sign(
                    hypertree.lanes,
                    hypertree.secrets,
                    key,
                    root,
                    offset,
                    &mut workers.desk(),
                );
            }
            let start = Start { bds: self.bds(), leaf: key.key, base: slots.walk.start };
            root = hypertree.tree(key, start).root(workers);
            for height in (0..self.shape().height).filter(|level| key.key >> level & 1 == 1) {
                if let Some(next) = self.next_tree(hypertree, key) {
                    let node =
                        Tree { height, position: (key.key >> height) - 1, ..next }.root(workers);
                    workers.desk().sink.put(32 * (slots.stack.start + height as usize), &node);
                }
            }
        }
        hypertree.lanes.declassify(&mut root);
        root
    }

    /// Completes a cache that [`build`](Self::build) wrote.
    pub fn begin(&self, cache: &mut [Node]) {
        (0..self.layers).for_each(|layer| self.bds().begin(&mut cache[self.slots(layer).walk]));
    }

    /// Writes the signature of `digest` at `index`, for which `cache` must be.
    pub fn sign(
        &self,
        hypertree: &Hypertree,
        cache: &[Node],
        index: u64,
        randomizer: &Node,
        digest: Node,
        desk: &mut Desk,
    ) {
        desk.sink.put(0, &index.to_be_bytes()[8 - self.index_len()..]);
        desk.sink.put(self.index_len(), randomizer);
        let mut offset = self.index_len() + 32;
        WINTERNITZ.sign(
            hypertree.lanes,
            hypertree.secrets,
            self.key(index, 0),
            digest,
            offset,
            desk,
        );
        offset += WINTERNITZ.signature_len();
        for slots in (0..self.layers).map(|layer| self.slots(layer)) {
            for nodes in
                [&cache[slots.signature], &cache[slots.walk][..self.shape().height as usize]]
            {
                desk.sink.put(offset, nodes.as_flattened());
                offset += size_of_val(nodes);
            }
        }
    }

    /// Moves `cache` from `index` to the next one, if there is one.
    pub fn advance(
        &self,
        hypertree: &Hypertree,
        cache: &mut [Node],
        index: u64,
        scratch: &mut [Node],
    ) {
        for layer in 0..self.layers {
            let (key, slots) = (self.key(index, layer), self.slots(layer));
            let next_root = self.next_tree(hypertree, key).map(|next| {
                let (before, stack) = cache[..slots.stack.end].split_at_mut(slots.stack.start);
                let desk = &mut Desk { scratch, sink: &mut before.as_flattened_mut() };
                let leaf = next.subtree(0, key.key, desk);
                next.merge(stack, 0, key.key, leaf, desk.sink)
            });
            if key.key + 1 < 1 << self.shape().height {
                return self.bds().advance(hypertree, key, &mut cache[slots.walk], scratch);
            }
            let Some(root) = next_root else { return };

            // The tree is used up: swap the next one in, and have the layer above sign it.
            cache.copy_within(slots.seedling, slots.walk.start);
            self.bds().begin(&mut cache[slots.walk]);
            let sink: &mut dyn Sink =
                &mut cache[self.slots(layer + 1).signature].as_flattened_mut();
            let signer = self.key(index + 1, layer + 1);
            WINTERNITZ.sign(
                hypertree.lanes,
                hypertree.secrets,
                signer,
                root,
                0,
                &mut Desk { scratch, sink },
            );
        }
    }

    /// Checks `signature`. `digest` hashes the message, given the index and the randomizer.
    pub fn verify(
        &self,
        lanes: &dyn Lanes,
        root: &Node,
        signature: &[u8],
        digest: impl FnOnce(u64, &Node) -> Result<Node, Failure>,
        scratch: &mut [Node],
    ) -> Result<(), Failure> {
        let (source, mut index, mut randomizer) =
            (&mut Slice::new(signature), [0; 8], Node::default());
        source.read(&mut index[8 - self.index_len()..]);
        source.read(&mut randomizer);
        let index = u64::from_be_bytes(index);
        if index >> self.height != 0 {
            return Err(Failure::Invalid);
        }
        self.shape().verify(
            lanes,
            self.key(index, 0),
            digest(index, &randomizer)?,
            root,
            source,
            scratch,
        )
    }
}
