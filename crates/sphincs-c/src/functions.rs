//! The functions that C calls. The header's opening comment says what their callers must promise.

use core::ffi::c_int;

use sphincs::stream::{Lms, SlhDsa, Xmss};

use crate::call::{self, sphincs_request};
use crate::engine::{Engine, sphincs_sha256};
use crate::status::SPHINCS_BAD_ARGUMENT;
use crate::verifier::OneLevel;

/// A row is a verifier and its functions: for bytes in memory, for a request, and, if it uses SHA-256,
/// for a request with an engine.
macro_rules! functions {
    ($($verifier:expr => $in_memory:ident, $request:ident $(, $engine:ident)?;)*) => { $(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $in_memory(
            public_key: *const u8,
            public_key_len: usize,
            message: *const u8,
            message_len: usize,
            signature: *const u8,
            signature_len: usize,
        ) -> c_int {
            let parts = [(public_key, public_key_len), (message, message_len), (signature, signature_len)];
            // SAFETY: the header asks this of the caller.
            unsafe { call::in_memory($verifier, parts) }
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $request(request: *const sphincs_request) -> c_int {
            // SAFETY: the header asks this of the caller.
            unsafe { call::request($verifier, request) }
        }

        $(#[unsafe(no_mangle)]
        pub unsafe extern "C" fn $engine(request: *const sphincs_request, engine: *const sphincs_sha256) -> c_int {
            // SAFETY: the header asks this of the caller.
            unsafe {
                let Some(engine) = Engine::new(engine) else { return SPHINCS_BAD_ARGUMENT };
                call::request($verifier.with_engine(engine), request)
            }
        })?
    )* };
}

functions! {
    SlhDsa::SHA2_128S =>
        sphincs_verify_slh_dsa_sha2_128s,
        sphincs_verify_slh_dsa_sha2_128s_request,
        sphincs_verify_slh_dsa_sha2_128s_engine;
    SlhDsa::SHA2_128F =>
        sphincs_verify_slh_dsa_sha2_128f,
        sphincs_verify_slh_dsa_sha2_128f_request,
        sphincs_verify_slh_dsa_sha2_128f_engine;
    SlhDsa::SHA2_192S =>
        sphincs_verify_slh_dsa_sha2_192s,
        sphincs_verify_slh_dsa_sha2_192s_request,
        sphincs_verify_slh_dsa_sha2_192s_engine;
    SlhDsa::SHA2_192F =>
        sphincs_verify_slh_dsa_sha2_192f,
        sphincs_verify_slh_dsa_sha2_192f_request,
        sphincs_verify_slh_dsa_sha2_192f_engine;
    SlhDsa::SHA2_256S =>
        sphincs_verify_slh_dsa_sha2_256s,
        sphincs_verify_slh_dsa_sha2_256s_request,
        sphincs_verify_slh_dsa_sha2_256s_engine;
    SlhDsa::SHA2_256F =>
        sphincs_verify_slh_dsa_sha2_256f,
        sphincs_verify_slh_dsa_sha2_256f_request,
        sphincs_verify_slh_dsa_sha2_256f_engine;
    SlhDsa::SHAKE_128S =>
        sphincs_verify_slh_dsa_shake_128s,
        sphincs_verify_slh_dsa_shake_128s_request;
    SlhDsa::SHAKE_128F =>
        sphincs_verify_slh_dsa_shake_128f,
        sphincs_verify_slh_dsa_shake_128f_request;
    SlhDsa::SHAKE_192S =>
        sphincs_verify_slh_dsa_shake_192s,
        sphincs_verify_slh_dsa_shake_192s_request;
    SlhDsa::SHAKE_192F =>
        sphincs_verify_slh_dsa_shake_192f,
        sphincs_verify_slh_dsa_shake_192f_request;
    SlhDsa::SHAKE_256S =>
        sphincs_verify_slh_dsa_shake_256s,
        sphincs_verify_slh_dsa_shake_256s_request;
    SlhDsa::SHAKE_256F =>
        sphincs_verify_slh_dsa_shake_256f,
        sphincs_verify_slh_dsa_shake_256f_request;
    SlhDsa::SHA2_128_24 =>
        sphincs_verify_slh_dsa_sha2_128_24,
        sphincs_verify_slh_dsa_sha2_128_24_request,
        sphincs_verify_slh_dsa_sha2_128_24_engine;
    SlhDsa::SHA2_192_24 =>
        sphincs_verify_slh_dsa_sha2_192_24,
        sphincs_verify_slh_dsa_sha2_192_24_request,
        sphincs_verify_slh_dsa_sha2_192_24_engine;
    SlhDsa::SHA2_256_24 =>
        sphincs_verify_slh_dsa_sha2_256_24,
        sphincs_verify_slh_dsa_sha2_256_24_request,
        sphincs_verify_slh_dsa_sha2_256_24_engine;
    SlhDsa::SHAKE_128_24 =>
        sphincs_verify_slh_dsa_shake_128_24,
        sphincs_verify_slh_dsa_shake_128_24_request;
    SlhDsa::SHAKE_192_24 =>
        sphincs_verify_slh_dsa_shake_192_24,
        sphincs_verify_slh_dsa_shake_192_24_request;
    SlhDsa::SHAKE_256_24 =>
        sphincs_verify_slh_dsa_shake_256_24,
        sphincs_verify_slh_dsa_shake_256_24_request;
    Lms::SHA256_N32 =>
        sphincs_verify_hss_sha256_n32,
        sphincs_verify_hss_sha256_n32_request,
        sphincs_verify_hss_sha256_n32_engine;
    Lms::SHA256_N24 =>
        sphincs_verify_hss_sha256_n24,
        sphincs_verify_hss_sha256_n24_request,
        sphincs_verify_hss_sha256_n24_engine;
    Lms::SHAKE_N32 =>
        sphincs_verify_hss_shake_n32,
        sphincs_verify_hss_shake_n32_request;
    Lms::SHAKE_N24 =>
        sphincs_verify_hss_shake_n24,
        sphincs_verify_hss_shake_n24_request;
    OneLevel(Lms::SHA256_N32) =>
        sphincs_verify_lms_sha256_n32,
        sphincs_verify_lms_sha256_n32_request,
        sphincs_verify_lms_sha256_n32_engine;
    OneLevel(Lms::SHA256_N24) =>
        sphincs_verify_lms_sha256_n24,
        sphincs_verify_lms_sha256_n24_request,
        sphincs_verify_lms_sha256_n24_engine;
    OneLevel(Lms::SHAKE_N32) =>
        sphincs_verify_lms_shake_n32,
        sphincs_verify_lms_shake_n32_request;
    OneLevel(Lms::SHAKE_N24) =>
        sphincs_verify_lms_shake_n24,
        sphincs_verify_lms_shake_n24_request;
    Xmss::SHA2_256 =>
        sphincs_verify_xmss_sha2_256,
        sphincs_verify_xmss_sha2_256_request,
        sphincs_verify_xmss_sha2_256_engine;
    Xmss::SHA2_192 =>
        sphincs_verify_xmss_sha2_192,
        sphincs_verify_xmss_sha2_192_request,
        sphincs_verify_xmss_sha2_192_engine;
    Xmss::SHAKE256_256 =>
        sphincs_verify_xmss_shake256_256,
        sphincs_verify_xmss_shake256_256_request;
    Xmss::SHAKE256_192 =>
        sphincs_verify_xmss_shake256_192,
        sphincs_verify_xmss_shake256_192_request;
    Xmss::MT_SHA2_256 =>
        sphincs_verify_xmssmt_sha2_256,
        sphincs_verify_xmssmt_sha2_256_request,
        sphincs_verify_xmssmt_sha2_256_engine;
    Xmss::MT_SHA2_192 =>
        sphincs_verify_xmssmt_sha2_192,
        sphincs_verify_xmssmt_sha2_192_request,
        sphincs_verify_xmssmt_sha2_192_engine;
    Xmss::MT_SHAKE256_256 =>
        sphincs_verify_xmssmt_shake256_256,
        sphincs_verify_xmssmt_shake256_256_request;
    Xmss::MT_SHAKE256_192 =>
        sphincs_verify_xmssmt_shake256_192,
        sphincs_verify_xmssmt_shake256_192_request;
}
