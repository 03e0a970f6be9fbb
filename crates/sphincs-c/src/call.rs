//! Checks the arguments that come from C, and runs a verifier on them.

use core::ffi::c_int;

use crate::input::{bytes, sphincs_input};
use crate::status::{self, SPHINCS_BAD_ARGUMENT};
use crate::verifier::{Signed, Verifier};

/// What to verify. Set the fields that you do not use to zero.
#[repr(C)]
pub struct sphincs_request {
    public_key: *const u8,
    public_key_len: usize,
    /// The signer's context, of up to 255 bytes. Only SLH-DSA has one.
    context: *const u8,
    context_len: usize,
    message: sphincs_input,
    signature: sphincs_input,
}

/// Verifies a key, a message and a signature that are in memory. Each is a pointer and a length.
///
/// # Safety
///
/// Each pointer is null, or has that many readable bytes.
#[inline(always)]
pub(crate) unsafe fn in_memory(verifier: impl Verifier, parts: [(*const u8, usize); 3]) -> c_int {
    let [key, message, signature] = parts;
    // SAFETY: the caller promises it.
    let parts = unsafe {
        (bytes(key.0, key.1), bytes(message.0, message.1), bytes(signature.0, signature.1))
    };
    let (Some(key), Some(message), Some(signature)) = parts else { return SPHINCS_BAD_ARGUMENT };
    status::of(verifier.check(Signed { key, context: &[], message, signature }))
}

/// Verifies what `request` names.
///
/// # Safety
///
/// `request` is null, or its fields are as their comments say.
#[inline(always)]
pub(crate) unsafe fn request<V: Verifier>(verifier: V, request: *const sphincs_request) -> c_int {
    // SAFETY: the caller promises it.
    let Some(request) = (unsafe { request.as_ref() }) else { return SPHINCS_BAD_ARGUMENT };
    // SAFETY: the caller promises it.
    let parts = unsafe {
        (
            bytes(request.public_key, request.public_key_len),
            bytes(request.context, request.context_len),
            request.message.check(),
            request.signature.check(),
        )
    };
    match &parts {
        &(Some(key), Some(context), Some(ref message), Some(ref signature))
            if context.len() <= V::MAX_CONTEXT_LEN =>
        {
            status::of(verifier.check(Signed { key, context, message, signature }))
        }
        _ => SPHINCS_BAD_ARGUMENT,
    }
}
