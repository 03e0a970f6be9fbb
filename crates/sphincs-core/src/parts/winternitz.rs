//! Winternitz one-time keys (FIPS 205, section 5).

use core::slice;

use super::BitOrder;
use super::chains::{Chains, Part};
use super::fold::Fold;
use crate::flow::Source;
use crate::hash::{Address, Addresses, Node, Seeds, ShortHash};

/// The shape of a scheme's one-time keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Winternitz {
    /// Bytes in a node (`n`).
    pub node_len: usize,
    /// Bits in a digit (`lg w`), from 1 to 8. They divide the bits of a node.
    pub digit_bits: u32,
    /// The order of the signed node's digits.
    pub message_order: BitOrder,
    /// The order of the checksum's digits.
    pub checksum_order: BitOrder,
    /// Whether each step takes a mask from the public key. Chains of different keys then share no
    /// lanes, since fetching a mask for each lane costs more than the idle ones do.
    pub is_masked: bool,
}

impl Winternitz {
    /// That of the standards: big-endian digits, and no masks.
    #[inline]
    pub const fn standard(node_len: usize, digit_bits: u32) -> Self {
        let order = BitOrder::HighFirst;
        Self { node_len, digit_bits, message_order: order, checksum_order: order, is_masked: false }
    }

    /// Calls of `F` from a chain's secret to its end (`w - 1`).
    #[inline(always)]
    pub const fn chain_len(&self) -> u32 {
        (1 << self.digit_bits) - 1
    }

    /// The digits of a number of so many `bits`. A plain division would leave a panic in a verifier.
    #[inline(always)]
    const fn digits_of(&self, bits: u32) -> usize {
        match (bits + self.digit_bits - 1).checked_div(self.digit_bits) {
            Some(digits) => digits as usize,
            None => 0,
        }
    }

    #[inline(always)]
    const fn message_digits(&self) -> usize {
        self.digits_of(8 * self.node_len as u32)
    }

    /// Chains in a key (`len`).
    #[inline(always)]
    pub const fn chains(&self) -> usize {
        let largest_checksum = self.message_digits() as u32 * self.chain_len();
        self.message_digits() + self.digits_of(u32::BITS - largest_checksum.leading_zeros())
    }

    /// Bytes in a signature.
    #[inline(always)]
    pub const fn signature_len(&self) -> usize {
        self.chains() * self.node_len
    }

    /// The scratch nodes for all of one signature at once: a node and a byte for each chain.
    pub const fn min_scratch(&self) -> usize {
        self.chains() + self.chains().div_ceil(size_of::<Node>())
    }

    /// The checksum of a node's `digits`.
    #[inline(always)]
    fn checksum(&self, digits: impl Iterator<Item = u32>) -> u32 {
        digits.map(|digit| self.chain_len() - digit).sum()
    }

    /// The digit of `chain` in the signature of `node`, which has `checksum`.
    #[inline(always)]
    fn digit(&self, node: &Node, checksum: u32, chain: usize) -> u8 {
        let Some(position) = chain.checked_sub(self.message_digits()) else {
            return self.message_order.number(node, self.digit_bits, chain) as u8;
        };
        let significance = match self.checksum_order {
            BitOrder::HighFirst => self.chains() - 1 - chain,
            BitOrder::LowFirst => position,
        };
        (checksum >> (significance as u32 * self.digit_bits) & self.chain_len()) as u8
    }

    /// Writes the digits of all the chains.
    fn digits(&self, node: &Node, digits: &mut [u8]) {
        let (message, rest) = digits.split_at_mut(self.message_digits());
        if self.digit_bits == 4 {
            // Nearly every key is like this, and verifying is quick enough to notice.
            let shift = if self.message_order == BitOrder::HighFirst { 4 } else { 0 };
            for (pair, byte) in message.as_chunks_mut().0.iter_mut().zip(node) {
                *pair = [byte >> shift & 15, byte >> (4 - shift) & 15];
            }
        } else {
            for (chain, digit) in message.iter_mut().enumerate() {
                *digit = self.message_order.number(node, self.digit_bits, chain) as u8;
            }
        }
        let checksum = self.checksum(message.iter().map(|&digit| digit.into()));
        for (digit, chain) in rest.iter_mut().zip(message.len()..) {
            *digit = self.digit(node, checksum, chain);
        }
    }

    /// Puts those at the end of `scratch`, and returns them with what is left of it.
    pub fn digits_in<'s>(
        &self,
        node: &Node,
        scratch: &'s mut [Node],
    ) -> Option<(&'s [u8], &'s mut [Node])> {
        let chains = self.chains();
        let left = scratch.len().checked_sub(chains.div_ceil(size_of::<Node>()))?;
        let (scratch, end) = scratch.split_at_mut(left);
        let digits = &mut end.as_flattened_mut()[..chains];
        self.digits(node, digits);
        Some((digits, scratch))
    }

    /// Reads from each source a signature of its node by its key, and replaces the node by the leaf
    /// that the signature leads to. Gives `None` if `scratch` is too short.
    ///
    /// The number of keys is a power of two. If there are several, `scratch` must have a node and a
    /// byte for each of their chains, and a spare row.
    #[inline(always)]
    pub fn leaves_from_sigs<H: ShortHash<Node = Node> + ?Sized, F: Fold<H>>(
        &self,
        hash: &H,
        keys: &[Address],
        seeds: Seeds,
        nodes: &mut [Node],
        sources: &mut [impl Source],
        scratch: &mut [Node],
    ) -> Option<()> {
        let at = &Addresses::columns(keys).under(seeds);
        if let ([node], [source]) = (&mut *nodes, &mut *sources) {
            return self.leaf_from_sig::<H, F>(hash, at, node, source, scratch);
        }
        let ends = self.ends_from_sigs(hash, keys, seeds, nodes, sources, scratch);
        F::table(hash, at, ends);
        nodes.copy_from_slice(&ends[..keys.len()]);
        Some(())
    }

    /// That of one key, a window of chains at a time.
    #[inline(always)]
    fn leaf_from_sig<H: ShortHash<Node = Node> + ?Sized, F: Fold<H>>(
        self,
        hash: &H,
        at: &Addresses,
        node: &mut Node,
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Option<()> {
        let key = at.first();
        let seeds = at.seeds();
        let part = Part::Back(self.chain_len() as u8);
        if hash.width() > 1 {
            let (digits, scratch) = self.digits_in(node, scratch)?;
            return F::column(hash, at, self.chains(), scratch, node, |first, window, _| {
                let digits = &digits[first..];
                source.read_nodes(self.node_len, window);
                Chains { keys: &[key], seeds, first, digits, part }.advance(hash, window);
            });
        }
        // With one lane, each digit is worked out in its turn and none is held.
        let signed = &{ *node };
        let digit = |chain| self.message_order.number(signed, self.digit_bits, chain);
        let checksum = self.checksum((0..self.message_digits()).map(digit));
        F::column(
            hash,
            at,
            self.chains(),
            scratch,
            node,
            #[inline(always)]
            move |first, window, _| {
                source.read_nodes(self.node_len, window);
                for (i, chain) in window.iter_mut().enumerate() {
                    let digits = &[self.digit(signed, checksum, first + i)];
                    Chains { keys: &[key], seeds, first: first + i, digits, part }
                        .advance(hash, slice::from_mut(chain));
                }
            },
        )
    }

    /// The ends of several keys' chains: a table at the front of `scratch`, with a column for each.
    fn ends_from_sigs<'s, H: ShortHash<Node = Node> + ?Sized>(
        &self,
        hash: &H,
        keys: &[Address],
        seeds: Seeds,
        nodes: &[Node],
        sources: &mut [impl Source],
        scratch: &'s mut [Node],
    ) -> &'s mut [Node] {
        let count = keys.len();
        let chains = self.chains();
        let (table, spare) = scratch.split_at_mut(count * chains);
        let (digits, row) = spare.split_at_mut(table.len().div_ceil(size_of::<Node>()));
        let digits = &mut digits.as_flattened_mut()[..table.len()];
        let part = Part::Back(self.chain_len() as u8);
        let is_key_by_key = self.is_masked && !seeds.is_empty();
        let row = &mut row[..chains];
        for (column, source) in sources.iter_mut().enumerate() {
            if is_key_by_key {
                let digits = &mut digits[..chains];
                self.digits(&nodes[column], digits);
                source.read_nodes(self.node_len, row);
                Chains { keys: &[keys[column]], seeds: &[seeds[column]], first: 0, digits, part }
                    .advance(hash, row);
            } else {
                let row_of_digits = &mut row.as_flattened_mut()[..chains];
                self.digits(&nodes[column], row_of_digits);
                set_column(digits, column, count, row_of_digits);
                source.read_nodes(self.node_len, row);
            }
            set_column(table, column, count, row);
        }
        if !is_key_by_key {
            Chains { keys, seeds, first: 0, digits, part }.advance(hash, table);
        }
        table
    }
}

fn set_column<T: Copy>(table: &mut [T], column: usize, columns: usize, values: &[T]) {
    table.chunks_exact_mut(columns).zip(values).for_each(|(row, &value)| row[column] = value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(node_len: usize, digit_bits: u32) -> Winternitz {
        Winternitz::standard(node_len, digit_bits)
    }

    #[test]
    fn chain_counts_match_the_published_ones() {
        let shapes = [shape(16, 4), shape(32, 4), shape(24, 8), shape(24, 3), shape(32, 1)];
        assert_eq!(shapes.map(|shape| shape.chains()), [35, 67, 26, 67, 265]);
    }

    #[test]
    fn the_checksum_keeps_its_high_byte_when_digits_are_bytes() {
        let mut digits = [0; 26];
        shape(24, 8).digits(&[0; 32], &mut digits);
        assert_eq!(digits[24..], (24 * 255u16).to_be_bytes());
    }
}
