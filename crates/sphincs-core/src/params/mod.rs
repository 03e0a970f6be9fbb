//! SPHINCS+ parameter sets: their sizes, limits, cost and security.

mod cost;
mod named;
mod security;

pub use cost::{Calls, MAX_SIGNING_CALLS};
pub use named::{FIPS_205, ROUND_2};
pub use security::fors_bits;

use crate::flow::tagged::Layout;
use crate::parts::BitOrder;
use crate::parts::fors::{Fors, MAX_TREES};
use crate::parts::hypertree::Shape;
use crate::parts::winternitz::Winternitz;

/// The greatest height of any one tree.
const MAX_HEIGHT: u32 = 30;

/// The most bytes in a message digest.
pub const MAX_DIGEST_LEN: usize = MAX_TREES * MAX_HEIGHT as usize / 8 + 8 + 4;

/// A parameter set, in the letters of FIPS 205. The methods need one that passes
/// [`check`](Self::check).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    /// Bytes in a node.
    pub n: u32,
    /// The height of the hypertree.
    pub h: u32,
    /// Its layers.
    pub d: u32,
    /// The height of a FORS tree.
    pub a: u32,
    /// FORS trees in a key.
    pub k: u32,
    /// The Winternitz parameter: positions in a chain.
    pub w: u32,
}

impl Params {
    /// Fails with the rule that the set breaks, if it is malformed.
    pub fn check(&self) -> Result<(), &'static str> {
        let Self { n, h, d, a, k, w } = *self;
        let rule = |holds: bool, text| if holds { Ok(()) } else { Err(text) };
        rule(matches!(n, 16 | 24 | 32), "n must be 16, 24 or 32")?;
        rule(
            w.is_power_of_two() && (2..=256).contains(&w),
            "w must be a power of two from 2 to 256",
        )?;
        rule((8 * n).is_multiple_of(w.ilog2()), "lg w must divide 8n")?;
        rule(d >= 1 && h >= d && h.is_multiple_of(d), "d must divide h, and both be at least 1")?;
        rule(h / d <= MAX_HEIGHT, "h/d must be at most 30")?;
        rule(h - h / d <= 64, "h - h/d must be at most 64")?;
        rule((1..=MAX_HEIGHT).contains(&a), "a must be from 1 to 30")?;
        rule((1..=MAX_TREES as u32).contains(&k), "k must be from 1 to 64")
    }

    /// Bytes in a node.
    pub const fn node_len(&self) -> usize {
        self.n as usize
    }

    /// The height of each of the hypertree's trees (`h'`).
    pub const fn tree_height(&self) -> u32 {
        self.h / self.d
    }

    /// Bits in the number of a tree of the lowest layer.
    pub const fn tree_index_bits(&self) -> u32 {
        self.h - self.tree_height()
    }

    /// Bytes of the message digest that go to FORS, the tree's number and the leaf's.
    pub fn digest_parts(&self) -> [usize; 3] {
        [self.k * self.a, self.tree_index_bits(), self.tree_height()]
            .map(|bits| bits.div_ceil(8) as usize)
    }

    /// The one-time keys.
    pub const fn winternitz(&self) -> Winternitz {
        Winternitz {
            node_len: self.node_len(),
            digit_bits: self.w.ilog2(),
            message_order: BitOrder::HighFirst,
            checksum_order: BitOrder::HighFirst,
        }
    }

    /// The few-time keys of FIPS 205.
    pub const fn fors(&self) -> Fors {
        Fors { trees: self.k as usize, height: self.a, order: BitOrder::HighFirst }
    }

    /// The parts of a signature.
    pub const fn layout(&self) -> Layout {
        let height = self.tree_height();
        let hypertree = Shape {
            winternitz: self.winternitz(),
            layers: self.d as u8,
            height,
            top_height: height,
        };
        Layout { header_len: self.node_len(), few_time_nodes: self.fors().nodes(), hypertree }
    }
}
