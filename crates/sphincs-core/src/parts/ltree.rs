//! The L-tree: folds any number of nodes with `H` alone.

use crate::hash::{Address, Node, Places};

/// Folds each column of a grid into its first row. Each pass joins neighbours from the left; an
/// unpaired last row moves on unchanged.
pub fn fold(at: &Places, table: &mut [Node], join: impl Fn(&Places, &mut [Node])) {
    let bits = at.column_bits;
    let (mut rows, mut step) = (table.len() >> bits, 0);
    while rows > 1 {
        let pairs = rows / 2;
        join(&Places::grid(Address { step, ..at.first }, bits), &mut table[..(2 * pairs) << bits]);
        table.copy_within((2 * pairs) << bits..rows << bits, pairs << bits);
        (rows, step) = (rows - pairs, step + 1);
    }
}
