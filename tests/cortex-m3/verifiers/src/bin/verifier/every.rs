//! Every way to verify, for every set, with inputs that the compiler knows nothing about.

use core::cell::RefCell;
use core::hint::black_box;

use sphincs::Prehash;
use sphincs::stream::{Absorb, Lms, SlhDsa, Sphincs256, Xmss};

use crate::engine::Engine;
use crate::input::{buffer, key};

fn message(absorb: Absorb) -> Result<(), u8> {
    while black_box(true) {
        absorb(black_box(&[]));
    }
    black_box(Ok(()))
}

/// It may claim any number of bytes.
fn source(buffer: &mut [u8]) -> Result<usize, u8> {
    black_box(buffer);
    black_box(Ok(0))
}

/// Whether any way accepts.
macro_rules! any {
    ($slh_dsa:expr, $lms:expr, $xmss:expr) => {{
        let context = black_box(&[][..]);
        let hash = black_box(Prehash::Sha2_256);
        $slh_dsa.verify(key(), context, message, source).is_ok()
            || $slh_dsa.verify_prehashed(key(), context, message, source).is_ok()
            || $slh_dsa.verify_digest(key(), context, hash, black_box(&[]), source).is_ok()
            || $lms.verify(key(), message, source).is_ok()
            || $lms.verify_at(key(), message, |_, buffer| source(buffer)).is_ok()
            || $lms.verify_buffered(key(), black_box(buffer()), message, source).is_ok()
            || $xmss.verify(key(), message, source).is_ok()
    }};
}

pub fn is_valid() -> bool {
    let slh_dsa = black_box(SlhDsa::SHA2_128S);
    let lms = black_box(Lms::SHA256_N32);
    let xmss = black_box(Xmss::SHA2_256);
    let engine = &RefCell::new(Engine::open());
    let wide_key = black_box(&[0; Sphincs256::PUBLIC_KEY_LEN]);
    Sphincs256::CHACHA.verify(wide_key, message, source).is_ok()
        || Sphincs256::HARAKA.verify(wide_key, message, source).is_ok()
        || Sphincs256::KECCAK.verify(wide_key, message, source).is_ok()
        || Sphincs256::SHA256.verify(wide_key, message, source).is_ok()
        || Sphincs256::SIMPIRA.verify(wide_key, message, source).is_ok()
        || any!(slh_dsa, lms, xmss)
        || any!(slh_dsa.with_engine(engine), lms.with_engine(engine), xmss.with_engine(engine))
}
