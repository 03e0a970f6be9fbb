//! The secret keys of other programs that can be imported, and what an import leaves of their files.

mod hash_sigs;
mod position;
mod pyhsslms;

use std::fmt;

pub(crate) use self::position::Position;
use crate::error::Error;
use crate::secret;

/// A program whose LMS and HSS keys can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Program {
    /// Cisco's hash-sigs.
    HashSigs,
    /// The Python package pyhsslms.
    Pyhsslms,
}

impl Program {
    /// The program whose secret key `file` looks like.
    pub fn of(file: &[u8]) -> Option<Self> {
        let is_pyhsslms = pyhsslms::is_key(file).then_some(Self::Pyhsslms);
        is_pyhsslms.or(hash_sigs::is_key(file).then_some(Self::HashSigs))
    }

    /// Reads its secret key `file`.
    pub(crate) fn read(self, file: &[u8]) -> Result<Position, Error> {
        match Self::of(file) {
            Some(found) if found == self => secret::wiping(|| match self {
                Self::HashSigs => hash_sigs::read(file),
                Self::Pyhsslms => pyhsslms::read(file),
            }),
            Some(found) => {
                Err(Error::malformed(format!("this is a secret key of {found}, not of {self}")))
            }
            None => Err(Error::malformed(format!(
                "this is not a secret key of {self}; give the .prv file, exactly as {self} wrote it"
            ))),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::HashSigs => "hash-sigs",
            Self::Pyhsslms => "pyhsslms",
        })
    }
}

/// How a retired file starts. Both programs find unknown parameter sets in these bytes.
const RETIRED: &str = "retired by sphincs import ";

/// The text of a retired file, whose key has gone to the import with this `ticket`.
///
/// It is shorter than any key, so writing it changes one sector of the file and not its length.
pub(crate) fn retired(ticket: u64) -> String {
    format!("{RETIRED}{ticket:016x}\n")
}

/// The ticket of `file`, if it is retired. The rest of the key may still follow the text.
pub(crate) fn ticket(file: &[u8]) -> Option<u64> {
    let digits = file.strip_prefix(RETIRED.as_bytes())?.get(..16)?;
    u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
