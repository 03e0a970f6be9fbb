//! The fixed-length form that the authors' programs write. After the octopus come zeros up to 16
//! nodes per revealed secret, the octopus's node count as 16 little-endian bytes, and the rest.

use sphincs_core::schemes::gravity::Instance;

use crate::{Algorithm, Error, Signature};

const COUNT_LEN: usize = 16;

/// Where the octopus starts, and where its count does.
fn offsets(instance: Instance) -> (usize, usize) {
    let octopus = 32 * (1 + instance.revealed);
    (octopus, octopus + 32 * 16 * instance.revealed)
}

impl Signature {
    /// A Gravity-SPHINCS signature in its authors' padded form.
    pub fn to_padded(&self, algorithm: Algorithm) -> Result<Vec<u8>, Error> {
        let (instance, compact) = (super::instance(algorithm, "padded form")?, self.as_bytes());
        let count =
            instance.octopus_range().find(|&count| instance.signature_len(count) == compact.len());
        let count = count.ok_or_else(|| {
            Error::invalid(format!(
                "no compact signature of {algorithm} has {} bytes",
                compact.len()
            ))
        })?;
        let (octopus, count_offset) = offsets(instance);
        let (front, back) = compact.split_at(octopus + 32 * count);
        Ok([front, &vec![0; count_offset - front.len()], &(count as u128).to_le_bytes(), back]
            .concat())
    }

    /// Reads a Gravity-SPHINCS signature in its authors' padded form. All filler must be zero.
    pub fn from_padded(algorithm: Algorithm, padded: &[u8]) -> Result<Self, Error> {
        let instance = super::instance(algorithm, "padded form")?;
        let (octopus, count_offset) = offsets(instance);
        let len = count_offset + COUNT_LEN + instance.shape().signature_len();
        if padded.len() != len {
            let found = padded.len();
            return Err(Error::invalid(format!(
                "the signature has the wrong length: {found} bytes, where padded {algorithm} has {len}"
            )));
        }
        let (front, back) = padded.split_at(count_offset);
        let count = usize::try_from(u128::from_le_bytes(back.as_chunks().0[0])).ok();
        let split = count
            .filter(|count| instance.octopus_range().contains(count))
            .map(|count| front.split_at(octopus + 32 * count));
        match split {
            Some((front, filler)) if filler.iter().all(|&byte| byte == 0) => {
                Ok([front, &back[COUNT_LEN..]].concat().into())
            }
            _ => Err(Error::invalid("the signature's padding is not valid")),
        }
    }
}
