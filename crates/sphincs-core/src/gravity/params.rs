use core::ops::RangeInclusive;

use crate::parts::BitOrder;
use crate::parts::hypertree::Shape;
use crate::parts::octopus::HEIGHT;
use crate::parts::winternitz::Winternitz;

const SUBTREE_HEIGHT: u32 = 5;

/// One of the scheme's parameter sets.
///
/// A signature is a randomizer, the revealed secrets, their *octopus*, and the hypertree's part.
/// The octopus is the secrets' authentication paths, merged; its length varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    revealed: usize,
    layers: u8,
    cache_levels: u32,
    signatures_log2: u32,
}

impl Params {
    /// The set S.
    pub const S: Self = Self { revealed: 24, layers: 1, cache_levels: 10, signatures_log2: 10 };
    /// The set M.
    pub const M: Self = Self { revealed: 32, layers: 7, cache_levels: 15, signatures_log2: 50 };
    /// The set L.
    pub const L: Self = Self { revealed: 28, layers: 10, cache_levels: 14, signatures_log2: 64 };

    /// A set whose cache takes no time to build.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub const TINY: Self = Self { revealed: 24, layers: 2, cache_levels: 1, signatures_log2: 0 };

    /// Secrets that a signature reveals (`k`).
    pub const fn revealed(&self) -> usize {
        self.revealed
    }

    /// The height of the cached tree (`c`).
    pub const fn cache_levels(&self) -> u32 {
        self.cache_levels
    }

    /// A key may make two to this power signatures.
    pub const fn signatures_log2(&self) -> u32 {
        self.signatures_log2
    }

    /// Bytes in a signature whose octopus has `octopus` nodes.
    #[inline]
    pub const fn signature_len(&self, octopus: usize) -> usize {
        32 * (1 + self.revealed + octopus) + self.shape().signature_len()
    }

    /// The fewest and the most nodes in an octopus: for neighbouring leaves, and for leaves that
    /// are spread evenly.
    pub fn octopus_range(&self) -> RangeInclusive<usize> {
        // Each known node needs its sibling, unless that is known too.
        let count = |known: fn(usize, u32) -> usize| {
            let known = |level| known(self.revealed, level);
            (0..HEIGHT).map(|level| 2 * known(level + 1) - known(level)).sum()
        };
        let fewest = count(|leaves, level| leaves.div_ceil(1 << level));
        fewest..=count(|leaves, level| leaves.min(1 << (HEIGHT - level)))
    }

    /// Bits in the number of a few-time key.
    pub(super) const fn total_height(&self) -> u32 {
        SUBTREE_HEIGHT * self.layers as u32 + self.cache_levels
    }

    #[inline]
    pub(super) const fn shape(&self) -> Shape {
        let winternitz = Winternitz {
            node_len: 32,
            digit_bits: 4,
            message_order: BitOrder::HighFirst,
            checksum_order: BitOrder::LowFirst,
            is_masked: false,
        };
        let top_height = SUBTREE_HEIGHT + self.cache_levels;
        Shape {
            winternitz,
            layers: self.layers,
            height: SUBTREE_HEIGHT,
            top_height,
            type_code: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn octopus_sizes_span_the_known_ranges() {
        let ranges = [Params::S, Params::M, Params::L].map(|params| params.octopus_range());
        assert_eq!(ranges, [12..=272, 11..=352, 12..=312]);
    }
}
