//! The limit: what an operation would cost if it were nothing but its hash calls, each with its
//! state in registers, at the CPU's full width, and with every round computed.
//!
//! The kernels here share no code with `sphincs-hashes`, so that a change there cannot move the
//! limit. There are kernels for x86-64 only.

mod calls;
mod kernel;
#[cfg(target_arch = "x86_64")]
mod x86;

use self::calls::Calls;
use self::kernel::Timer;
#[cfg(target_arch = "x86_64")]
use self::x86::timers;

#[cfg(not(target_arch = "x86_64"))]
fn timers(_: kernel::Kernel) -> &'static [Timer] {
    &[]
}

/// The limit of one operation.
pub struct Limit(Vec<(f64, &'static [Timer])>);

impl Limit {
    /// The limit of `keygen`, `sign` or `verify` of an algorithm, or of `F-full` or `H-full` of a
    /// primitive. There is none if its calls are not counted, or this CPU lacks one of its kernels.
    ///
    /// # Panics
    ///
    /// If a kernel does not give its known answer.
    pub fn of(operation: &str, algorithm: &str) -> Option<Self> {
        let calls = Calls::of(operation, algorithm)?;
        let terms = Vec::from_iter(calls.iter().map(|(kernel, count)| (count, timers(kernel))));
        terms.iter().all(|(_, timers)| !timers.is_empty()).then_some(Self(terms))
    }

    /// The limit in seconds: each kernel is timed briefly, and multiplied by its calls.
    pub fn measure(&self) -> f64 {
        let quickest = |timers: &[Timer]| timers.iter().map(|time| time()).fold(f64::MAX, f64::min);
        self.0.iter().map(|(count, timers)| count * quickest(timers)).sum()
    }
}
