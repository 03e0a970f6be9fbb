//! Messages and signatures, which are in memory or behind a function of the caller's.

use core::convert::Infallible;
use core::ffi::{c_int, c_void};
use core::slice;

use sphincs::stream::Absorb;

/// The most bytes that `read` is asked for at once.
pub const SPHINCS_MAX_PIECE_BYTES: usize = 128;

/// A message or a signature of `len` bytes. They are at `bytes`, unless `read` is set.
#[repr(C)]
pub struct sphincs_input {
    bytes: *const u8,
    len: usize,
    /// Copies `len` bytes from `offset` on into `buffer`, and returns 0 if it could.
    read: Option<
        unsafe extern "C" fn(
            state: *mut c_void,
            offset: usize,
            buffer: *mut u8,
            len: usize,
        ) -> c_int,
    >,
    /// The first argument of `read`.
    state: *mut c_void,
}

type Read = unsafe extern "C" fn(*mut c_void, usize, *mut u8, usize) -> c_int;

/// The `len` bytes at `start`, unless there cannot be any such. C may pass null for no bytes.
///
/// # Safety
///
/// Unless `start` is null, those bytes are readable, and do not change during `'a`.
#[inline(always)]
pub(crate) unsafe fn bytes<'a>(start: *const u8, len: usize) -> Option<&'a [u8]> {
    if start.is_null() {
        return (len == 0).then_some(&[]);
    }
    // SAFETY: the pointer is not null, the length fits, and the caller promises the rest.
    (len <= isize::MAX as usize).then(|| unsafe { slice::from_raw_parts(start, len) })
}

/// The bytes of a message or of a signature.
pub(crate) trait Input: Copy {
    type Error;

    /// Hands all the bytes to `absorb`.
    fn feed(self, absorb: Absorb) -> Result<(), Self::Error>;

    /// Copies bytes from `offset` on, and says how many: 0 at the end.
    fn read_at(self, offset: usize, buffer: &mut [u8]) -> Result<usize, Self::Error>;
}

impl Input for &[u8] {
    type Error = Infallible;

    fn feed(self, absorb: Absorb) -> Result<(), Infallible> {
        absorb(self);
        Ok(())
    }

    fn read_at(self, offset: usize, buffer: &mut [u8]) -> Result<usize, Infallible> {
        let rest = self.get(offset..).unwrap_or_default();
        let len = rest.len().min(buffer.len());
        buffer[..len].copy_from_slice(&rest[..len]);
        Ok(len)
    }
}

/// A `sphincs_input` whose pointers have been checked.
#[derive(Clone, Copy)]
pub(crate) enum Checked<'a> {
    InMemory(&'a [u8]),
    InPieces { len: usize, read: Read, state: *mut c_void },
}

pub(crate) struct ReadFailed;

impl sphincs_input {
    /// # Safety
    ///
    /// The fields are as their comments say, for as long as the result lives.
    pub(crate) unsafe fn check(&self) -> Option<Checked<'_>> {
        match self.read {
            Some(read) => Some(Checked::InPieces { len: self.len, read, state: self.state }),
            // SAFETY: without `read`, the caller promises the bytes.
            None => unsafe { bytes(self.bytes, self.len) }.map(Checked::InMemory),
        }
    }
}

impl Input for &Checked<'_> {
    type Error = ReadFailed;

    fn feed(self, absorb: Absorb) -> Result<(), ReadFailed> {
        if let Checked::InMemory(bytes) = self {
            absorb(bytes);
            return Ok(());
        }
        let buffer = &mut [0; SPHINCS_MAX_PIECE_BYTES];
        let mut offset = 0;
        // 0 ends the input. The upper bound lets the compiler drop the bounds check.
        while let len @ 1..=SPHINCS_MAX_PIECE_BYTES = self.read_at(offset, buffer)? {
            absorb(&buffer[..len]);
            offset += len;
        }
        Ok(())
    }

    fn read_at(self, offset: usize, buffer: &mut [u8]) -> Result<usize, ReadFailed> {
        match *self {
            Checked::InMemory(bytes) => {
                bytes.read_at(offset, buffer).map_err(|never| match never {})
            }
            Checked::InPieces { len, read, state } => {
                let len = len.saturating_sub(offset).min(buffer.len());
                // SAFETY: `buffer` has room for `len` bytes, and the caller of `check` vouches for `read`.
                let is_read =
                    len == 0 || unsafe { read(state, offset, buffer.as_mut_ptr(), len) } == 0;
                if is_read { Ok(len) } else { Err(ReadFailed) }
            }
        }
    }
}
