//! The limits of algorithms and certificates, in words.

use sphincs::{Algorithm, Standing};

use crate::console;

/// What whoever gives a certificate for a key must know.
pub const CERTIFICATE: &str =
    "only a certificate's key is read; its chain and dates were not checked";

/// How many signatures a key of `algorithm` may make.
pub fn allowance(algorithm: Algorithm) -> String {
    match algorithm.signatures_log2() {
        small @ ..=20 => console::grouped(1 << small),
        large => format!("2^{large}"),
    }
}

/// What whoever holds a key of `algorithm` must know.
pub fn warnings(algorithm: Algorithm) -> Vec<String> {
    let mut warnings = Vec::new();
    let custom = algorithm.standing() == Standing::NonStandard;
    if custom {
        warnings.push(
            "this parameter set is non-standard; other implementations will not know it".into(),
        );
    }
    if algorithm.is_stateful() {
        warnings.push(
            "the secret key file changes with every signature. Move it, but never copy it, back it up or restore it: \
             signing with an old copy allows forgery"
                .into(),
        );
    } else if custom || algorithm.signatures_log2() < 50 {
        warnings.push(format!(
            "{algorithm} allows only {} signatures per key, and nothing counts them",
            allowance(algorithm)
        ));
    }
    warnings
}
