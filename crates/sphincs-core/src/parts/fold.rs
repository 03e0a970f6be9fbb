//! Folding the ends of a key's chains, or the roots of its FORS trees, into one node.

use core::slice;

use crate::hash::{Addresses, InTurn, Node};

/// How a scheme does that with the hash `H`.
pub(crate) trait Fold<H: ?Sized> {
    /// Folds each column of a table into its first row.
    fn table(hash: &H, at: &Addresses, table: &mut [Node]);

    /// Folds a column as its nodes are made, if the hash does that.
    #[inline(always)]
    fn in_turn(_hash: &H, _at: &Addresses, _rows: usize, _make: InTurn) -> Option<Node> {
        None
    }

    /// Folds a column that `fill` makes, in as few windows as the hash and `scratch` allow. Gives
    /// `None`, and makes nothing, if `scratch` is too short.
    ///
    /// `fill` is given the number of a window's first row, that window, and the spare memory. Windows
    /// come in order, and each starts at a multiple of a power of two that is no less than its length.
    #[inline(always)]
    fn column(
        hash: &H,
        at: &Addresses,
        rows: usize,
        scratch: &mut [Node],
        mut fill: impl FnMut(usize, &mut [Node], &mut [Node]),
    ) -> Option<Node> {
        let make: InTurn = &mut |row, node| fill(row, slice::from_mut(node), &mut []);
        if let Some(node) = Self::in_turn(hash, at, rows, make) {
            return Some(node);
        }
        let (column, spare) = scratch.split_at_mut_checked(rows)?;
        fill(0, column, spare);
        Self::table(hash, at, column);
        column.first().copied()
    }
}
