//! Keeps signals from ending the process between the steps of writing a file.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow, Signal};

/// Has a limit on file size make a write fail, instead of killing us half-way through.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// Runs `work`, which must not wait for anyone. A signal takes effect once it is done.
pub fn deferred<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(unix)]
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let result = work();
    #[cfg(unix)]
    let _ = before.and_then(|mask| mask.thread_set_mask());
    result
}
