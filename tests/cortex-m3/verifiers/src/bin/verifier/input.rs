//! The key, the message and the signature, which the host has put in flash.

use core::convert::Infallible;
use core::slice;

use sphincs::stream::{Absorb, Lms};

/// The bytes after the word at `address`, which is their number.
fn part(address: usize) -> &'static [u8] {
    let len = address as *const usize;
    // SAFETY: the host has loaded them, and nothing writes to flash.
    unsafe { slice::from_raw_parts(len.add(1).cast(), *len) }
}

pub fn key() -> &'static [u8] {
    part(0x2_0000)
}

pub fn whole_message() -> &'static [u8] {
    part(0x2_1000)
}

pub fn signature() -> &'static [u8] {
    part(0x2_2000)
}

pub fn message(absorb: Absorb) -> Result<(), Infallible> {
    absorb(whole_message());
    Ok(())
}

pub fn read_at(offset: usize, buffer: &mut [u8]) -> Result<usize, Infallible> {
    let rest = signature().get(offset..).unwrap_or_default();
    let len = rest.len().min(buffer.len());
    buffer[..len].copy_from_slice(&rest[..len]);
    Ok(len)
}

pub fn in_order() -> impl FnMut(&mut [u8]) -> Result<usize, Infallible> {
    let mut offset = 0;
    move |buffer| read_at(offset, buffer).inspect(|len| offset += len)
}

/// Room for an upper level of HSS, which is no part of the stack. A program uses it for one call at a time.
pub fn buffer() -> &'static mut [u8] {
    const LEN: usize = Lms::SHA256_N32.buffer_len(10, 4).unwrap();
    static mut BUFFER: [u8; LEN] = [0; LEN];
    // SAFETY: there is no other reference to it.
    unsafe { slice::from_raw_parts_mut((&raw mut BUFFER).cast(), LEN) }
}
