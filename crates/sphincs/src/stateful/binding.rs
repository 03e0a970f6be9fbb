//! The first guard: a key names the file that it lives in. `docs/formats.md` specifies the bytes.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::disk::FileId;
use crate::error::Error;
use crate::keyfile::prefix::Prefix;
use crate::keyfile::{KeyKind, own};
use crate::secret;

/// The format of a key that has a binding before it.
const BOUND: u8 = 4;

/// Where a binding has its file and its branch. The rest is a check of all that comes before.
const NUMBERS: Range<usize> = 10..34;

/// Tells a spare from the key that it was split from. Copies and backups keep it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Branch(pub(super) u64);

impl Branch {
    /// A key that was made whole, or that has never been bound.
    pub(super) const ORIGINAL: Self = Self(0);

    /// The branch of a new spare.
    pub(super) fn fresh() -> Result<Self, Error> {
        let mut bytes = [0; 8];
        secret::random(&mut bytes)?;
        Ok(Self(u64::from_be_bytes(bytes)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Binding {
    pub(super) file: FileId,
    pub(super) branch: Branch,
}

impl Binding {
    /// The binding at the front of `binary`, if there is one, and the key after it.
    pub(super) fn split_off(binary: &[u8]) -> Result<(Option<Self>, &[u8]), Error> {
        if own::version(binary) != Some(BOUND) {
            return Ok((None, binary));
        }
        let damaged = || Error::damaged("its binding is not valid");
        let (prefix, key) = binary.split_first_chunk().ok_or_else(damaged)?;
        let numbers = prefix[NUMBERS].as_chunks().0;
        let number = |i: usize| u64::from_be_bytes(numbers[i]);
        let binding = Self { file: FileId([number(0), number(1)]), branch: Branch(number(2)) };
        let is_whole = own::kind(key).is_some_and(|kind| binding.to_prefix(kind) == *prefix);
        if !is_whole || own::version(key) == Some(BOUND) {
            return Err(damaged());
        }
        Ok((Some(binding), key))
    }

    /// Its bytes, for a key of `kind`.
    pub(super) fn to_prefix(self, kind: KeyKind) -> Prefix {
        let numbers = [self.file.0[0], self.file.0[1], self.branch.0].map(u64::to_be_bytes);
        let mut prefix = [0; size_of::<Prefix>()];
        let (checked, check) = prefix.split_at_mut(NUMBERS.end);
        checked.copy_from_slice(&[&own::start(BOUND, kind), numbers.as_flattened()].concat());
        check.copy_from_slice(&Sha256::digest(checked)[..check.len()]);
        prefix
    }
}
