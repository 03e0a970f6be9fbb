//! The fixed-length form that the programs of Gravity-SPHINCS's authors write. After the octopus (the
//! secrets' merged authentication paths) come zeros up to 16 nodes per revealed secret, the octopus's
//! node count as 16 little-endian bytes, and the rest.

use sphincs_core::gravity::Params;

use super::batch::gravity_params;
use super::signature::Signature;
use crate::algorithm::Algorithm;
use crate::error::Error;

const COUNT_LEN: usize = 16;

/// Where the octopus starts, and where its count does.
fn offsets(params: Params) -> (usize, usize) {
    let octopus = 32 * (1 + params.revealed());
    (octopus, octopus + 32 * 16 * params.revealed())
}

fn padded_len(params: Params) -> usize {
    COUNT_LEN + params.signature_len(16 * params.revealed())
}

impl Algorithm {
    /// Bytes in a [padded](Signature::to_padded) signature. Only Gravity-SPHINCS has that form.
    pub fn padded_len(&self) -> Result<usize, Error> {
        gravity_params(*self, "padded form").map(padded_len)
    }
}

impl Signature {
    /// A Gravity-SPHINCS signature in its authors' padded form.
    pub fn to_padded(&self, algorithm: Algorithm) -> Result<Vec<u8>, Error> {
        let params = gravity_params(algorithm, "padded form")?;
        let compact = self.as_bytes();
        let count =
            params.octopus_range().find(|&count| params.signature_len(count) == compact.len());
        let count = count.ok_or_else(|| {
            Error::invalid(format!(
                "no compact signature of {algorithm} has {} bytes",
                compact.len()
            ))
        })?;
        let (octopus, count_offset) = offsets(params);
        let (front, back) = compact.split_at(octopus + 32 * count);
        Ok([front, &vec![0; count_offset - front.len()], &(count as u128).to_le_bytes(), back]
            .concat())
    }

    /// Reads a Gravity-SPHINCS signature in its authors' padded form. All filler must be zero.
    pub fn from_padded(algorithm: Algorithm, padded: &[u8]) -> Result<Self, Error> {
        let params = gravity_params(algorithm, "padded form")?;
        let (octopus, count_offset) = offsets(params);
        let len = padded_len(params);
        if padded.len() != len {
            let found = padded.len();
            return Err(Error::invalid(format!(
                "the signature has the wrong length: {found} bytes, where padded {algorithm} has {len}"
            )));
        }
        let (front, back) = padded.split_at(count_offset);
        let count = usize::try_from(u128::from_le_bytes(back.as_chunks().0[0])).ok();
        let split = count
            .filter(|count| params.octopus_range().contains(count))
            .map(|count| front.split_at(octopus + 32 * count));
        match split {
            Some((front, filler)) if filler.iter().all(|&byte| byte == 0) => {
                Ok([front, &back[COUNT_LEN..]].concat().into())
            }
            _ => Err(Error::invalid("the signature's padding is not valid")),
        }
    }
}
