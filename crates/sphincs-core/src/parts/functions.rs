//! The hash functions of FIPS 205, section 4.1, as each scheme hands them to the parts.

use super::shape::Shape;
use crate::error::Error;
use crate::hash::{Addresses, Node, ShortHash, declassify};

/// What anyone can compute under one public key.
pub(crate) struct Public<'a, H: ?Sized> {
    pub shape: &'a Shape,
    /// `F` and `H`, with `PK.seed` inside.
    pub hash: &'a H,
    /// `T_len`: hashes each column of a table into the node in its first row. LMS puts `LmsHash::leaves`
    /// here, and the remaining schemes an [L-tree](super::ltree).
    pub t_len: fn(&H, &Addresses, &mut [Node]),
}

/// What only the holder of the secret key can compute. Each scheme's `Signer` implements this.
pub(crate) trait Secrets {
    type Hash: ShortHash<Node = Node> + ?Sized;

    fn public(&self) -> Public<'_, Self::Hash>;

    /// `PRF`, with `SK.seed` inside: fills `table` with the secret of each address. The addresses
    /// are a [grid](Addresses::grid).
    fn prf(&self, at: &Addresses, table: &mut [Node]);
}

/// A `root` that `key` has built, as the public key holds it: with zeros after its `n` bytes.
pub(crate) fn public_root(key: &impl Secrets, mut root: Node) -> Node {
    let Public { shape, hash, .. } = key.public();
    declassify(hash, &mut root);
    root[shape.wots.n..].fill(0);
    root
}

/// Fails with `error` unless two nodes of `key`'s trees are the same. No such node is secret.
pub(crate) fn check_same(key: &impl Secrets, nodes: [Node; 2], error: Error) -> Result<(), Error> {
    if public_root(key, nodes[0]) == public_root(key, nodes[1]) { Ok(()) } else { Err(error) }
}
