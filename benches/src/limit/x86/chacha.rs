//! The permutation of ChaCha12.

use super::registers::{Constants, State, Step, Words};
use super::timer::Checked;

pub struct ChaCha12;

#[inline(always)]
fn quarter_round<W: Words>(x: &mut State<W>, [a, b, c, d]: [usize; 4]) {
    each!(half = 0, 1 => {
        x[a] = x[a].add(x[b]);
        x[d] = x[d].xor(x[a]).rotate_left([16, 8][half]);
        x[c] = x[c].add(x[d]);
        x[b] = x[b].xor(x[c]).rotate_left([12, 7][half]);
    });
}

impl<W: Words> Step<W> for ChaCha12 {
    #[inline(always)]
    fn step(state: &mut State<W>, _: &Constants<W>) {
        const COLUMNS: [[usize; 4]; 4] =
            [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]];
        const DIAGONALS: [[usize; 4]; 4] =
            [[0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14]];
        for _ in 0..12 / 2 {
            each!(i = 0, 1, 2, 3 => { quarter_round(state, COLUMNS[i]) });
            each!(i = 0, 1, 2, 3 => { quarter_round(state, DIAGONALS[i]) });
        }
    }
}

impl<W: Words> Checked<W> for ChaCha12 {
    fn constants() -> Vec<u8> {
        Vec::new()
    }

    fn input() -> Vec<u8> {
        [&b"expand 32-byte k"[..], &[0; 48]].concat()
    }

    /// The key stream of the zero key and nonce, less the input.
    fn answer() -> &'static str {
        "367c2a0999f0d8204ff26b99ebc0626a0429c3bb49e074147e0089a52eae155f"
    }
}
