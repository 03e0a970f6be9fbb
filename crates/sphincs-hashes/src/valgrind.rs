//! Requests to Valgrind's Memcheck, which reports any branch or memory index that depends on
//! undefined bytes. Marking secrets as undefined turns it into a constant-time checker. Outside
//! Valgrind the requests do nothing.

#![allow(unsafe_code)]

const MEMCHECK: usize = (b'M' as usize) << 24 | (b'C' as usize) << 16;

fn request(code: usize, bytes: &mut [u8]) {
    let arguments = [code, bytes.as_mut_ptr() as usize, bytes.len(), 0, 0, 0];
    // SAFETY: the rotations add up to two full turns and the exchange is with itself, so only the
    // flags change. Valgrind recognises the sequence, reads `arguments` and writes `rdx`.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") 0usize => _, options(nostack),
        );
    }
}

/// Marks `bytes` as secret.
pub fn classify(bytes: &mut [u8]) {
    request(MEMCHECK + 1, bytes);
}

/// Marks `bytes` as public.
pub fn declassify(bytes: &mut [u8]) {
    request(MEMCHECK + 2, bytes);
}
