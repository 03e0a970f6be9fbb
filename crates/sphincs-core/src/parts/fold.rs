//! Folding the ends of a key's chains, or the roots of its FORS trees, into one node.

use core::convert::identity;
use core::slice;

use crate::hash::{Addresses, InTurn, Node};

/// How a scheme does that with the hash `H`.
pub(crate) trait Fold<H: ?Sized> {
    /// Folds each column of a table into its first row.
    fn table(hash: &H, at: &Addresses, table: &mut [Node]);

    /// Folds a column into `result` as its nodes are made, and says so, if the hash does that.
    #[inline(always)]
    fn in_turn(
        _hash: &H,
        _at: &Addresses,
        _rows: usize,
        _make: InTurn,
        _result: &mut Node,
    ) -> bool {
        false
    }

    /// Folds a column that `fill` makes into `result`, in as few windows as the hash and `scratch`
    /// allow. Gives `None`, and makes nothing, if `scratch` is too short.
    ///
    /// `fill` is given the number of a window's first row, that window, and the spare memory. Windows
    /// come in order, and each starts at a multiple of a power of two that is no less than its length.
    #[inline(always)]
    fn column(
        hash: &H,
        at: &Addresses,
        rows: usize,
        scratch: &mut [Node],
        result: &mut Node,
        mut fill: impl FnMut(usize, &mut [Node], &mut [Node]),
    ) -> Option<()> {
        // Only an argument can have an attribute.
        let mut make = identity(
            #[inline(always)]
            |row, node: &mut Node| fill(row, slice::from_mut(node), &mut []),
        );
        if !Self::in_turn(hash, at, rows, &mut make, result) {
            let (column, spare) = scratch.split_at_mut_checked(rows)?;
            fill(0, column, spare);
            Self::table(hash, at, column);
            *result = *column.first()?;
        }
        Some(())
    }
}
