//! WOTS+, the one-time signature: FIPS 205, section 5.
//!
//! A key is `len` chains, each of which starts with a secret and hashes it `w - 1` times. A signature
//! reveals one point of each chain, and the digits of the message say which.

use super::base_2b::{BitOrder, base_2b};
use super::functions::{Public, Secrets};
use super::shape::Wots;
use super::uneven::chain_each;
use crate::flow::{Source, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, ShortHash, Span, declassify};

/// Algorithm 5, `chain`: applies `F` to a node `s` times, from step `i` on. This takes a whole table
/// of nodes through the same steps. Where each takes its own, [`chain_each`] does the work.
#[inline(always)]
pub(crate) fn chain<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    at: &Addresses,
    i: u32,
    s: u32,
    nodes: &mut [Node],
) {
    hash.f_chains(at, i..i + s, nodes);
}

/// Algorithm 6, `wots_pkGen`, for the `2^bits` neighbouring keys from `first` on. Their public keys
/// end up at the front of `scratch`.
///
/// The table has a column for each key and a row for each chain.
pub(crate) fn wots_pk_gen(key: &impl Secrets, first: Address, bits: u32, scratch: &mut [Node]) {
    let Public { shape, hash, t_len } = key.public();
    let grid = |kind| Addresses::grid(first.to(kind, 0, 0), bits);
    let table = &mut scratch[..shape.wots.len() << bits];
    key.prf(&grid(Kind::ChainSecret), table);
    chain(hash, &grid(Kind::Chain), 0, shape.wots.steps(), table);
    t_len(hash, &grid(Kind::ChainEnds), table);
}

/// Algorithm 7, `wots_sign`: signs `message` with the key `at`, and writes from `offset` on.
#[inline(never)]
pub(crate) fn wots_sign(
    key: &impl Secrets,
    mut message: Node,
    at: Address,
    offset: usize,
    workspace: &mut Workspace,
) {
    let Public { shape, hash, .. } = key.public();
    let n = shape.wots.n;
    let grid = |kind| Addresses::grid(at.to(kind, 0, 0), 0);
    let (nodes, digits) = nodes_and_digits(workspace.scratch, shape.wots.len());
    declassify(hash, &mut message[..n]);
    write_digits(&shape.wots, &message, digits);
    key.prf(&grid(Kind::ChainSecret), nodes);
    chain_each(hash, &grid(Kind::Chain), Span::ToDigit, digits, nodes);
    workspace.sink.put_nodes(offset, n, nodes);
}

/// Algorithm 8, `wots_pkFromSig`: reads a signature of `message` by the key `at`, and returns the
/// public key that it leads to.
pub(crate) fn wots_pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    public: &Public<H>,
    message: &Node,
    at: Address,
    signature: &mut impl Source,
    scratch: &mut [Node],
) -> Node {
    let Public { shape, hash, t_len } = *public;
    let grid = |kind| Addresses::grid(at.to(kind, 0, 0), 0);
    let (nodes, digits) = nodes_and_digits(scratch, shape.wots.len());
    signature.read_nodes(shape.wots.n, nodes);
    write_digits(&shape.wots, message, digits);
    chain_each(hash, &grid(Kind::Chain), Span::FromDigitTo(shape.wots.steps()), digits, nodes);
    t_len(hash, &grid(Kind::ChainEnds), nodes);
    nodes[0]
}

/// `msg` of algorithms 7 and 8: the `len1` digits of `message`, and then those of their checksum.
pub(crate) fn write_digits(wots: &Wots, message: &Node, digits: &mut [u8]) {
    let (of_message, of_checksum) = digits.split_at_mut(wots.len1());
    if wots.lg_w == 4 {
        // What `base_2b` gives, but sooner. Nearly every set has such digits.
        let shift = if wots.message_order == BitOrder::HighFirst { 4 } else { 0 };
        for (pair, byte) in of_message.as_chunks_mut().0.iter_mut().zip(message) {
            *pair = [byte >> shift & 15, byte >> (4 - shift) & 15];
        }
    } else {
        for (i, digit) in of_message.iter_mut().enumerate() {
            *digit = base_2b(message, wots.lg_w, i, wots.message_order) as u8;
        }
    }
    let csum = checksum(wots, of_message.iter().map(|&digit| digit.into()));
    for (i, digit) in of_checksum.iter_mut().enumerate() {
        *digit = checksum_digit(wots, csum, i) as u8;
    }
}

/// `csum`, which is RFC 8554's algorithm 2 before its `<< ls`. It falls when a digit rises, so whoever
/// takes a chain of the message further must take one of the checksum back.
#[inline(always)]
pub(crate) fn checksum(wots: &Wots, digits: impl Iterator<Item = u32>) -> u32 {
    // `sum` would stay out of line in a small verifier, with code for both orders of bits.
    let mut csum = 0;
    for digit in digits {
        csum += wots.steps() - digit;
    }
    csum
}

/// Digit `i` of `csum`. The standards shift `csum` left, make bytes of it and cut those into digits,
/// which comes to the same.
#[inline(always)]
pub(crate) fn checksum_digit(wots: &Wots, csum: u32, i: usize) -> u32 {
    let len2 = wots.len() - wots.len1();
    let place = if wots.checksum_order == BitOrder::HighFirst { len2 - 1 - i } else { i };
    csum >> (place as u32 * wots.lg_w) & wots.steps()
}

/// Cuts a node and a byte for each of so many `chains` off the front of `scratch`.
#[inline]
pub(crate) fn nodes_and_digits(scratch: &mut [Node], chains: usize) -> (&mut [Node], &mut [u8]) {
    let (nodes, rest) = scratch.split_at_mut(chains);
    (nodes, &mut rest.as_flattened_mut()[..chains])
}

#[test]
fn the_checksum_keeps_its_high_byte_when_digits_are_bytes() {
    let mut digits = [0; 26];
    write_digits(&Wots::standard(24, 8), &[0; 32], &mut digits);
    assert_eq!(digits[24..], (24 * 255u16).to_be_bytes());
}
