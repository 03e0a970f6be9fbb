//! The hash functions of NIST SP 800-208.

pub(super) const OTHER_SET: sphincs_core::Error =
    sphincs_core::Error::Params("the key is of another set");

/// `$verify(hash, arguments)` over the hash and the length of node of an SP 800-208 `$function`. If
/// that is a constant, no other is linked.
macro_rules! for_function {
    ($function:expr, $verify:ident($sha256:expr, $($argument:expr),*)) => {{
        use sphincs_core::Function;
        use sphincs_hashes::serial::Shake256;

        match $function {
            Function::Sha256 => $verify::<_, 32>($sha256, $($argument),*),
            Function::Sha256_192 => $verify::<_, 24>($sha256, $($argument),*),
            Function::Shake256 => $verify::<_, 32>(&Shake256::NEW, $($argument),*),
            Function::Shake256_192 => $verify::<_, 24>(&Shake256::NEW, $($argument),*),
        }
    }};
}
pub(super) use for_function;
