//! The verifiers of `sphincs::stream`, for C. `include/sphincs.h` is generated from this crate, and
//! `docs/firmware.md` is its manual.

// Under an operating system, Cargo's usual profiles unwind, and only `std` can do that.
#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(non_camel_case_types, reason = "the types have their names in C")]

mod call;
mod engine;
mod functions;
mod input;
mod sizes;
mod status;
mod verifier;

/// Nothing defines this function, so firmware links only if the verifiers that it calls cannot panic.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn sphincs_can_panic_in_this_build() -> !;
    }
    sphincs_can_panic_in_this_build()
}
