use core::array;
use core::ops::Range;

use super::{Address, Node, Places, ShortHash};
use crate::parts::ltree;

/// What a suite's `F` is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Character {
    /// It reads only an address's kind and step.
    Anonymous,
    /// It reads the whole address.
    Addressed,
    /// It reads the whole address, and takes so long that a busy lane is worth any bookkeeping.
    Slow,
}

/// A [`ShortHash`] that takes whole runs of calls.
///
/// The provided methods cut a run into `f_x8`, `f_x4` and `h_x4`. Built-in primitives override
/// them, to fill wider vectors and to keep a chain in registers for all its steps.
pub trait Lanes: ShortHash<Node = Node> + Sync {
    /// The bytes of a node that count (`n`).
    fn node_len(&self) -> usize {
        32
    }

    /// How many calls of `F` run side by side.
    fn width(&self) -> usize {
        8
    }

    /// The most calls of `F` that are quicker by themselves than padded to the full width.
    fn max_leftovers(&self) -> usize {
        self.width()
    }

    /// What scheduling chains can take advantage of.
    fn character(&self) -> Character {
        Character::Addressed
    }

    /// Applies `F` to every node once for each of `steps`, which is added (wrapping) to its
    /// address's step. The sums stay below 256.
    fn chain(&self, at: &Places, steps: Range<u32>, nodes: &mut [Node]) {
        for step in steps {
            let address = |i| {
                let at = at.address(i);
                Address { step: at.step.wrapping_add(step), ..at }
            };
            let mut i = 0;
            while let Some(group) = nodes[i..].first_chunk_mut() {
                *group = self.f_x8(&array::from_fn(|lane| address(i + lane)), group);
                i += 8;
            }
            if let Some(group) = nodes[i..].first_chunk_mut() {
                *group = self.f_x4(&array::from_fn(|lane| address(i + lane)), group);
                i += 4;
            }
            for (i, node) in nodes.iter_mut().enumerate().skip(i) {
                *node = self.f(address(i), node);
            }
        }
    }

    /// Applies `H` to each pair of rows of a table, leaving the results in its first half.
    fn join(&self, at: &Places, table: &mut [Node]) {
        let pair =
            |table: &[Node], i| [table[at.left(i)], table[at.left(i) + (1 << at.column_bits)]];
        let count = table.len() / 2;
        for i in (0..count / 4).map(|group| 4 * group) {
            let pairs = array::from_fn(|lane| pair(table, i + lane));
            let parents = self.h_x4(&array::from_fn(|lane| at.address(i + lane)), &pairs);
            table[i..i + 4].copy_from_slice(&parents);
        }
        for i in count / 4 * 4..count {
            table[i] = self.h(at.address(i), &pair(table, i));
        }
    }

    /// Folds each column of a table into one node, leaving the results in its first row.
    fn compress(&self, at: &Places, table: &mut [Node]) {
        ltree::fold(at, table, |at, rows| self.join(at, rows));
    }

    /// Marks bytes that were derived from a secret as public, for a constant-time checker.
    fn declassify(&self, _bytes: &mut [u8]) {}
}

/// The source of a key's one-time and few-time secrets.
pub trait Secrets: Sync {
    /// Fills a table with the secrets of a grid of addresses. A grid starts at an even index.
    fn fill(&self, at: &Places, table: &mut [Node]);
}
