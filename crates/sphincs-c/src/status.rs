//! What the functions return.

use core::ffi::c_int;

use sphincs::stream::Error;

/// The signature is valid. Every other result means that it must not be trusted.
pub const SPHINCS_VALID: c_int = 0;
/// The signature does not match the message and the key, or has the wrong length.
pub const SPHINCS_INVALID_SIGNATURE: c_int = -1;
/// The public key has the wrong length, or names a set that this function does not take.
pub const SPHINCS_BAD_KEY: c_int = -2;
/// A pointer is null, a length is over PTRDIFF_MAX, or the context is too long.
pub const SPHINCS_BAD_ARGUMENT: c_int = -3;
/// An input's `read` failed.
pub const SPHINCS_READ_FAILED: c_int = -4;
/// A function of the SHA-256 engine failed.
pub const SPHINCS_ENGINE_FAILED: c_int = -5;

/// The result for a verifier's `verdict`.
#[inline(always)]
pub(crate) fn of<E>(verdict: Result<(), Error<E>>) -> c_int {
    match verdict {
        Ok(()) => SPHINCS_VALID,
        // A context's length is checked before, so only the key's can be wrong.
        Err(Error::InvalidKey | Error::WrongLength) => SPHINCS_BAD_KEY,
        Err(Error::Io(_)) => SPHINCS_READ_FAILED,
        Err(Error::Engine) => SPHINCS_ENGINE_FAILED,
        Err(_) => SPHINCS_INVALID_SIGNATURE,
    }
}
