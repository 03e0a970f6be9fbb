use core::array;

use super::Address;

/// The two calls that hash-based signatures spend their time in.
///
/// Only [`f`](Self::f) and [`h`](Self::h) are required. Schemes hand over independent inputs in
/// groups wherever they can, so a primitive speeds up by overriding the `_x` methods with vector
/// code. Those must return what the single calls would.
///
/// Inputs may be secret: no branch or memory index may depend on a node. Addresses are public.
pub trait ShortHash {
    /// A hash value.
    type Node: Copy + Default + AsRef<[u8]> + AsMut<[u8]>;

    /// Hashes one node (`F`).
    fn f(&self, at: Address, node: &Self::Node) -> Self::Node;

    /// Hashes a left and a right node (`H`).
    fn h(&self, at: Address, pair: &[Self::Node; 2]) -> Self::Node;

    /// Four independent calls of [`f`](Self::f).
    fn f_x4(&self, at: &[Address; 4], nodes: &[Self::Node; 4]) -> [Self::Node; 4] {
        array::from_fn(|i| self.f(at[i], &nodes[i]))
    }

    /// Eight independent calls of [`f`](Self::f).
    fn f_x8(&self, at: &[Address; 8], nodes: &[Self::Node; 8]) -> [Self::Node; 8] {
        let (at, nodes) = (at.as_chunks().0, nodes.as_chunks().0);
        let halves = [self.f_x4(&at[0], &nodes[0]), self.f_x4(&at[1], &nodes[1])];
        array::from_fn(|i| halves[i / 4][i % 4])
    }

    /// Four independent calls of [`h`](Self::h).
    fn h_x4(&self, at: &[Address; 4], pairs: &[[Self::Node; 2]; 4]) -> [Self::Node; 4] {
        array::from_fn(|i| self.h(at[i], &pairs[i]))
    }
}
