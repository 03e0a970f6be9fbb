use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub const MESSAGE: &[u8] = b"These files are frozen.\n";

/// Both unwinding traits.
pub trait Unwind: UnwindSafe + RefUnwindSafe {}
impl<T: UnwindSafe + RefUnwindSafe> Unwind for T {}

/// The traits of plain data.
pub trait Plain: Clone + Copy + Debug + PartialEq + Eq + Unwind {}
impl<T: Copy + Debug + Eq + Unwind> Plain for T {}

/// A file of `tests/frozen`.
pub fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

/// The binary form of a frozen PEM file, which a build without features cannot decode.
pub fn binary(name: &str) -> Vec<u8> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let text = String::from_utf8(frozen(name)).unwrap();
    let body = text.split("-----").nth(2).unwrap();
    let bits: Vec<u8> = body
        .chars()
        .filter_map(|digit| DIGITS.find(digit))
        .flat_map(|value| (0..6).rev().map(move |bit| (value >> bit) as u8 & 1))
        .collect();
    let bytes = bits.as_chunks::<8>().0;
    bytes.iter().map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect()
}

/// What follows the algorithm's name in a frozen key of the project's own format.
pub fn body(name: &str) -> Vec<u8> {
    let mut file = binary(name);
    file.split_off(11 + usize::from(file[10]))
}

/// FNV-1a. It stands for outputs that are too many to keep as files.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c9dc5, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x01000193))
}

#[track_caller]
pub fn assert_checksum(bytes: &[u8], expected: u32) {
    assert_eq!(checksum(bytes), expected);
}

#[track_caller]
pub fn assert_distinct<T: Debug + Eq>(values: &[T]) {
    for (i, value) in values.iter().enumerate() {
        assert!(!values[..i].contains(value), "{value:?}");
    }
}
