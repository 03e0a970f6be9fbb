//! Keccak-p of FIPS 202, with lanes of 32 or 64 bits.

use super::registers::{Constants, State, Step, Words};
use super::timer::Checked;

pub struct Keccak<const ROUNDS: usize>;

/// For each lane after ρ and π, the lane that it was and its rotation.
const SOURCES: [(usize, u32); 25] = {
    let mut sources = [(0, 0); 25];
    let (mut x, mut y) = (1, 0);
    let mut t = 0;
    while t < 24 {
        let from = x + 5 * y;
        (x, y) = (y, (2 * x + 3 * y) % 5);
        sources[x + 5 * y] = (from, (t + 1) * (t + 2) / 2);
        t += 1;
    }
    sources
};

#[inline(always)]
fn round<W: Words>(a: &State<W>, constant: W) -> State<W> {
    let mut parity = [constant; 5];
    each!(x = 0, 1, 2, 3, 4 => {
        parity[x] = a[x].xor(a[x + 5]).xor(a[x + 10]).xor(a[x + 15]).xor(a[x + 20]);
    });
    let mut theta = parity;
    each!(x = 0, 1, 2, 3, 4 => {
        theta[x] = parity[(x + 4) % 5].xor(parity[(x + 1) % 5].rotate_left(1));
    });
    let mut next = *a;
    each!(y = 0, 1, 2, 3, 4 => {
        let mut row = theta;
        each!(x = 0, 1, 2, 3, 4 => {
            let (from, bits) = SOURCES[x + 5 * y];
            row[x] = a[from].xor(theta[from % 5]).rotate_left(bits % W::BITS);
        });
        each!(x = 0, 1, 2, 3, 4 => {
            next[x + 5 * y] = row[x].xor(row[(x + 1) % 5].and_not(row[(x + 2) % 5]));
        });
    });
    next[0] = next[0].xor(constant);
    next
}

impl<W: Words, const ROUNDS: usize> Step<W> for Keccak<ROUNDS> {
    #[inline(always)]
    fn step(state: &mut State<W>, constants: &Constants<W>) {
        // A loop of single rounds would spend its time moving lanes back to their registers.
        for [first, second] in constants[..ROUNDS].as_chunks().0 {
            *state = round(&round(state, *first), *second);
        }
    }
}

/// The bit `rc(t)` of FIPS 202's algorithm 5.
fn rc(t: usize) -> u64 {
    (0..t).fold(1, |r, _| if r & 0x80 == 0 { r << 1 } else { r << 1 ^ 0x171 }) & 1
}

impl<W: Words, const ROUNDS: usize> Checked<W> for Keccak<ROUNDS> {
    fn constants() -> Vec<u8> {
        let log = W::BITS.ilog2() as usize;
        let constant = |round| (0..=log).map(|j| rc(j + 7 * round) << ((1 << j) - 1)).sum::<u64>();
        let rounds = 12 + 2 * log - ROUNDS..12 + 2 * log;
        rounds.flat_map(|i| constant(i).to_le_bytes().into_iter().take(W::LANE_LEN)).collect()
    }

    fn input() -> Vec<u8> {
        vec![0; 25 * W::LANE_LEN]
    }

    fn answer() -> &'static str {
        match (W::BITS, ROUNDS) {
            (32, 12) => "0b3e6e25cb9aebd24d7f25c1669636eda9cf4ef7c9ea4dd58c308e1793ea1968",
            (64, 24) => "e7dde140798f25f18a47c033f9ccd584eea95aa61e2698d54d49806f304715bd",
            _ => panic!("no scheme has this permutation"),
        }
    }
}
