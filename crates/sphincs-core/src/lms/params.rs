//! The sets.

use crate::hash::{Address, Function};
use crate::parts::bds::Bds;
use crate::parts::shape::{Shape, Wots};
use crate::parts::traversal::{BEYOND_LAST, Layer, SignedRoot};

pub(super) const OTHER_TYPE: &str = "it has another type than its key";

/// The parameters of one tree: its LMS type and its LM-OTS type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    function: Function,
    height: u8,
    width: u8,
}

impl Level {
    /// The heights (`h`), in the order of their types.
    pub const HEIGHTS: [u32; 5] = [5, 10, 15, 20, 25];
    /// The bits in a Winternitz digit (`w`), in the order of their types.
    pub const WIDTHS: [u32; 4] = [1, 2, 4, 8];

    /// The level of one of the [`HEIGHTS`](Self::HEIGHTS) and one of the [`WIDTHS`](Self::WIDTHS).
    pub const fn new(function: Function, height: u32, width: u32) -> Option<Self> {
        match (height, width) {
            (5 | 10 | 15 | 20 | 25, 1 | 2 | 4 | 8) => {
                Some(Self { function, height: height as u8, width: width as u8 })
            }
            _ => None,
        }
    }

    /// The level of two type codes, if both are known and have one function.
    #[inline]
    pub fn of_types(types: &[u8; 8]) -> Option<Self> {
        let code = |i: usize| u32::from_be_bytes(types.as_chunks().0[i]);
        let tree = code(0).checked_sub(5)?;
        let one_time = code(1).checked_sub(1)?;
        let function =
            Function::ALL.get((tree / 5) as usize).filter(|_| tree / 5 == one_time / 4)?;
        Self::new(*function, 5 * (tree % 5 + 1), 1 << (one_time % 4))
    }

    /// Its LMS type.
    #[inline(always)]
    pub(super) const fn tree_type(&self) -> u32 {
        5 * self.function as u32 + 4 + self.height() / 5
    }

    /// Its LM-OTS type.
    #[inline(always)]
    pub(super) const fn one_time_type(&self) -> u32 {
        4 * self.function as u32 + 1 + self.width().trailing_zeros()
    }

    /// Both, as bytes.
    #[inline]
    pub(super) fn types(&self) -> [[u8; 4]; 2] {
        [self.tree_type().to_be_bytes(), self.one_time_type().to_be_bytes()]
    }

    /// Checks the two numbers with which a signature by a tree of this level starts.
    #[inline(always)]
    pub(super) fn check_header(&self, leaf: u32, one_time_type: u32) -> Result<(), &'static str> {
        if one_time_type != self.one_time_type() {
            return Err(OTHER_TYPE);
        }
        if leaf >> self.height() == 0 { Ok(()) } else { Err(BEYOND_LAST) }
    }

    /// The hash function, which sets the length of a node.
    pub const fn function(&self) -> Function {
        self.function
    }

    /// The height (`h`).
    pub const fn height(&self) -> u32 {
        self.height as u32
    }

    /// The bits in a digit (`w`).
    pub const fn width(&self) -> u32 {
        self.width as u32
    }

    /// Chains in a one-time key (`p`).
    pub const fn chains(&self) -> usize {
        self.shape().wots.len()
    }

    /// Bytes in an LMS public key, without the number of levels that HSS puts before it.
    pub const fn key_len(&self) -> usize {
        8 + 16 + self.node_len()
    }

    /// Bytes in an LMS signature, without the number of lower levels that HSS puts before it.
    #[inline(always)]
    pub const fn signature_len(&self) -> usize {
        12 + self.node_len() + self.shape().signature_len()
    }

    #[inline]
    pub(super) const fn node_len(&self) -> usize {
        self.function.node_len()
    }

    #[inline(always)]
    pub(super) const fn shape(&self) -> Shape {
        let wots = Wots::standard(self.node_len(), self.width());
        Shape { wots, layers: 1, height: self.height(), top_height: self.height() }
    }

    /// The address of the one-time key `q`. The hash has the tree's `I` inside, so `tree` is free to carry
    /// `2^h`, from which it works out a node's number `r`; see [`LmsHash`](super::LmsHash).
    #[inline(always)]
    pub(super) fn key(&self, q: u32) -> Address {
        Address { tree: 1 << self.height, key: q, ..Address::default() }
    }
}

/// All the levels of a secret key. With one it is LMS, and with more HSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Params {
    /// From the top. The entries from `count` on are unused, and repeat the first.
    levels: [Level; Self::MAX_LEVELS],
    count: u8,
}

impl Params {
    /// The most levels (`L`).
    pub const MAX_LEVELS: usize = 8;

    /// The set of one to eight `levels`, from the top, if they all have one function.
    pub fn new(levels: &[Level]) -> Option<Self> {
        let top = *levels.first()?;
        let mut params = Self { levels: [top; _], count: levels.len() as u8 };
        params.levels.get_mut(..levels.len())?.copy_from_slice(levels);
        levels.iter().all(|level| level.function == top.function).then_some(params)
    }

    /// The levels, from the top.
    pub fn levels(&self) -> &[Level] {
        &self.levels[..self.count.into()]
    }

    /// The sum of the levels' heights: a key makes two to this power signatures.
    pub fn height(&self) -> u32 {
        self.levels().iter().map(Level::height).sum()
    }

    /// Bytes in a key's seed.
    pub fn seed_len(&self) -> usize {
        16 + self.levels[0].node_len()
    }

    /// Bytes in a signature.
    pub fn signature_len(&self) -> usize {
        let with_keys = self.levels().iter().map(|level| level.key_len() + level.signature_len());
        4 + with_keys.sum::<usize>() - self.levels[0].key_len()
    }

    /// The fewest scratch nodes for signing.
    pub(super) fn min_scratch(&self) -> usize {
        self.levels().iter().fold(0, |most, level| most.max(level.shape().min_scratch()))
    }

    /// Nodes in a signer's traversal state. That is no [`TreeCache`](crate::TreeCache).
    pub fn cache_len(&self) -> usize {
        self.layer(self.count - 1).end()
    }

    /// Where a signer's traversal state holds signatures of roots, from the bottom.
    pub fn signed_roots(self) -> impl Iterator<Item = SignedRoot> {
        (1..self.count).map(move |number| self.layer(number).signed_root())
    }

    /// Layers are the levels, counted from the bottom.
    pub(super) fn level_of(&self, layer: u8) -> Level {
        self.levels[usize::from(self.count - 1 - layer)]
    }

    /// Where layer `number` lies in the traversal state. There a signature of a root is followed by that
    /// root, in a node of its own.
    pub(super) fn layer(&self, number: u8) -> Layer {
        let on = |below: Option<&Layer>, number: u8| {
            let level = self.level_of(number);
            // The cap on BDS's `k`, the number of a tree's top rows that are kept whole. The lowest tree moves
            // most often, and a lone tree has no next one to hold. Stored states depend on these numbers.
            let most = match (number, self.count) {
                (_, 1) => 10,
                (0, _) => 8,
                _ => 6,
            };
            Layer::new(
                below,
                Bds::retaining(level.height(), most),
                level.chains() + 1,
                number + 1 == self.count,
            )
        };
        (1..=number).fold(on(None, 0), |below, number| on(Some(&below), number))
    }
}
