use fips205::traits::{SerDes, Verifier};

use crate::input;

/// The verdict of the `fips205` crate, which reads the signature where it lies.
pub fn is_valid<K, const KEY_LEN: usize, const SIGNATURE_LEN: usize>() -> bool
where
    K: SerDes<ByteArray = [u8; KEY_LEN]> + Verifier<Signature = [u8; SIGNATURE_LEN]>,
{
    let (Ok(key), Ok(signature)) = (input::key().try_into(), input::signature().try_into()) else {
        return false;
    };
    K::try_from_bytes(key).is_ok_and(|key| key.verify(input::whole_message(), signature, b""))
}
