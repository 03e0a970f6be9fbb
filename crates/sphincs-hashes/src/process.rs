//! Tells a process from the copies of it that `fork` makes.
//!
//! It is no hash: the `sphincs` crate needs it for stateful keys, and may not use `unsafe` itself.

#![allow(unsafe_code)]

/// The process in which a value was made.
///
/// A process id alone would not do. A child in a new PID namespace can have its parent's id, and a
/// later descendant can get the id of an ancestor that has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process {
    id: u32,
    generation: usize,
}

impl Process {
    /// This process.
    pub fn current() -> Self {
        #[cfg(unix)]
        return Self { id: unix::id(), generation: unix::generation() };
        // Nothing else forks.
        #[cfg(not(unix))]
        Self { id: 0, generation: 0 }
    }

    /// Whether it is this process, and not one from which this one was forked.
    pub fn is_current(self) -> bool {
        self == Self::current()
    }

    /// The same process without its id, to test what tells processes of one id apart.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub fn without_id(self) -> Self {
        Self { id: 0, ..self }
    }
}

#[cfg(unix)]
mod unix {
    extern crate std;

    pub use std::process::id;
    use std::sync::LazyLock;
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    /// The highest generation so far. A child inherits it, so its own is higher than any ancestor's.
    static HIGHEST: AtomicUsize = AtomicUsize::new(0);

    /// This process's generation, or zero until it asks for one. A fork sets it to zero in the child.
    static OWN: LazyLock<&AtomicUsize> = LazyLock::new(|| {
        static ORDINARY: AtomicUsize = AtomicUsize::new(0);
        wiped_by_kernel().unwrap_or(&ORDINARY)
    });

    /// Has the C library's `fork` wipe the generation, for kernels that cannot.
    static HANDLER: LazyLock<libc::c_int> = LazyLock::new(|| {
        extern "C" fn wipe() {
            OWN.store(0, SeqCst);
        }
        LazyLock::force(&OWN);
        // SAFETY: `OWN` is ready, so the handler is one atomic store, which a forked child may do.
        unsafe { libc::pthread_atfork(None, None, Some(wipe)) }
    });

    /// A number that differs from that of every process from which this one was forked.
    pub fn generation() -> usize {
        LazyLock::force(&HANDLER);
        if OWN.load(SeqCst) == 0 {
            // If threads race, the first one's number stays.
            let _ = OWN.compare_exchange(0, HIGHEST.fetch_add(1, SeqCst) + 1, SeqCst, SeqCst);
        }
        OWN.load(SeqCst)
    }

    /// A word that Linux zeroes in every child, also one of a bare `clone`, which runs no handlers.
    #[cfg(target_os = "linux")]
    fn wiped_by_kernel() -> Option<&'static AtomicUsize> {
        let len = size_of::<AtomicUsize>();
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a new anonymous mapping touches no memory that is in use. It is aligned to a page,
        // zeroed and never unmapped, so it holds an atomic for the rest of the program.
        unsafe {
            let page = libc::mmap(core::ptr::null_mut(), len, access, kind, -1, 0);
            let is_wiped =
                page != libc::MAP_FAILED && libc::madvise(page, len, libc::MADV_WIPEONFORK) == 0;
            is_wiped.then(|| AtomicUsize::from_ptr(page.cast()))
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn wiped_by_kernel() -> Option<&'static AtomicUsize> {
        None
    }
}
