//! Files on the host, through semihosting. They stand in for a serial line.

use core::ffi::CStr;

use cortex_m_semihosting::{nr::open, syscall};
use sphincs::stream::Absorb;

/// The host did not serve a read or a write.
#[derive(Clone, Copy, PartialEq)]
pub struct LineDown;

pub struct File(usize);

impl File {
    fn with_mode(name: &CStr, mode: usize) -> Self {
        // SAFETY: the host reads only `name`, whose length is given.
        Self(unsafe { syscall!(OPEN, name.as_ptr(), mode, name.count_bytes()) })
    }

    pub fn open(name: &CStr) -> Self {
        Self::with_mode(name, open::R_BINARY)
    }

    pub fn create(name: &CStr) -> Self {
        Self::with_mode(name, open::W_TRUNC_BINARY)
    }

    pub fn read(&self, buffer: &mut [u8]) -> Result<usize, LineDown> {
        // SAFETY: the host writes only within `buffer`.
        let unfilled = unsafe { syscall!(READ, self.0, buffer.as_mut_ptr(), buffer.len()) };
        buffer.len().checked_sub(unfilled).ok_or(LineDown)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), LineDown> {
        // SAFETY: the host reads only within `bytes`.
        let unwritten = unsafe { syscall!(WRITE, self.0, bytes.as_ptr(), bytes.len()) };
        if unwritten == 0 { Ok(()) } else { Err(LineDown) }
    }

    /// Hands the whole file to `absorb`.
    pub fn feed(&self, absorb: Absorb) -> Result<(), LineDown> {
        let mut buffer = [0; 32];
        loop {
            match self.read(&mut buffer)? {
                0 => return Ok(()),
                len => absorb(&buffer[..len]),
            }
        }
    }
}
