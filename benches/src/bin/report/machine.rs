//! The CPU on which the benchmarks ran.

use std::fs;
use std::hint::black_box;
use std::time::Instant;

pub fn cpu_name() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        info.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim()))
    };
    let family = field("cpu family")
        .zip(field("model\t"))
        .map(|(family, model)| format!(" (family {family}, model {model})"));
    format!(
        "{}{}",
        field("model name").unwrap_or(std::env::consts::ARCH),
        family.unwrap_or_default()
    )
}

/// The core's clock in hertz, from a chain of dependent one-cycle instructions.
pub fn clock() -> f64 {
    const ROUNDS: u32 = 5_000_000;
    let once = |_| {
        let start = Instant::now();
        let step = black_box(3u64);
        black_box((0..ROUNDS).fold(step, |value, _| value.rotate_left(7).wrapping_add(step)));
        2.0 * f64::from(ROUNDS) / start.elapsed().as_secs_f64()
    };
    (0..50).map(once).fold(0.0, f64::max)
}
