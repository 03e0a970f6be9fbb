//! Keeps signals from ending the process between the steps of writing a file.

pub use self::system::*;

#[cfg(unix)]
mod system {
    use std::sync::OnceLock;

    use nix::sys::signal::{SigSet, SigmaskHow, Signal};

    /// The signals that are blocked outside [`deferred`].
    static USUAL_MASK: OnceLock<SigSet> = OnceLock::new();

    /// Has a limit on file size make a write fail, instead of killing us half-way through.
    pub fn init() {
        let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
        let _ = SigSet::thread_get_mask().map(|mask| USUAL_MASK.get_or_init(|| mask));
    }

    /// Runs `work`, which must wait for nobody except inside [`allowed`]. A signal takes effect once
    /// it is done.
    pub fn deferred<R>(work: impl FnOnce() -> R) -> R {
        with_mask(&SigSet::all(), work)
    }

    /// Runs `work` with signals taking effect as usual.
    pub fn allowed<R>(work: impl FnOnce() -> R) -> R {
        with_mask(USUAL_MASK.get_or_init(SigSet::empty), work)
    }

    fn with_mask<R>(mask: &SigSet, work: impl FnOnce() -> R) -> R {
        let before = mask.thread_swap_mask(SigmaskHow::SIG_SETMASK);
        let result = work();
        let _ = before.and_then(|mask| mask.thread_set_mask());
        result
    }
}

#[cfg(not(unix))]
mod system {
    pub fn init() {}

    pub fn deferred<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    pub fn allowed<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
