//! Tells whose signature a file of the wrong length may be.

use crate::algorithm::Algorithm;
use crate::error::Error;

/// Whether `algorithm` has signatures of `len` bytes.
pub(crate) fn fits(algorithm: Algorithm, len: usize) -> bool {
    let lens = algorithm.signature_len();
    lens.contains(&len) && (algorithm.is_stateful() || (len - lens.start()).is_multiple_of(32))
}

/// Fails unless it has.
pub(crate) fn check(algorithm: Algorithm, len: usize) -> Result<(), Error> {
    if fits(algorithm, len) {
        return Ok(());
    }
    #[cfg(feature = "lms")]
    if super::bare_lms::is_bare_signature(algorithm, len) {
        return Err(Error::invalid(format!(
            "the signature has the wrong length: {len} bytes, like a bare LMS signature, which lacks \
             the four zero bytes that start one of {algorithm}"
        )));
    }
    let expected = match algorithm.signature_len().into_inner() {
        (fewest, most) if fewest == most => most.to_string(),
        (fewest, most) if algorithm.is_stateful() => format!("from {fewest} to {most}"),
        (fewest, most) => format!("a multiple of 32 from {fewest} to {most}"),
    };
    // Exact matches first: Gravity's ranges cover many other lengths.
    let plain = Algorithm::all().filter(|other| other.prehash().is_none());
    let mut others: Vec<_> = plain.filter(|&other| fits(other, len)).collect();
    if others.iter().any(|other| other.signature_len() == (len..=len)) {
        others.retain(|other| other.signature_len() == (len..=len));
    }
    let names: Vec<_> = others.iter().take(5).map(Algorithm::to_string).collect();
    let hint = match others.len() {
        0 => String::new(),
        1..=5 => format!("; that is the length for {}", names.join(", ")),
        _ => format!("; that is the length for {} and others", names.join(", ")),
    };
    Err(Error::invalid(format!(
        "the signature has the wrong length: {len} bytes, where {algorithm} has {expected}{hint}"
    )))
}
