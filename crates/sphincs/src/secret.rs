//! Holding, comparing and forgetting secret bytes.

use std::hint::black_box;
use std::io;

use zeroize::Zeroizing;

/// Overwrites the stack beneath the caller, where finished calls have left their variables.
pub(crate) fn wipe_stack() {
    zeroize::zeroize_stack::<{ 32 * 1024 }>();
}

/// Runs `work`, and wipes the stack that it used. Wiping a variable is not enough: every move and
/// every spilled register leaves a copy.
pub(crate) fn wiping<R>(work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn beneath<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    let result = beneath(work);
    wipe_stack();
    result
}

/// Whether `a` and `b` are equal. Nothing else about them shows in the time that it takes.
pub(crate) fn equal(a: &[u8], b: &[u8]) -> bool {
    let difference = a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a ^ b));
    let mut verdict = [u8::from(black_box(difference) == 0)];
    sphincs_hashes::declassify(&mut verdict);
    verdict[0] == 1 && a.len() == b.len()
}

/// An empty buffer that takes `len` bytes without moving, which would leave a copy. An input sets
/// that length, so a lack of memory is an error.
pub(crate) fn room_for(len: usize) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(len)?;
    Ok(buffer.into())
}

/// A copy of `bytes`, in such a buffer.
pub(crate) fn copy(bytes: &[u8]) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut copy = room_for(bytes.len())?;
    copy.extend_from_slice(bytes);
    Ok(copy)
}
