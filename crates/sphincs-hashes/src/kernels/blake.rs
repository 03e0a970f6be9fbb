//! BLAKE-256 and BLAKE-512, the SHA-3 finalist, with zero salt (Aumasson et al., "SHA-3 proposal
//! BLAKE").

use core::array;
use core::num::Wrapping;

use sphincs_core::flow::{Failure, Message};
use zeroize::Zeroizing;

use super::{chacha, sha2};
use crate::lanes::Words;

/// The first digits of π. BLAKE-256 reads them as 32-bit words.
const PI: [u64; 16] = [
    0x243f6a8885a308d3,
    0x13198a2e03707344,
    0xa4093822299f31d0,
    0x082efa98ec4e6c89,
    0x452821e638d01377,
    0xbe5466cf34e90c6c,
    0xc0ac29b7c97c50dd,
    0x3f84d5b5b5470917,
    0x9216d5d98979fb1b,
    0xd1310ba698dfb5ac,
    0x2ffd72dbd01adfb7,
    0xb8e1afed6a267e96,
    0xba7c9045f12c7f99,
    0x24a19947b3916cf7,
    0x0801f2e2858efc16,
    0x636920d871574e69,
];

/// The order in which each round reads the block, a hex digit to a word.
const SIGMA: [u64; 10] = [
    0x0123456789abcdef,
    0xea489fd61c02b753,
    0xb8c052fdae367194,
    0x7931dcbe265a40f8,
    0x905724afe1bc683d,
    0x2c6a0b834d75fe19,
    0xc51fed4a0763928b,
    0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5,
    0xa2847615fb9e3cd0,
];

#[cfg_attr(optimized, inline(always))]
fn constant<W: Words>(i: usize) -> W {
    W::splat(if W::BITS == 64 { PI[i] } else { PI[i / 2] >> (32 * (1 - i % 2)) })
}

#[cfg_attr(optimized, inline(always))]
fn round<W: Words>(v: &mut [W; 16], block: &[W; 16], number: usize) {
    let rotations = if W::BITS == 32 { [[16, 12], [8, 7]] } else { [[32, 25], [16, 11]] };
    let word = |place: usize| (SIGMA[number % 10] >> (60 - 4 * place)) as usize % 16;
    unroll!(group in [0 1 2 3 4 5 6 7] {
        let [a, b, c, d] = chacha::quarter(group);
        unroll!(half in [0 1] {
            let input = block[word(2 * group + half)] ^ constant(word(2 * group + 1 - half));
            v[a] = v[a] + input + v[b];
            v[d] = (v[d] ^ v[a]).rotr(rotations[half][0]);
            v[c] = v[c] + v[d];
            v[b] = (v[b] ^ v[c]).rotr(rotations[half][1]);
        });
    });
}

/// The initial state.
#[cfg_attr(optimized, inline(always))]
pub fn initial<W: Words>() -> [W; 8] {
    let mut state = [W::splat(0); 8];
    unroll!(i in [0 1 2 3 4 5 6 7] { state[i] = W::splat(sha2::initial(i, W::BITS)); });
    state
}

/// Compresses a block. `counter` is the message bits up to its end, or 0 if it has none.
#[cfg_attr(optimized, inline(always))]
pub fn compress<W: Words>(state: &mut [W; 8], block: &[W; 16], counter: u128) {
    let mut v = [state[0]; 16];
    unroll!(i in [0 1 2 3 4 5 6 7] {
        let counter = if i < 4 { 0 } else { (counter >> (W::BITS * (i as u32 / 6))) as u64 };
        (v[i], v[i + 8]) = (state[i], constant::<W>(i) ^ W::splat(counter));
    });
    let rounds = if W::BITS == 32 { 14 } else { 16 };
    if cfg!(target_pointer_width = "64") {
        unroll!(number in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
            if number < rounds {
                round(&mut v, block, number);
            }
        });
    } else {
        // Small devices would rather keep their flash and stack.
        (0..rounds).for_each(|number| round(&mut v, block, number));
    }
    unroll!(i in [0 1 2 3 4 5 6 7] { state[i] = state[i] ^ v[i] ^ v[i + 8]; });
}

#[inline(never)]
fn compress_bytes(state: &mut [Wrapping<u64>; 8], block: &[u8; 128], counter: u128) {
    compress(
        state,
        &array::from_fn(|i| Wrapping(u64::from_be_bytes(block.as_chunks().0[i]))),
        counter,
    );
}

/// BLAKE-512.
pub fn blake512(message: &mut dyn Message) -> Result<[u8; 64], Failure> {
    let (mut state, mut block, mut len) = (initial(), Zeroizing::new([0; 128]), 0u128);
    message.feed(&mut |mut bytes| {
        while !bytes.is_empty() {
            let filled = len as usize % 128;
            let (taken, rest) = bytes.split_at(bytes.len().min(128 - filled));
            (bytes, len) = (rest, len + taken.len() as u128);
            if let Ok(whole) = taken.try_into() {
                compress_bytes(&mut state, whole, 8 * len);
                continue;
            }
            block[filled..][..taken.len()].copy_from_slice(taken);
            if len % 128 == 0 {
                compress_bytes(&mut state, &block, 8 * len);
            }
        }
    })?;

    let filled = len as usize % 128;
    let mut counter = if filled == 0 { 0 } else { 8 * len };
    block[filled..].fill(0);
    block[filled] = 0x80;
    if filled >= 112 {
        compress_bytes(&mut state, &block, counter);
        (*block, counter) = ([0; 128], 0);
    }
    block[111] |= 1;
    block[112..].copy_from_slice(&(8 * len).to_be_bytes());
    compress_bytes(&mut state, &block, counter);
    Ok(array::from_fn(|i| state[i / 8].0.to_be_bytes()[i % 8]))
}
