//! The threads that help a caller. They are scoped threads of our own: the work borrows from the
//! caller, who would therefore have to wait for a pool to get round to each job, needed or not.

use std::error::Error;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{self, Scope};

/// Twice what signing needs in a debug build, and little for a system that limits address space.
const STACK_SIZE: usize = 256 * 1024;

/// The threads of rayon's current pool, or one if there is none and it cannot be started.
fn pool_size() -> usize {
    // Rayon would start its global pool here anyway, and panic if that failed. It has its own way
    // where there are no threads at all. The error for a pool that is running has no source.
    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
        cfg!(target_family = "wasm")
            || !rayon::ThreadPoolBuilder::new()
                .build_global()
                .is_err_and(|error| error.source().is_some())
    });
    if rayon::current_thread_index().is_some() || *HAS_GLOBAL_POOL {
        rayon::current_num_threads()
    } else {
        1
    }
}

/// How many threads to use when `asked` for that many.
pub(crate) fn threads(asked: usize) -> usize {
    match asked {
        0 => pool_size(),
        _ => asked.min(thread::available_parallelism().map_or(1, usize::from) + 1),
    }
}

/// The helpers at work in this process.
static AT_WORK: AtomicUsize = AtomicUsize::new(0);

/// One of them.
struct Permit;

impl Permit {
    fn within(limit: usize) -> Option<Self> {
        let add = |count| (count < limit).then_some(count + 1);
        AT_WORK.fetch_update(Relaxed, Relaxed, add).ok().map(|_| Self)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        AT_WORK.fetch_sub(1, Relaxed);
    }
}

pub(crate) struct Helpers<'a> {
    /// None is started while the process has this many.
    pub(crate) limit: usize,
    /// Whether work is left.
    pub(crate) is_needed: &'a (dyn Fn() -> bool + Sync),
    /// Does work until none is left.
    pub(crate) help: &'a (dyn Fn() + Sync),
}

impl Helpers<'_> {
    /// Starts up to `count`. This thread starts one, and each of them two more.
    pub(crate) fn start<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, count: usize) {
        if count == 0 || !(self.is_needed)() {
            return;
        }
        let Some(permit) = Permit::within(self.limit) else { return };
        let helper = move || {
            let _permit = permit;
            self.start(scope, count / 2);
            self.start(scope, (count - 1) / 2);
            (self.help)();
        };
        // If the system has no thread to give, the others do its share.
        let _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, helper);
    }
}
