//! The compression of SHA-256 in lanes of 32 bits, and of SHA-512 in lanes of 64.

use super::registers::{Constants, State, Step, Words};
use super::timer::Checked;

/// Its state is a hash value and a block. Each value enters the next block, so no word is constant.
pub struct Sha2;

/// The rotations of Σ0 and Σ1, and the rotations and shift of σ0 and σ1, in FIPS 180-4.
struct Sigmas {
    big: [[u32; 3]; 2],
    small: [[u32; 3]; 2],
}

const fn sigmas(bits: u32) -> Sigmas {
    match bits {
        32 => Sigmas { big: [[2, 13, 22], [6, 11, 25]], small: [[7, 18, 3], [17, 19, 10]] },
        _ => Sigmas { big: [[28, 34, 39], [14, 18, 41]], small: [[1, 8, 7], [19, 61, 6]] },
    }
}

const fn rounds(bits: u32) -> usize {
    if bits == 32 { 64 } else { 80 }
}

#[inline(always)]
fn big_sigma<W: Words>(which: usize, x: W) -> W {
    let [first, second, third] = const { sigmas(W::BITS) }.big[which];
    x.rotate_right(first).xor(x.rotate_right(second)).xor(x.rotate_right(third))
}

#[inline(always)]
fn small_sigma<W: Words>(which: usize, x: W) -> W {
    let [first, second, shift] = const { sigmas(W::BITS) }.small[which];
    x.rotate_right(first).xor(x.rotate_right(second)).xor(x.shr(shift))
}

#[inline(always)]
fn round<W: Words>([a, b, c, d, e, f, g, h]: [W; 8], word: W, constant: W) -> [W; 8] {
    let choice = e.and(f).xor(e.and_not(g));
    let majority = a.and(b).or(c.and(a.or(b)));
    let t1 = h.add(constant).add(word).add(choice).add(big_sigma(1, e));
    let t2 = big_sigma(0, a).add(majority);
    [t1.add(t2), a, b, c, d.add(t1), e, f, g]
}

impl<W: Words> Step<W> for Sha2 {
    #[inline(always)]
    fn step(state: &mut State<W>, constants: &Constants<W>) {
        let mut value = [state[0]; 8];
        each!(i = 0, 1, 2, 3, 4, 5, 6, 7 => { value[i] = state[i] });
        let mut w = [state[0]; 16];
        each!(t = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 => {
            w[t] = state[8 + t];
            value = round(value, w[t], constants[t]);
        });
        for constants in constants[16..rounds(W::BITS)].as_chunks::<16>().0 {
            each!(t = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 => {
                let older = w[t].add(small_sigma(0, w[(t + 1) % 16]));
                w[t] = older.add(w[(t + 9) % 16]).add(small_sigma(1, w[(t + 14) % 16]));
                value = round(value, w[t], constants[t]);
            });
        }
        each!(i = 0, 1, 2, 3, 4, 5, 6, 7 => {
            state[i] = state[i].add(value[i]);
            state[8 + i] = value[i];
            state[16 + i] = w[i];
        });
    }
}

/// The product of two numbers in little-endian digits of 32 bits.
fn multiply(left: &[u32], right: &[u32]) -> Vec<u32> {
    let mut product = vec![0; left.len() + right.len()];
    for (i, &factor) in left.iter().enumerate() {
        let mut carry = 0;
        for (digit, &other) in product[i..].iter_mut().zip(right.iter().chain([&0])) {
            carry += u64::from(*digit) + u64::from(factor) * u64::from(other);
            *digit = carry as u32;
            carry >>= 32;
        }
    }
    product
}

/// The first 64 bits after the point of the `degree`th root of `number`.
fn root_fraction(number: u32, degree: usize) -> u64 {
    let is_below = |root: u128| {
        let digits = [root as u32, (root >> 32) as u32, (root >> 64) as u32];
        (0..degree).fold(vec![1], |power, _| multiply(&power, &digits))[2 * degree] < number
    };
    let set_bit =
        |root: u128, bit: u32| if is_below(root | 1 << bit) { root | 1 << bit } else { root };
    (0..64 + 4).rev().fold(0, set_bit) as u64
}

/// Words from the `degree`th roots of the first `count` primes.
fn root_words<W: Words>(count: usize, degree: usize) -> Vec<u8> {
    let primes = (2..).filter(|number| (2..*number).all(|divisor| number % divisor != 0));
    let word = |prime| root_fraction(prime, degree).to_le_bytes()[8 - W::LANE_LEN..].to_vec();
    primes.take(count).flat_map(word).collect()
}

impl<W: Words> Checked<W> for Sha2 {
    fn constants() -> Vec<u8> {
        root_words::<W>(rounds(W::BITS), 3)
    }

    /// The initial value, and "abc" with its padding.
    fn input() -> Vec<u8> {
        let mut block = vec![0; 16 * W::LANE_LEN];
        block[..4].copy_from_slice(b"abc\x80");
        block[16 * W::LANE_LEN - 1] = 3 * 8;
        block.chunks_mut(W::LANE_LEN).for_each(<[u8]>::reverse);
        [root_words::<W>(8, 2), block].concat()
    }

    /// The first 32 bytes of its digest, in little-endian words.
    fn answer() -> &'static str {
        match W::BITS {
            32 => "bf1678baeacf018fde4041412322ae5da36103b09c7a179661ff10b4ad1500f2",
            _ => "ba7a6193a135afdd314120ae497341cca27ea9894efae6129ad3554be6ee9e0a",
        }
    }
}
