//! Moving a group that is not laid out like a full one.
//!
//! Narrow lane types meet those all the time, and their code is short, so it is inlined. Wide ones
//! share one copy for all their calls, which saves much compile time.

use crate::cpu::proof::Proof;
use crate::lanes::Block;

const MAX_NARROW: usize = 4;

/// A copy, made register by register. What goes to or from another function lives in memory, and
/// after a plain move so would the value that full groups use.
#[cfg_attr(optimized, inline(always))]
fn kept_apart<B: Block, const N: usize>(values: [B; N]) -> [B; N] {
    let zero = B::zero(values[0].proof());
    let mut copy = [zero; N];
    unroll!(i in [0 1 2 3] below (N) { copy[i] = values[i] ^ zero; });
    copy
}

/// What `read`, which is `inlined!`, puts into the lanes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn read<B: Block, const N: usize>(
    proof: B::Proof,
    read: impl FnOnce() -> [B; N],
) -> [B; N] {
    if const { B::WIDTH <= MAX_NARROW } { read() } else { kept_apart(proof.enter(read)) }
}

/// Has `write`, which is `inlined!`, take `values` out of the lanes.
#[cfg_attr(optimized, inline(always))]
pub(super) fn write<B: Block, const N: usize>(values: [B; N], write: impl FnOnce([B; N])) {
    if const { B::WIDTH <= MAX_NARROW } {
        write(values);
    } else {
        let values = kept_apart(values);
        values[0].proof().enter(inlined!(|| write(values)));
    }
}
