//! Runs the firmware images of a folder under QEMU, checks their work against this machine's, and
//! prints their figures. `tests/cortex-m3/run` builds them and calls this.
//!
//! With `papers` after the folder, it runs the signers that "ARMed SPHINCS" compares. With `c`, it runs the
//! verifiers of `tests/c`.

mod board;
mod boot_loader;
mod engine;
mod signers;
mod verifiers;

fn main() {
    let images = std::env::args_os().nth(1).expect("name the images' folder");
    let images = &std::fs::canonicalize(images).unwrap();
    let verifiers = &images.join("verifiers");
    let excesses = match std::env::args().nth(2).as_deref() {
        Some("papers") => return signers::compare(images),
        Some("c") => verifiers::check(verifiers),
        _ => {
            boot_loader::check(&images.join("boot-loader"));
            [verifiers::check(verifiers), signers::check(images)].concat()
        }
    };
    assert!(excesses.is_empty(), "these are over their bounds: {excesses:?}");
}
