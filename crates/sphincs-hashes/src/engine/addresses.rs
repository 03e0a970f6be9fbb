//! The encoded addresses of a run's calls, a vector at a time.

use sphincs_core::{Address, Addresses, Kind};

use super::group::Group;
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
        if const { B::WIDTH > 1 } && group.at().list().is_empty() {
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
            let listed = &group.at().list()[group.call(0)..];
            return each_listed(
                self.encoding,
                group.proof(),
                listed,
                group.at().first().kind,
                step,
            );
        }
        let at = group.at().get(group.call(0));
        let [front, back] = self.encoding.encode(moved(at, at.kind, step));
        B::xor_nodes([group.splat(front), group.splat(back)], self.differences)
    }
}

/// `at`, `step` steps on. Saying that its `kind` is the run's lets an encoding decide on that once.
#[cfg_attr(optimized, inline(always))]
fn moved(mut at: Address, kind: Kind, step: u32) -> Address {
    at.kind = kind;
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

/// The first of `listed`, whose last fills any further lanes.
#[cfg_attr(optimized, inline(always))]
fn each_listed<B: Block>(
    encoding: impl Encode,
    proof: B::Proof,
    listed: &[Address],
    kind: Kind,
    step: u32,
) -> [B; 2] {
    irregular::read(
        proof,
        inlined!(|| {
            let last =
                listed.len().checked_sub(1).expect("a listed run has an address for each call");
            each_lane(encoding, proof, inlined!(|lane| moved(listed[last.min(lane)], kind, step)))
        }),
    )
}
