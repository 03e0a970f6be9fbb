//! A program that verifies one signature, and says what that took. `VERIFIER` names, at compile time,
//! the one row below that it has: an algorithm, and after a `+` how it is verified.

#![no_std]
#![no_main]

mod engine;
mod every;
mod input;
mod meter;
mod peer;

use core::cell::RefCell;

use fips205::{slh_dsa_sha2_128s, slh_dsa_sha2_192s, slh_dsa_shake_128s};
use sphincs::stream::{Lms, SlhDsa, Sphincs256, Xmss};

use crate::engine::Engine;
use crate::input::{in_order, key, message, read_at};

const NAME: &str = env!("VERIFIER");

macro_rules! verifiers {
    ($($name:literal => $is_valid:expr,)*) => {
        #[inline(never)]
        fn is_valid() -> bool {
            $(if const { NAME.eq_ignore_ascii_case($name) } { return $is_valid; })*
            unreachable!()
        }
    };
}

verifiers! {
    "nothing" => key().is_empty(),
    "slh-dsa-sha2-128s" => SlhDsa::SHA2_128S.verify(key(), b"", message, in_order()).is_ok(),
    "slh-dsa-sha2-128s+fips205" => peer::is_valid::<slh_dsa_sha2_128s::PublicKey, _, _>(),
    "slh-dsa-sha2-128s+engine" => SlhDsa::SHA2_128S.with_engine(&mut Engine::open()).verify(key(), b"", message, in_order()).is_ok(),
    "hash-slh-dsa-sha2-128s" => SlhDsa::SHA2_128S.verify_prehashed(key(), b"", message, in_order()).is_ok(),
    "slh-dsa-sha2-192s" => SlhDsa::SHA2_192S.verify(key(), b"", message, in_order()).is_ok(),
    "slh-dsa-sha2-192s+fips205" => peer::is_valid::<slh_dsa_sha2_192s::PublicKey, _, _>(),
    "slh-dsa-shake-128s" => SlhDsa::SHAKE_128S.verify(key(), b"", message, in_order()).is_ok(),
    "slh-dsa-shake-128s+fips205" => peer::is_valid::<slh_dsa_shake_128s::PublicKey, _, _>(),
    "lms-sha256-n32-h10-w4" => Lms::SHA256_N32.verify(key(), message, in_order()).is_ok(),
    "lms-sha256-n32-h10-w4+engine" => Lms::SHA256_N32.with_engine(&RefCell::new(Engine::open())).verify(key(), message, in_order()).is_ok(),
    "lms-shake-n32-h10-w4" => Lms::SHAKE_N32.verify(key(), message, in_order()).is_ok(),
    "hss-sha256-n32-h10-w4-h10-w4" => Lms::SHA256_N32.verify_at(key(), message, read_at).is_ok(),
    "hss-sha256-n32-h10-w4-h10-w4+buffer" => Lms::SHA256_N32.verify_buffered(key(), input::buffer(), message, in_order()).is_ok(),
    "xmss-sha2-10-256" => Xmss::SHA2_256.verify(key(), message, in_order()).is_ok(),
    "xmss-sha2-10-256+engine" => Xmss::SHA2_256.with_engine(&mut Engine::open()).verify(key(), message, in_order()).is_ok(),
    "xmss-shake256-10-256" => Xmss::SHAKE256_256.verify(key(), message, in_order()).is_ok(),
    "xmssmt-sha2-20-2-256" => Xmss::MT_SHA2_256.verify(key(), message, in_order()).is_ok(),
    "sphincs-256-chacha" => key().try_into().is_ok_and(|key| Sphincs256::CHACHA.verify(key, message, in_order()).is_ok()),
    // These two are only linked.
    "every" => every::is_valid(),
    "panicking" => key()[0] == 0,
}

#[cortex_m_rt::entry]
fn main() -> ! {
    meter::report(is_valid)
}

/// No program has this function, so one that can panic does not link. The peer can.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn the_verifier_can_panic() -> !;
    }
    if const { matches!(NAME.as_bytes(), [.., b'2', b'0', b'5']) } {
        cortex_m::asm::udf();
    }
    the_verifier_can_panic()
}
