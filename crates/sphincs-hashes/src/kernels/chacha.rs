//! The ChaCha12 permutation (Bernstein, "ChaCha, a variant of Salsa20").

use crate::lanes::Words;

/// The words of quarter round `number` of a double round: four columns, then four diagonals.
#[cfg_attr(optimized, inline(always))]
pub const fn quarter(number: usize) -> [usize; 4] {
    let (column, slope) = (number % 4, number / 4);
    [column, 4 + (column + slope) % 4, 8 + (column + 2 * slope) % 4, 12 + (column + 3 * slope) % 4]
}

#[cfg_attr(optimized, inline(always))]
fn double_round<W: Words>(x: &mut [W; 16]) {
    unroll!(number in [0 1 2 3 4 5 6 7] {
        let [a, b, c, d] = quarter(number);
        unroll!(half in [0 1] {
            x[a] = x[a] + x[b];
            x[d] = (x[d] ^ x[a]).rotl([16, 8][half]);
            x[c] = x[c] + x[d];
            x[b] = (x[b] ^ x[c]).rotl([12, 7][half]);
        });
    });
}

/// Six double rounds, without the final addition.
#[cfg_attr(optimized, inline(always))]
pub fn permute<W: Words>(mut state: [W; 16]) -> [W; 16] {
    unroll!(_round in [0 1 2 3 4 5] { double_round(&mut state); });
    state
}
