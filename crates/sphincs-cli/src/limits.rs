//! The limits of algorithms and certificates, in words.

use sphincs::{Algorithm, Standing};

use crate::{console, notes};

/// What whoever gives a certificate for a key must know.
pub const CERTIFICATE: &str =
    "only a certificate's key is read; its chain and dates were not checked";

/// How many signatures a key of `algorithm` may make.
pub fn allowance(algorithm: Algorithm) -> String {
    let lens = algorithm.signature_len();
    match algorithm.signatures_log2() {
        // A public key of HSS does not know its lower levels.
        most if algorithm.is_stateful() && lens.start() != lens.end() => {
            format!("at most 2^{most}")
        }
        small @ ..=20 => console::grouped(1 << small),
        large => format!("2^{large}"),
    }
}

/// What whoever uses `algorithm` must know, if it is a draft.
fn draft(algorithm: Algorithm) -> Option<String> {
    (algorithm.standing() == Standing::Draft)
        .then(|| format!("{algorithm} is from a draft, NIST SP 800-230, and may still change"))
}

/// Says so, if it is one.
pub fn note_draft(algorithm: Algorithm) {
    draft(algorithm).inspect(|warning| notes::warn(warning));
}

/// The `remaining` signatures of a stateful key, a count that stops at the largest number.
pub fn left(remaining: u64) -> String {
    console::grouped(remaining) + if remaining == u64::MAX { " or more" } else { "" }
}

/// What whoever holds a key of `algorithm` must know, if at most an eighth of its signatures are
/// `remaining`, and at most a thousand.
pub fn running_out(algorithm: Algorithm, remaining: u64) -> Option<String> {
    let few = ((1 << algorithm.signatures_log2().min(13)) / 8).min(1000);
    (remaining <= few).then(|| match remaining {
        0 => "the key has no signatures left".into(),
        1 => "the key has only 1 signature left".into(),
        left => format!("the key has only {} signatures left", console::grouped(left)),
    })
}

/// What whoever holds a key of `algorithm` must know.
pub fn warnings(algorithm: Algorithm) -> Vec<String> {
    let mut warnings = Vec::from_iter(draft(algorithm));
    let custom = algorithm.standing() == Standing::NonStandard;
    if custom {
        warnings.push(
            "this parameter set is non-standard; other implementations will not know it".into(),
        );
    }
    if algorithm.is_stateful() {
        warnings.push(
            "the secret key file changes with every signature, so a copy or a backup of it refuses to sign. \
             After moving it to another disk or machine, run `sphincs adopt`"
                .into(),
        );
    } else if custom || algorithm.signatures_log2() < 50 {
        let noun = if algorithm.signatures_log2() == 0 { "signature" } else { "signatures" };
        let counting = match algorithm.counted_allowance() {
            Some(_) => "each user on each machine counts only their own",
            None => "nothing counts them",
        };
        warnings.push(format!(
            "{algorithm} allows only {} {noun} per key, and {counting}",
            allowance(algorithm)
        ));
    }
    warnings
}
