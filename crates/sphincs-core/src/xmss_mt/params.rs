//! The sets, and the layout of a signer's cache.
//!
//! That is a flat array of nodes. For each layer, from the bottom, it holds:
//!
//! - the [`Bds`] state of the current tree;
//! - above the lowest layer, the current key's signature of the root below, which is made once,
//!   so that a fault cannot make a key sign two values;
//! - below the top layer, the next tree so far, which grows by a leaf for each leaf used: the
//!   initial parts of its state, then its treehash stack.

use core::ops::Range;

use crate::hash::Address;
use crate::parts::BitOrder;
use crate::parts::bds::Bds;
use crate::parts::hypertree::Shape;
use crate::parts::winternitz::Winternitz;

pub(super) const WINTERNITZ: Winternitz = Winternitz {
    node_len: 32,
    digit_bits: 4,
    message_order: BitOrder::HighFirst,
    checksum_order: BitOrder::HighFirst,
    is_masked: false,
};

/// One of the scheme's parameter sets, with 32-byte nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    height: u32,
    layers: u8,
}

/// Where a layer's parts lie in the cache.
pub(super) struct Slots {
    pub walk: Range<usize>,
    pub signature: Range<usize>,
    pub next_walk: Range<usize>,
    pub stack: Range<usize>,
}

impl Params {
    /// The SHA-256 sets of RFC 8391, in the order of their identifiers, from 1.
    pub const RFC_8391: [Self; 8] = [
        Self { height: 20, layers: 2 },
        Self { height: 20, layers: 4 },
        Self { height: 40, layers: 2 },
        Self { height: 40, layers: 4 },
        Self { height: 40, layers: 8 },
        Self { height: 60, layers: 3 },
        Self { height: 60, layers: 6 },
        Self { height: 60, layers: 12 },
    ];

    /// The set of a total `height` up to 60, if `layers` divide it into trees 2 to 20 high.
    pub const fn new(height: u32, layers: u8) -> Option<Self> {
        let divides = layers > 0 && height.is_multiple_of(layers as u32);
        if divides && height <= 60 && matches!(height / layers as u32, 2..=20) {
            Some(Self { height, layers })
        } else {
            None
        }
    }

    /// The total height (`h`): a key makes `2^h` signatures.
    pub const fn height(&self) -> u32 {
        self.height
    }

    /// The layers (`d`).
    pub const fn layers(&self) -> u8 {
        self.layers
    }

    /// Bytes in a signature.
    pub const fn signature_len(&self) -> usize {
        self.index_len() + 32 + self.shape().signature_len()
    }

    /// Nodes in a signer's cache.
    pub const fn cache_len(&self) -> usize {
        self.slots(self.layers - 1).stack.end
    }

    /// The four bytes with which the set's public keys start; zeros unless it is the RFC's.
    pub(super) fn identifier(&self) -> [u8; 4] {
        let position = Self::RFC_8391.iter().position(|known| known == self);
        position.map_or(0, |position| position as u32 + 1).to_be_bytes()
    }

    #[inline]
    pub(super) const fn shape(&self) -> Shape {
        let height = self.height / self.layers as u32;
        Shape { winternitz: WINTERNITZ, layers: self.layers, height, top_height: height }
    }

    pub(super) const fn bds(&self) -> Bds {
        let height = self.shape().height;
        // Up to six retained levels. Stored caches depend on this choice.
        Bds { height, retained: if height <= 6 { height } else { 6 - height % 2 } }
    }

    pub(super) const fn index_len(&self) -> usize {
        self.height.div_ceil(8) as usize
    }

    pub(super) const fn slots(&self, layer: u8) -> Slots {
        let bds = self.bds();
        let start = if layer == 0 { 0 } else { self.slots(layer - 1).stack.end };
        let has_next = (layer + 1 < self.layers) as usize;
        let signature = start + bds.state_len();
        let next_walk = signature + if layer == 0 { 0 } else { WINTERNITZ.chains() };
        let stack = next_walk + has_next * bds.initial_len();
        let end = stack + has_next * bds.height as usize;
        Slots {
            walk: start..signature,
            signature: signature..next_walk,
            next_walk: next_walk..stack,
            stack: stack..end,
        }
    }

    /// The one-time key of `layer` that the signature at `index` passes through.
    pub(super) fn key(&self, index: u64, layer: u8) -> Address {
        self.shape().key(layer, index >> (self.shape().height * u32::from(layer)))
    }
}
