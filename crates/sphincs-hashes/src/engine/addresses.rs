//! The encoded addresses of a run's calls, a vector at a time.

use sphincs_core::{Address, Addresses};

use super::group::{Group, MAX_WIDTH};
use super::irregular;
use crate::lanes::{Block, Piece};

/// A way to write an address as bytes.
pub trait Encode: Copy {
    /// XOR in the key or index must carry over to the encoding. Implementations are always inlined.
    fn encode(self, at: Address) -> [Piece; 2];
}

/// Encodes the addresses of a run.
pub struct Encoder<B, E> {
    encoding: E,
    /// In a grid, how each lane's address differs from the first lane's.
    differences: [B; 2],
}

impl<B: Block, E: Encode> Encoder<B, E> {
    /// Prepares for the run of `group`.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(encoding: E, group: &Group<B>) -> Self {
        let mut differences = [group.zero(); 2];
        if const { B::WIDTH > 1 } && group.at().list().is_empty() && group.schedule.is_none() {
            differences = grid_differences(
                encoding,
                group.proof(),
                group.at().first(),
                group.at().column_bits(),
            );
        }
        Self { encoding, differences }
    }

    /// The encoded addresses of `group`.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(&self, group: &Group<B>) -> [B; 2] {
        let step = group.steps().start;
        if const { B::WIDTH > 1 } && !group.at().list().is_empty() {
            let calls = [group.call(0), group.call(B::WIDTH - 1)];
            return each_listed(self.encoding, group.proof(), group.at(), calls, step);
        }
        let [front, back] = self.encoding.encode(moved(group.at().get(group.call(0)), step));
        B::xor_nodes([group.splat(front), group.splat(back)], self.differences)
    }
}

/// `at`, `step` steps on.
#[cfg_attr(optimized, inline(always))]
fn moved(mut at: Address, step: u32) -> Address {
    at.step = at.step.wrapping_add(step);
    at
}

/// `at(lane)`, encoded in each lane.
#[cfg_attr(optimized, inline(always))]
fn each_lane<B: Block>(
    encoding: impl Encode,
    proof: B::Proof,
    at: impl Fn(usize) -> Address,
) -> [B; 2] {
    [
        B::gather(proof, inlined!(|lane| encoding.encode(at(lane))[0])),
        B::gather(proof, inlined!(|lane| encoding.encode(at(lane))[1])),
    ]
}

#[cfg_attr(optimized, inline(always))]
fn grid_differences<B: Block>(
    encoding: impl Encode,
    proof: B::Proof,
    first: Address,
    column_bits: u32,
) -> [B; 2] {
    irregular::read(
        proof,
        inlined!(|| {
            let grid = Addresses::grid(first, column_bits);
            let [front, back] = encoding.encode(first);
            let lanes = each_lane(encoding, proof, inlined!(|lane| grid.get(lane)));
            B::xor_nodes(lanes, [B::splat(proof, front), B::splat(proof, back)])
        }),
    )
}

/// The addresses of the calls from `first` to `last`, which fills any further lanes.
#[cfg_attr(optimized, inline(always))]
fn each_listed<B: Block>(
    encoding: impl Encode,
    proof: B::Proof,
    at: &Addresses,
    [first, last]: [usize; 2],
    step: u32,
) -> [B; 2] {
    irregular::read(
        proof,
        inlined!(move || {
            // A copy cannot change while the lanes are written, so it is read only once.
            let at = *at;
            let mut encoded = [[Piece::default(); 2]; MAX_WIDTH];
            for (lane, to) in encoded[..B::WIDTH].iter_mut().enumerate() {
                *to = encoding.encode(moved(at.get(last.min(first + lane)), step));
            }
            [
                B::gather(proof, inlined!(|lane| encoded[lane][0])),
                B::gather(proof, inlined!(|lane| encoded[lane][1])),
            ]
        }),
    )
}
