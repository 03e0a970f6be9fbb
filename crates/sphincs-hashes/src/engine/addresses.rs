//! The encoded addresses of a run's calls, a vector at a time.

use sphincs_core::{Address, Addresses};

use super::group::Group;
use crate::cpu::proof::Proof;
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
            let [front, back] = encode(encoding, group.at(), 0, group.steps().start);
            let lanes = each_lane(encoding, group, 0, B::WIDTH - 1);
            differences = B::xor_nodes(lanes, [group.splat(front), group.splat(back)]);
        }
        Self { encoding, differences }
    }

    /// The encoded addresses of `group`.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(&self, group: &Group<B>) -> [B; 2] {
        if const { B::WIDTH > 1 } && !group.at().list().is_empty() {
            return each_lane(self.encoding, group, group.call(0), group.call(B::WIDTH - 1));
        }
        let [front, back] = encode(self.encoding, group.at(), group.call(0), group.steps().start);
        B::xor_nodes([group.splat(front), group.splat(back)], self.differences)
    }
}

/// The addresses of the calls from `first` to `last`, which fills any further lanes. All calls with
/// one encoding share this code.
#[cfg_attr(optimized, inline(always))]
fn each_lane<B: Block, E: Encode>(
    encoding: E,
    group: &Group<B>,
    first: usize,
    last: usize,
) -> [B; 2] {
    let proof = group.proof();
    let at = *group.at();
    let step = group.steps().start;
    proof.enter(inlined!(|| {
        [
            B::gather(
                proof,
                inlined!(|lane| encode(encoding, &at, last.min(first + lane), step)[0]),
            ),
            B::gather(
                proof,
                inlined!(|lane| encode(encoding, &at, last.min(first + lane), step)[1]),
            ),
        ]
    }))
}

/// The address of `call`, `step` steps on.
#[cfg_attr(optimized, inline(always))]
fn encode(encoding: impl Encode, at: &Addresses, call: usize, step: u32) -> [Piece; 2] {
    let mut at = at.get(call);
    at.step = at.step.wrapping_add(step);
    encoding.encode(at)
}
