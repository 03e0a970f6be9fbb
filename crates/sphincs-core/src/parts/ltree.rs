//! The L-tree: folds any number of nodes with `H` alone.
//!
//! Each pass joins neighbours from the left; an unpaired last row moves on unchanged. The first pass
//! is at the step of the column's address.

use super::fold::Fold;
use crate::hash::{Address, Addresses, Node, ShortHash};

/// The fewest scratch nodes for a column of up to 127.
pub(crate) const MIN_SCRATCH: usize = 7;

pub(crate) struct LTree;

/// The calls that join the rows of `level` from `position` on.
#[inline(always)]
fn parents<'a>(at: &Addresses<'a>, level: u32, position: usize) -> Addresses<'a> {
    let Address { step, .. } = at.first();
    at.moved(step + level, position as u32 / 2)
}

/// Folds the rows from `first` on, which are a subtree.
#[inline(always)]
fn fold<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: &Addresses,
    first: usize,
    table: &mut [Node],
) {
    let bits = at.column_bits();
    let mut rows = table.len() >> bits;
    let mut level = 0;
    while rows > 1 {
        let pairs = rows / 2;
        hash.h_level(&parents(at, level, first >> level), &mut table[..(2 * pairs) << bits]);
        table.copy_within((2 * pairs) << bits..rows << bits, pairs << bits);
        rows -= pairs;
        level += 1;
    }
}

impl<H: ShortHash<Node = Node> + ?Sized> Fold<H> for LTree {
    fn table(hash: &H, at: &Addresses, table: &mut [Node]) {
        fold(hash, at, 0, table);
    }

    /// This is treehash: the roots of finished subtrees wait at the front of `scratch`, and the next
    /// window lies after them.
    #[inline(always)]
    fn column(
        hash: &H,
        at: &Addresses,
        rows: usize,
        scratch: &mut [Node],
        result: &mut Node,
        mut fill: impl FnMut(usize, &mut [Node], &mut [Node]),
    ) -> Option<()> {
        // No more roots wait than there are ones in a window's number.
        let height = rows.checked_ilog2()?;
        let bits = match scratch.len().checked_sub(height as usize)?.checked_ilog2()? {
            _ if rows <= scratch.len() => height + 1,
            // Windows of two would gain nothing, and a verifier would link the loops over them.
            0 | 1 => 0,
            bits => bits,
        };
        let mut waiting = 0;
        for number in 0..rows.div_ceil(1 << bits) {
            let first = number << bits;
            let len = if bits == 0 { 1 } else { (rows - first).min(1 << bits) };
            let (window, spare) = scratch.get_mut(waiting..)?.split_at_mut_checked(len)?;
            fill(first, window, spare);
            fold(hash, at, first, window);

            let is_last = first + len == rows;
            let mut position = number;
            let mut level = bits;
            while position % 2 == 1 || (is_last && position > 0) {
                if position % 2 == 1 {
                    waiting = waiting.checked_sub(1)?;
                    let pair = scratch.get_mut(waiting..)?.first_chunk_mut::<2>()?;
                    hash.h_level(&parents(at, level, position), pair);
                }
                position /= 2;
                level += 1;
            }
            waiting += 1;
        }
        *result = *scratch.first()?;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use super::*;
    use crate::hash::toy::Toy;

    #[test]
    fn any_scratch_memory_gives_the_root_of_the_whole_table_or_makes_nothing() {
        let at = &Addresses::grid(Address { step: 3, key: 5, ..Address::default() }, 0);
        for rows in [1usize, 2, 3, 7, 35, 51, 64, 67] {
            let column = Vec::from_iter((0..rows).map(|row| [row as u8; 32]));
            let mut table = column.clone();
            LTree::table(&Toy(1), at, &mut table);
            for len in 0..70 {
                let mut made = 0;
                let scratch = &mut vec![Node::default(); len];
                let mut root = Node::default();
                let done =
                    LTree::column(&Toy(1), at, rows, scratch, &mut root, |first, window, _| {
                        assert!(first == made && first % window.len().next_power_of_two() == 0);
                        window.copy_from_slice(&column[first..][..window.len()]);
                        made += window.len();
                    });
                let expected =
                    if len > rows.ilog2() as usize { (Some(table[0]), rows) } else { (None, 0) };
                assert_eq!((done.map(|()| root), made), expected, "{rows} rows in {len} nodes");
            }
        }
    }
}
