use core::ops::Range;

use sphincs_core::hash::{Character, Lanes, Node, Places};
use sphincs_core::parts::ltree;
use sphincs_core::{Address, ShortHash};

use super::Engine;
use crate::backend::Backend;

/// The `F` and `H` of a suite.
pub struct Hasher<'a, D: ?Sized> {
    pub(crate) data: &'a D,
    pub(crate) node_len: usize,
    pub(crate) f: Engine<D>,
    pub(crate) h: Engine<D>,
    /// Whether `h` takes any number of rows. If not, they are folded by an L-tree.
    pub(crate) any_arity: bool,
    pub(crate) character: Character,
}

impl<'a, D: ?Sized> Hasher<'a, D> {
    /// A suite with 32-byte nodes and L-trees, whose `F` ignores the chain's address.
    pub(crate) fn new(data: &'a D, f: Engine<D>, h: Engine<D>) -> Self {
        Self { data, node_len: 32, f, h, any_arity: false, character: Character::Anonymous }
    }

    /// The back end of `F`.
    pub fn backend(&self) -> Backend {
        self.f.backend()
    }

    fn f_many<const N: usize>(&self, at: &[Address; N], mut nodes: [Node; N]) -> [Node; N] {
        self.f.map(self.data, &Places::listed(at), &mut nodes);
        nodes
    }

    fn h_many<const N: usize>(&self, at: &[Address; N], mut pairs: [[Node; 2]; N]) -> [Node; N] {
        let table = pairs.as_flattened_mut();
        self.h.run(self.data, &Places::listed(at), (N, 2), 0..1, table);
        core::array::from_fn(|i| table[i])
    }
}

impl<D: ?Sized> ShortHash for Hasher<'_, D> {
    type Node = Node;

    fn f(&self, at: Address, node: &Node) -> Node {
        self.f_many(&[at], [*node])[0]
    }

    fn h(&self, at: Address, pair: &[Node; 2]) -> Node {
        self.h_many(&[at], [*pair])[0]
    }

    fn f_x4(&self, at: &[Address; 4], nodes: &[Node; 4]) -> [Node; 4] {
        self.f_many(at, *nodes)
    }

    fn f_x8(&self, at: &[Address; 8], nodes: &[Node; 8]) -> [Node; 8] {
        self.f_many(at, *nodes)
    }

    fn h_x4(&self, at: &[Address; 4], pairs: &[[Node; 2]; 4]) -> [Node; 4] {
        self.h_many(at, *pairs)
    }
}

impl<D: ?Sized + Sync> Lanes for Hasher<'_, D> {
    fn node_len(&self) -> usize {
        self.node_len
    }

    fn width(&self) -> usize {
        self.f.wide.width
    }

    fn max_leftovers(&self) -> usize {
        self.f.max_leftovers
    }

    fn character(&self) -> Character {
        self.character
    }

    fn chain(&self, at: &Places, steps: Range<u32>, nodes: &mut [Node]) {
        self.f.run(self.data, at, (nodes.len(), 1), steps, nodes);
    }

    fn join(&self, at: &Places, table: &mut [Node]) {
        self.h.run(self.data, at, (table.len() / 2, 2), 0..1, table);
    }

    fn compress(&self, at: &Places, table: &mut [Node]) {
        if self.any_arity {
            self.h.run(
                self.data,
                at,
                (1 << at.column_bits, table.len() >> at.column_bits),
                0..1,
                table,
            );
        } else {
            ltree::fold(at, table, |at, rows| self.join(at, rows));
        }
    }

    fn declassify(&self, bytes: &mut [u8]) {
        crate::declassify(bytes);
    }
}
