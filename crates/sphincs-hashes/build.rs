//! Sets `cfg(optimized)`, under which the kernels force inlining, `cfg(for_size)`, under which those
//! of small devices are loops, and `cfg(vectors)`.
//!
//! Unoptimised, a fully inlined kernel takes hundreds of KiB of stack. `debug_assertions` cannot
//! tell, since development profiles are advised to optimise this crate.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized, for_size)");
    println!(r#"cargo::rustc-check-cfg=cfg(vectors, values("x86_64", "aarch64", "wasm32"))"#);
    let var = |name| env::var(name).unwrap_or_default();
    if var("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=optimized");
    }
    if matches!(&*var("OPT_LEVEL"), "s" | "z") {
        println!("cargo::rustc-cfg=for_size");
    }
    // Kernel and firmware targets may forbid vector registers even though the CPU has them.
    let has = |feature| var("CARGO_CFG_TARGET_FEATURE").split(',').any(|has| has == feature);
    let arch = var("CARGO_CFG_TARGET_ARCH");
    let little_endian = var("CARGO_CFG_TARGET_ENDIAN") == "little";
    let has_vectors = match &*arch {
        "x86_64" => has("sse2"),
        "aarch64" => has("neon") && little_endian,
        "wasm32" => has("simd128"),
        _ => false,
    };
    if has_vectors {
        println!(r#"cargo::rustc-cfg=vectors="{arch}""#);
    }
}
