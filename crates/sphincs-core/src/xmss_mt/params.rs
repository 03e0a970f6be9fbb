//! The sets.

use crate::error::Error;
use crate::hash::{Address, Function};
use crate::parts::bds::Bds;
use crate::parts::shape::{Shape, Wots};
use crate::parts::traversal::{BEYOND_LAST, Layer, SignedRoot};

/// The trees' heights and the layers of XMSS and of XMSS^MT, in the order of their identifiers.
const XMSS: [(u8, u8); 3] = [(10, 1), (16, 1), (20, 1)];
const XMSS_MT: [(u8, u8); 8] =
    [(10, 2), (5, 4), (20, 2), (10, 4), (5, 8), (20, 3), (10, 6), (5, 12)];

/// The sets of XMSS^MT or of XMSS, and the identifier of the first over `function`.
#[inline(always)]
fn numbering(function: Function, has_layers: bool) -> (&'static [(u8, u8)], u32) {
    let sets = if has_layers { &XMSS_MT[..] } else { &XMSS };
    // The gap after the first function is of sets that only RFC 8391 has.
    (sets, [0, 4, 5, 6][function as usize] * sets.len() as u32 + 1)
}

/// A parameter set: of XMSS if it has one layer, and otherwise of XMSS^MT.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    function: Function,
    tree_height: u8,
    layers: u8,
}

impl Params {
    /// The sets that NIST SP 800-208 approves: XMSS's and then XMSS^MT's, by their identifiers.
    pub fn approved() -> impl Iterator<Item = Self> {
        let of = |sets: &'static [(u8, u8)]| {
            Function::ALL.into_iter().flat_map(|function| {
                sets.iter().map(move |&(tree_height, layers)| Self {
                    function,
                    tree_height,
                    layers,
                })
            })
        };
        of(&XMSS).chain(of(&XMSS_MT))
    }

    /// The set of a total `height` up to 60, if `layers` divide it into trees 2 to 20 high.
    ///
    /// Unless it is [`approved`](Self::approved), its public keys have zeros as their identifier.
    pub const fn new(function: Function, height: u32, layers: u8) -> Option<Self> {
        let divides = layers > 0 && height.is_multiple_of(layers as u32);
        if divides && height <= 60 && matches!(height / layers as u32, 2..=20) {
            Some(Self { function, tree_height: (height / layers as u32) as u8, layers })
        } else {
            None
        }
    }

    /// The approved set over `function` that a `public_key` names: of XMSS^MT if it `has_layers`, and
    /// otherwise of XMSS. The two number their sets separately.
    #[inline(always)]
    pub fn of_key(function: Function, has_layers: bool, public_key: &[u8]) -> Option<Self> {
        let (sets, first) = numbering(function, has_layers);
        let position = u32::from_be_bytes(*public_key.first_chunk()?).checked_sub(first)?;
        let &(tree_height, layers) = sets.get(usize::try_from(position).ok()?)?;
        Some(Self { function, tree_height, layers })
    }

    /// The hash function, which sets the length of a node.
    pub const fn function(&self) -> Function {
        self.function
    }

    /// The total height (`h`): a key makes `2^h` signatures.
    pub const fn height(&self) -> u32 {
        self.tree_height as u32 * self.layers as u32
    }

    /// The layers (`d`).
    pub const fn layers(&self) -> u8 {
        self.layers
    }

    /// Bytes in a key's seed.
    pub const fn seed_len(&self) -> usize {
        3 * self.node_len()
    }

    /// Bytes in a public key.
    pub const fn public_key_len(&self) -> usize {
        4 + 2 * self.node_len()
    }

    /// Bytes in a signature.
    pub const fn signature_len(&self) -> usize {
        self.index_len() + self.node_len() + self.shape().signature_len()
    }

    /// Nodes in a signer's traversal state. That is no [`TreeCache`](crate::TreeCache).
    pub const fn cache_len(&self) -> usize {
        self.layer(self.layers - 1).end()
    }

    /// Where a signer's traversal state holds signatures of roots, from the bottom.
    pub fn signed_roots(self) -> impl Iterator<Item = SignedRoot> {
        (1..self.layers).map(move |number| self.layer(number).signed_root())
    }

    /// The index that a signature claims, if a key of this set has it.
    #[inline(always)]
    pub fn index_of(&self, signature: &[u8]) -> Result<u64, Error> {
        let bytes = signature.get(..self.index_len()).ok_or(Error::InvalidSignature)?;
        let index = bytes.iter().fold(0, |index, &byte| index << 8 | u64::from(byte));
        if index >> self.height() == 0 { Ok(index) } else { Err(Error::Malformed(BEYOND_LAST)) }
    }

    /// The four bytes with which the set's public keys start; zeros unless it is approved.
    #[inline(always)]
    pub(super) fn identifier(&self) -> [u8; 4] {
        let (sets, first) = numbering(self.function, self.layers > 1);
        let position = sets.iter().position(|&set| set == (self.tree_height, self.layers));
        position.map_or(0, |position| first + position as u32).to_be_bytes()
    }

    #[inline]
    pub(super) const fn node_len(&self) -> usize {
        self.function.node_len()
    }

    #[inline(always)]
    pub(super) const fn shape(&self) -> Shape {
        let height = self.tree_height as u32;
        let wots = Wots::standard(self.node_len(), 4);
        Shape { wots, layers: self.layers, height, top_height: height }
    }

    #[inline(always)]
    pub(super) const fn index_len(&self) -> usize {
        if self.layers == 1 { 4 } else { self.height().div_ceil(8) as usize }
    }

    #[inline(never)]
    pub(super) const fn layer(&self, number: u8) -> Layer {
        let Shape { wots, height, .. } = self.shape();
        let chains = wots.len();
        // Stored states depend on this. A lone tree can afford more, as it has no next one.
        let bds = Bds::retaining(height, if self.layers == 1 { 10 } else { 6 });
        let mut layer = Layer::new(None, bds, chains, self.layers == 1);
        let mut reached = 0;
        while reached < number {
            reached += 1;
            layer = Layer::new(Some(&layer), bds, chains, reached + 1 == self.layers);
        }
        layer
    }

    /// The one-time key of `layer` that the signature at `index` passes through.
    #[inline(always)]
    pub(super) fn key(&self, index: u64, layer: u8) -> Address {
        self.shape().key(layer, index >> (self.shape().height * u32::from(layer)))
    }
}
