//! Output and a clock, which `wasm32-unknown-unknown` lacks and `run.mjs` supplies.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code)]

// SAFETY: `run.mjs` defines both with these types. It only reads, and within the module's memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn print_line(start: *const u8, len: usize);
    /// Milliseconds since some fixed moment.
    pub safe fn now() -> f64;
}

/// Writes a line to standard output.
pub fn print(line: &str) {
    print_line(line.as_ptr(), line.len());
}

/// A panic is otherwise a trap without a message.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn show_panics() {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
}
