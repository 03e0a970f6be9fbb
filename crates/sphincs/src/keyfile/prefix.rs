//! The first bytes of the stateful key in a file, without decoding or rewriting the rest.

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use super::document::{Document, Wanted};
use super::file::binary_kind;
use super::pem::Key;
use super::text::Text;
use crate::error::Error;
use crate::secret;

/// Bytes that go before a key. In PEM they are one whole line, so no later digit changes.
pub(crate) type Prefix = [u8; 48];

const PREFIX_DIGITS: usize = 64;

/// Up to `len` of the first bytes of the stateful key in `file`, if there is one. `len` must be a
/// multiple of 3.
pub(crate) fn peek(file: &[u8], len: usize) -> Result<Option<Document>, Error> {
    let document = match binary_kind(file) {
        Some((kind, own)) => {
            Some(Document { kind, own, binary: secret::copy(&file[..len.min(file.len())])? })
        }
        None => {
            let text = &Text::new(file)?;
            let key = Key::best(file, text, Wanted::Stateful);
            key.and_then(|key| key.decode_start(text, len / 3 * 4)).ok()
        }
    };
    Ok(document.filter(|document| document.kind.is_stateful()))
}

/// `file`, with `prefix` before its stateful key.
pub(crate) fn add(file: &[u8], prefix: &Prefix) -> Result<Zeroizing<Vec<u8>>, Error> {
    if binary_kind(file).is_some() {
        return Ok(secret::joined(&[prefix, file])?);
    }
    let text = &Text::new(file)?;
    let key = Key::best(file, text, Wanted::Stateful)?;
    let first_digit = key.digit(text, 0)?;
    let spacing = key.spacing(file, text)?;
    let mut digits = [0; PREFIX_DIGITS];
    Base64::encode(prefix, &mut digits).expect("they fit");
    let mut pieces = vec![&file[..first_digit], &digits[..1]];
    pieces.extend(digits[1..].chunks(1).flat_map(|digit| [spacing.between_letters, digit]));
    pieces.extend([spacing.between_lines, &file[first_digit..]]);
    Ok(secret::joined(&pieces)?)
}

/// `file`, without the prefix that its stateful key has.
pub(crate) fn remove(file: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    if binary_kind(file).is_some() {
        return Ok(secret::copy(&file[size_of::<Prefix>()..])?);
    }
    let text = &Text::new(file)?;
    let key = Key::best(file, text, Wanted::Stateful)?;
    Ok(secret::joined(&[&file[..key.digit(text, 0)?], &file[key.digit(text, PREFIX_DIGITS)?..]])?)
}
