//! Sets `cfg(optimized)`, under which the kernels force inlining, and `cfg(vectors)`.
//!
//! Unoptimised, a fully inlined kernel takes hundreds of KiB of stack. `debug_assertions` cannot
//! tell, since development profiles are advised to optimise this crate.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    println!(r#"cargo::rustc-check-cfg=cfg(vectors, values("x86_64", "aarch64"))"#);
    let var = |name| env::var(name).unwrap_or_default();
    if var("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=optimized");
    }
    // Kernel and firmware targets may forbid vector registers even though the CPU has them.
    let has = |feature| var("CARGO_CFG_TARGET_FEATURE").split(',').any(|has| has == feature);
    let arch = var("CARGO_CFG_TARGET_ARCH");
    let little_endian = var("CARGO_CFG_TARGET_ENDIAN") == "little";
    if (arch == "x86_64" && has("sse2")) || (arch == "aarch64" && has("neon") && little_endian) {
        println!(r#"cargo::rustc-cfg=vectors="{arch}""#);
    }
}
