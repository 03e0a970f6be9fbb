use crate::hash::{Address, Addresses, Function, InTurn, MessageHash, Node, ShortHash};
use crate::parts::fold::Fold;

/// A tree's public identifier, `I`.
pub type Identifier = [u8; 16];

/// What LMS asks of a hash besides `F` and `H`.
///
/// A value is made from one [`Function`] and one tree's [`Identifier`], which starts every input.
/// Its calls must depend only on the first `n` bytes of a node. In their addresses `tree` is `2^h`,
/// and what follows `I` is:
///
/// | Call | Four bytes | Two | Then |
/// |---|---|---|---|
/// | `F` | `key` | `index` | `step` in one byte, and the node |
/// | `H` | `(tree >> (step + 1)) ^ index` | `0x8383` | Both nodes |
pub trait LmsHash: ShortHash<Node = Node> + Sized {
    /// A tree's `SEED`, in the form that [`prf`](Self::prf) wants.
    type PrfKey;
    /// The state of a message's hash, which gives a node.
    type HMsg: MessageHash;

    /// The same implementation for another tree, unless it lacks `function`.
    fn for_tree(&self, function: Function, identifier: &Identifier) -> Option<Self>;

    /// Prepares `SEED`, which is as long as a node.
    fn prf_key(&self, seed: &[u8]) -> Self::PrfKey;

    /// Fills a table with `F` of `SEED` at step `0xff`, for a grid of addresses at step 0
    /// (RFC 8554, appendix A).
    fn prf(&self, key: &Self::PrfKey, at: &Addresses, table: &mut [Node]);

    /// Hashes each column of a table of chain ends into `K`, after `key` and `0x8080`, and that into
    /// the leaf in its first row, after `tree ^ key` and `0x8282`.
    fn leaves(&self, at: &Addresses, table: &mut [Node]);

    /// Puts the leaf of a column in `result`, taking its nodes as they are made, and returns `true`.
    /// A hash that works on one call at a time offers this, and a verifier then holds no table.
    /// One that returns `false` must not have called `make`.
    fn leaf_in_turn(&self, _at: Address, _rows: usize, _make: InTurn, _result: &mut Node) -> bool {
        false
    }

    /// Starts the hash of a message that `leaf` signs. The `randomizer` is as long as a node.
    fn h_msg(&self, leaf: u32, randomizer: &[u8]) -> Self::HMsg;
}

/// A leaf from the ends of its chains.
pub(crate) struct Leaves;

impl<H: LmsHash> Fold<H> for Leaves {
    fn table(hash: &H, at: &Addresses, table: &mut [Node]) {
        hash.leaves(at, table);
    }

    #[inline(always)]
    fn in_turn(hash: &H, at: &Addresses, rows: usize, make: InTurn, result: &mut Node) -> bool {
        hash.leaf_in_turn(at.first(), rows, make, result)
    }
}
