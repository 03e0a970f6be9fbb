use core::array;
use core::ops::Range;

use super::address::Address;
use super::addresses::Addresses;

/// The two calls that hash-based signatures spend their time in.
///
/// Only [`f`](Self::f) and [`h`](Self::h) are required. Schemes hand over whole runs of independent
/// calls, which the provided methods cut into groups. So a primitive speeds up by overriding the
/// `_x` methods with vector code, and further by overriding the runs, to fill wider vectors and to
/// keep a chain in registers for all its steps. An override must give what the single calls would,
/// for any mix of addresses; [`conformance::check`](crate::conformance::check) tests that.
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
        let at = at.as_chunks().0;
        let nodes = nodes.as_chunks().0;
        let halves = [self.f_x4(&at[0], &nodes[0]), self.f_x4(&at[1], &nodes[1])];
        array::from_fn(|i| halves[i / 4][i % 4])
    }

    /// Four independent calls of [`h`](Self::h).
    fn h_x4(&self, at: &[Address; 4], pairs: &[[Self::Node; 2]; 4]) -> [Self::Node; 4] {
        array::from_fn(|i| self.h(at[i], &pairs[i]))
    }

    /// How calls of `F` run side by side. It changes the order of the work, and never a result.
    fn lanes(&self) -> Lanes {
        Lanes::new(8)
    }

    /// Applies `F` to every node once for each of `steps`, which is added (wrapping) to its
    /// address's step. If there are several steps, the sums stay below 256.
    fn f_chains(&self, at: &Addresses, steps: Range<u32>, nodes: &mut [Self::Node]) {
        for step in steps {
            let address = |i| {
                let at = at.get(i);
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

    /// Applies `H` to each pair of rows of a table, leaving the results in its first half. What
    /// the second half then holds is unspecified.
    fn h_level(&self, at: &Addresses, table: &mut [Self::Node]) {
        let pair = |table: &[Self::Node], i| at.pair(i).map(|input| table[input]);
        let count = table.len() / 2;
        for i in (0..count / 4).map(|group| 4 * group) {
            let pairs = array::from_fn(|lane| pair(table, i + lane));
            let parents = self.h_x4(&array::from_fn(|lane| at.get(i + lane)), &pairs);
            table[i..i + 4].copy_from_slice(&parents);
        }
        for i in count / 4 * 4..count {
            table[i] = self.h(at.get(i), &pair(table, i));
        }
    }

    /// [`f_chains`](Self::f_chains) with a step for each of `masks`, from `first_step` on. The mask
    /// is XORed into every node before that step, as in SPHINCS-256.
    fn f_chains_masked(
        &self,
        at: &Addresses,
        first_step: u32,
        masks: &[Self::Node],
        nodes: &mut [Self::Node],
    ) {
        for (step, mask) in (first_step..).zip(masks) {
            nodes.iter_mut().for_each(|node| xor_into(node, mask));
            self.f_chains(at, step..step + 1, nodes);
        }
    }

    /// [`h_level`](Self::h_level), after `masks` are XORed into every left and right input.
    fn h_level_masked(&self, at: &Addresses, masks: &[Self::Node; 2], table: &mut [Self::Node]) {
        for (i, node) in table.iter_mut().enumerate() {
            xor_into(node, &masks[(i >> at.column_bits()) % 2]);
        }
        self.h_level(at, table);
    }

    /// Tells a constant-time checker that `bytes`, which come from a secret, are now public.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    fn declassify(&self, _bytes: &mut [u8]) {}
}

/// How a primitive's calls of `F` run side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lanes {
    /// The calls that run at once.
    pub width: usize,
    /// The most calls that are quicker by themselves than padded to the full width.
    pub max_leftovers: usize,
    /// Whether `F` reads more of an address than its kind and step. If not, it may be given
    /// another chain's.
    pub reads_address: bool,
    /// Whether `F` takes so long that a busy lane is worth any bookkeeping.
    pub is_slow: bool,
}

impl Lanes {
    /// `width` lanes that read their addresses, and are never padded.
    pub const fn new(width: usize) -> Self {
        Self { width, max_leftovers: width, reads_address: true, is_slow: false }
    }
}

#[inline]
pub(crate) fn xor_into<N: AsRef<[u8]> + AsMut<[u8]>>(node: &mut N, mask: &N) {
    node.as_mut().iter_mut().zip(mask.as_ref()).for_each(|(byte, mask)| *byte ^= mask);
}

/// Marks where a value that comes from a secret becomes public.
#[inline(always)]
pub(crate) fn declassify<H: ShortHash + ?Sized>(_hash: &H, _bytes: &mut [u8]) {
    #[cfg(feature = "test-hooks")]
    _hash.declassify(_bytes);
}
