use crate::hash::{Address, Addresses, InTurn, MessageHash, Node, ShortHash};
use crate::parts::fold::Fold;

/// Which version of the scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Revision {
    /// SLH-DSA.
    Fips205,
    /// SPHINCS+ as submitted to the second round of NIST's process.
    Round2,
}

/// What SLH-DSA asks of a hash besides `F` and `H` (FIPS 205, section 4.1).
///
/// A value is made from one `PK.seed`, which goes into its calls. They must all depend on the whole
/// of their address, and only on the first [`node_len`](Self::node_len) bytes of a node.
pub trait SlhDsaHash: ShortHash<Node = Node> {
    /// `SK.seed`, in the form that [`prf`](Self::prf) wants.
    type PrfKey;
    /// The state of `PRF_msg`, which gives a node.
    type PrfMsg: MessageHash;
    /// The state of `H_msg`, which gives up to 252 bytes.
    type HMsg: MessageHash;

    /// Bytes in a node (`n`).
    fn node_len(&self) -> usize;

    /// The version of the scheme that these functions belong to.
    fn revision(&self) -> Revision {
        Revision::Fips205
    }

    /// Prepares `SK.seed`, which is as long as a node.
    fn prf_key(&self, sk_seed: &[u8]) -> Self::PrfKey;

    /// `PRF`: fills a table with the secrets of a grid of addresses.
    fn prf(&self, key: &Self::PrfKey, at: &Addresses, table: &mut [Node]);

    /// `T_len`: hashes each column of a table into the node in its first row.
    fn t_len(&self, at: &Addresses, table: &mut [Node]);

    /// Puts `T_len` of a column in `result`, taking its nodes as they are made, and returns `true`.
    /// A hash that works on one call at a time offers this, and a verifier then holds no table.
    /// One that returns `false` must not have called `make`.
    fn t_len_in_turn(&self, _at: Address, _rows: usize, _make: InTurn, _result: &mut Node) -> bool {
        false
    }

    /// Starts `PRF_msg`. Both inputs are as long as a node.
    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> Self::PrfMsg;

    /// Starts `H_msg`. Both inputs are as long as a node.
    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> Self::HMsg;
}

/// `T_len`, for chain ends and for FORS roots.
pub(crate) struct TLen;

impl<H: SlhDsaHash + ?Sized> Fold<H> for TLen {
    fn table(hash: &H, at: &Addresses, table: &mut [Node]) {
        hash.t_len(at, table);
    }

    #[inline(always)]
    fn in_turn(hash: &H, at: &Addresses, rows: usize, make: InTurn, result: &mut Node) -> bool {
        hash.t_len_in_turn(at.first(), rows, make, result)
    }
}
