use core::array;
use core::ops::Range;

use super::address::Address;
use super::addresses::Addresses;
use super::mask::xor_into;
use super::paths::{Paths, by_h_level};
use super::schedule::Schedule;
use super::uneven::{LaneUse, Span, turn_by_turn};

/// `F` and `H`: the two hash calls that hash-based signatures spend their time in.
///
/// Only [`f`](Self::f) and [`h`](Self::h) are required, but a scheme does not call those two for its
/// trees and chains. It hands over a *run*: many independent calls at once, as a table of nodes and
/// their [`Addresses`].
///
/// | To | A scheme calls | Which, unless it is overridden, calls |
/// |---|---|---|
/// | Make one-time keys, or a few-time key's leaves | [`f_chains`](Self::f_chains) | `f_x8` for each eight nodes, then `f_x4` for four, and `f` for the rest |
/// | Sign or verify with a one-time key | [`f_uneven`](Self::f_uneven) | `f_chains`, on [`width`](Self::width) chains at a time |
/// | Build a tree's level or an L-tree | [`h_level`](Self::h_level) | `h_x4` for each four pairs, and `h` for the rest |
/// | Follow authentication paths | [`h_paths`](Self::h_paths) | `h_level`, once for each level |
/// | Do those four in SPHINCS-256 | The same with `_masked` | `f_chains` or `h_level`, after it has applied the masks |
///
/// So there are two ways to fill vector lanes:
///
/// - **Override [`f_x8`](Self::f_x8), [`f_x4`](Self::f_x4) and [`h_x4`](Self::h_x4).** Every scheme
///   then makes its runs through them. Only a run's last few calls, and the path of a single
///   signature, are left to `f` and `h`.
/// - **Override the runs**, to fill wider vectors and to keep a chain in registers for all its steps.
///   The hashes of `sphincs-hashes` do that. A scheme then never reaches their `f_x8`, `f_x4` and
///   `h_x4`, which run the same vector code for a caller who wants four or eight calls.
///
/// An override must give what the single calls would, for any mix of addresses.
/// [`conformance::check`](crate::conformance::check) tests that.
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

    /// How many calls of `F` run side by side. It changes the order of the work, and never a result.
    fn width(&self) -> usize {
        8
    }

    /// The public value that ties this hash to one key, such as `PK.seed`, `I` or the masks. A hash has it
    /// only if one run can mix the calls of several keys.
    ///
    /// A hash that has a seed must override `f_chains`, `h_level` and any `t_len`, and have every
    /// run follow its [`seeds`](Addresses::seeds).
    fn seed(&self) -> Option<&[[u8; 32]]> {
        None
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

    /// Takes each node through the `span` of its chain that its digit gives. There is a digit for each node,
    /// and the addresses are a grid or columns, at step 0.
    ///
    /// It may panic if [`width`](Self::width) is 1. A scheme then calls `f_chains` for each node instead.
    fn f_uneven(&self, at: &Addresses, span: Span, digits: &[u8], nodes: &mut [Self::Node]) {
        uneven_by_f_chains(self, at, span, digits, &[], nodes);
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

    /// Follows authentication paths. `table` holds them one after the other, each as the node that it
    /// starts from and then the siblings, lowest first. The node that path `i` leads to replaces node `i`.
    /// What the rest of the table then holds is unspecified.
    fn h_paths(&self, paths: &Paths, table: &mut [Self::Node]) {
        by_h_level(paths, table, &|at, _, pairs| self.h_level(at, pairs));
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

    /// [`f_uneven`](Self::f_uneven), with a mask XORed into a node before each step. `masks` has
    /// one for every step, from step 0 on.
    fn f_uneven_masked(
        &self,
        at: &Addresses,
        span: Span,
        digits: &[u8],
        masks: &[Self::Node],
        nodes: &mut [Self::Node],
    ) {
        uneven_by_f_chains(self, at, span, digits, masks, nodes);
    }

    /// [`h_level`](Self::h_level), after `masks` are XORed into every left and right input.
    fn h_level_masked(&self, at: &Addresses, masks: &[Self::Node; 2], table: &mut [Self::Node]) {
        for (i, node) in table.iter_mut().enumerate() {
            xor_into(node, &masks[(i >> at.column_bits()) % 2]);
        }
        self.h_level(at, table);
    }

    /// [`h_paths`](Self::h_paths), with the left and right `masks` of each level from the first on.
    fn h_paths_masked(&self, paths: &Paths, masks: &[[Self::Node; 2]], table: &mut [Self::Node]) {
        by_h_level(paths, table, &|at, i, pairs| self.h_level_masked(at, &masks[i], pairs));
    }

    /// Tells a constant-time checker that `bytes`, which come from a secret, are now public.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    fn declassify(&self, _bytes: &mut [u8]) {}
}

/// The provided [`ShortHash::f_uneven_masked`]. There may be no `masks`.
fn uneven_by_f_chains<H: ShortHash + ?Sized>(
    hash: &H,
    at: &Addresses,
    span: Span,
    digits: &[u8],
    masks: &[H::Node],
    nodes: &mut [H::Node],
) {
    let lanes = LaneUse { width: hash.width().clamp(2, Schedule::MAX_WIDTH), may_wait: false };
    let f_chains = &|at: &Addresses, steps, held: &mut [_]| hash.f_chains(at, steps, held);
    lanes.schedule(at, span, digits, &mut |at, schedule, first| {
        turn_by_turn(at, schedule, masks, &mut nodes[first..], f_chains);
    });
}

/// Marks where a value that comes from a secret becomes public.
#[inline(always)]
pub(crate) fn declassify<H: ShortHash + ?Sized>(_hash: &H, _bytes: &mut [u8]) {
    #[cfg(feature = "test-hooks")]
    _hash.declassify(_bytes);
}
