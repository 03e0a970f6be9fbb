//! One line of a list, without its ending.
//!
//! It is `DIGEST  NAME`, `DIGEST *NAME` or `SHA256 (NAME) = DIGEST`. If it starts with a backslash,
//! the name has escapes.

use super::name::Name;
use crate::error::Error;

/// Each byte that cannot stand in a name as it is, and the letter of its escape.
const ESCAPES: [(u8, u8); 3] = [(b'\\', b'\\'), (b'\n', b'n'), (b'\r', b'r')];

/// How a tagged line starts, and the hex digits with which it ends.
const TAGS: [(&[u8], usize); 2] = [(b"SHA256 (", 64), (b"SHA512 (", 128)];

pub(super) fn write(name: &Name, digest: &[u8], list: &mut Vec<u8>) {
    let escape = |byte: &u8| ESCAPES.iter().find(|row| row.0 == *byte);
    if name.as_bytes().iter().any(|byte| escape(byte).is_some()) {
        list.push(b'\\');
    }
    list.extend(hex::encode(digest).bytes().chain(*b"  "));
    for byte in name.as_bytes() {
        match escape(byte) {
            Some(row) => list.extend([b'\\', row.1]),
            None => list.push(*byte),
        }
    }
}

/// The name and the digest.
pub(super) fn read(line: &[u8]) -> Result<(Name, Vec<u8>), Error> {
    let malformed = || Error::input("it is not a line of sha256sum or sha512sum");
    let line = line.trim_ascii_start();
    let escaped = line.strip_prefix(b"\\");
    let line = escaped.unwrap_or(line);
    let (name, digits) = tagged(line).or_else(|| untagged(line)).ok_or_else(malformed)?;
    let digest = hex::decode(digits).map_err(|_| malformed())?;
    let name = if escaped.is_some() { &unescaped(name).ok_or_else(malformed)? } else { name };
    Ok((Name::from_bytes(name)?, digest))
}

fn tagged(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (tag, len) = TAGS.into_iter().find(|row| line.starts_with(row.0))?;
    let (rest, digits) = line.split_at(line.len().checked_sub(len)?);
    Some((rest.strip_prefix(tag)?.strip_suffix(b") = ")?, digits))
}

fn untagged(line: &[u8]) -> Option<(&[u8], &[u8])> {
    match line.split_at(line.iter().position(|&byte| byte == b' ')?) {
        (digits, [_, b' ' | b'*', name @ ..]) => Some((name, digits)),
        _ => None,
    }
}

fn unescaped(name: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = name.iter();
    let mut plain = Vec::with_capacity(name.len());
    while let Some(&byte) = bytes.next() {
        if byte == b'\\' {
            let letter = *bytes.next()?;
            plain.push(ESCAPES.iter().find(|row| row.1 == letter)?.0);
        } else {
            plain.push(byte);
        }
    }
    Some(plain)
}
