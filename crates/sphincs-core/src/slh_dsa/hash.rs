use crate::error::Error;
use crate::flow::{Pieces, hash_pieces};
use crate::hash::{Address, Addresses, MessageHash, Node, ShortHash};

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

    /// `T_len` of a column of so many `rows`, into `result`, without a table. It calls `make(row, node)` once
    /// for each row, in order, and `make` calls `F` and `H` itself.
    ///
    /// Only `verify_arriving` needs this. A hash that cannot do it returns `false`, and has not called
    /// `make`.
    fn t_len_in_turn(
        &self,
        _at: Address,
        _rows: usize,
        _make: impl FnMut(usize, &mut Node),
        _result: &mut Node,
    ) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Starts `PRF_msg`. Both inputs are as long as a node.
    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> Self::PrfMsg;

    /// Starts `H_msg`. Both inputs are as long as a node.
    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> Self::HMsg;

    /// `H_msg` of a whole `message`, into `digest`.
    ///
    /// Only `verify_arriving` calls this. A state that is returned takes its room on the stack twice, so a
    /// hash for small devices overrides it.
    fn h_msg_in_place(
        &self,
        randomizer: &[u8],
        pk_root: &[u8],
        message: Pieces,
        digest: &mut [u8],
    ) -> Result<(), Error> {
        hash_pieces(self.h_msg(randomizer, pk_root), message, digest)
    }
}
