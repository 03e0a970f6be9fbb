fn main() {
    // All of the board's RAM: the peer needs more than the 16 KB of `memory.x`.
    println!("cargo::rustc-link-arg-bin=verifier=--defsym=_stack_start=0x20010000");
    // The verifier `every` is only linked, so it need not fit the board's flash.
    println!("cargo::rustc-link-arg-bin=verifier=--defsym=_flash_len=0x100000");
}
