//! The L-tree: folds any number of nodes with `H` alone.

use crate::hash::{Addresses, Node, ShortHash};

/// Folds each column of a table into its first row. Each pass joins neighbours from the left; an
/// unpaired last row moves on unchanged.
pub(crate) fn fold<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: &Addresses,
    table: &mut [Node],
) {
    let bits = at.column_bits();
    let mut rows = table.len() >> bits;
    let mut level = 0;
    while rows > 1 {
        let pairs = rows / 2;
        hash.h_level(&at.at_step(level), &mut table[..(2 * pairs) << bits]);
        table.copy_within((2 * pairs) << bits..rows << bits, pairs << bits);
        rows -= pairs;
        level += 1;
    }
}
