//! The encoded addresses of a run's calls, a vector at a time.

use sphincs_core::Address;

use super::Group;
use crate::lanes::{Block, Piece};

/// The encoding of the addresses of a run.
pub struct Addresses<B, E> {
    encode: E,
    /// In a grid, how each lane's address differs from the first lane's.
    differences: [B; 2],
}

impl<B: Block> Group<'_, B> {
    /// The address of `call`, at the first of the steps.
    #[cfg_attr(optimized, inline(always))]
    fn address(&self, call: usize) -> Address {
        let mut at = self.places().address(call);
        // Saying that the kind is the run's lets an encoder decide on it once.
        (at.kind, at.step) = (self.places().first.kind, at.step.wrapping_add(self.steps().start));
        at
    }

    /// Prepares to encode addresses. XOR in the key or index must carry over to the encoding.
    #[cfg_attr(optimized, inline(always))]
    pub fn addresses<E: Fn(Address) -> [Piece; 2]>(&self, encode: E) -> Addresses<B, E> {
        let mut differences = [B::zero(); 2];
        if B::WIDTH > 1 && self.places().listed.is_empty() {
            unroll!(i in [0 1] {
                let first = B::splat(encode(self.address(0))[i]);
                differences[i] = gather!(B, |lane| encode(self.address(lane))[i]) ^ first;
            });
        }
        Addresses { encode, differences }
    }
}

impl<B: Block, E: Fn(Address) -> [Piece; 2]> Addresses<B, E> {
    /// The encoded addresses of `group`.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(&self, group: &Group<B>) -> [B; 2] {
        let encode = &self.encode;
        if B::WIDTH > 1 && !group.places().listed.is_empty() {
            return [
                gather!(B, |lane| encode(group.address(group.call(lane)))[0]),
                gather!(B, |lane| encode(group.address(group.call(lane)))[1]),
            ];
        }
        let [front, back] = encode(group.address(group.call(0)));
        [B::splat(front) ^ self.differences[0], B::splat(back) ^ self.differences[1]]
    }
}
