//! Tells a process from the copies of it that `fork` makes.
//!
//! The `sphincs` crate uses it for stateful keys. It is here because it needs `unsafe`, which that
//! crate forbids.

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

    use core::ptr::{from_ref, null_mut};
    pub use std::process::id;
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicPtr, AtomicUsize};

    /// The highest generation so far. A child inherits it, so its own is higher than any ancestor's.
    static HIGHEST: AtomicUsize = AtomicUsize::new(0);

    /// A number that differs from that of every process from which this one was forked.
    pub fn generation() -> usize {
        let own = wiped_by_fork();
        if own.load(SeqCst) == 0 {
            // If threads race, the first one's number stays.
            let _ = own.compare_exchange(0, HIGHEST.fetch_add(1, SeqCst) + 1, SeqCst, SeqCst);
        }
        own.load(SeqCst)
    }

    /// A word that is zero in a forked child. It is set up without a lock, which a child could inherit
    /// locked. If threads race, each sets one up, and all then use the first.
    fn wiped_by_fork() -> &'static AtomicUsize {
        static WORD: AtomicPtr<AtomicUsize> = AtomicPtr::new(null_mut());
        static ORDINARY: AtomicUsize = AtomicUsize::new(0);

        fn word() -> Option<&'static AtomicUsize> {
            // SAFETY: the pointer is null, or was made from a `&'static AtomicUsize`.
            unsafe { WORD.load(SeqCst).as_ref() }
        }
        // The C library's `fork` calls it, for kernels that wipe nothing themselves.
        extern "C" fn wipe() {
            word().inspect(|word| word.store(0, SeqCst));
        }

        word().unwrap_or_else(|| {
            // SAFETY: the handler only loads and stores atomics, which a forked child may do.
            unsafe { libc::pthread_atfork(None, None, Some(wipe)) };
            let new = wiped_by_kernel().unwrap_or(&ORDINARY);
            let _ = WORD.compare_exchange(null_mut(), from_ref(new).cast_mut(), SeqCst, SeqCst);
            word().unwrap_or(new)
        })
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
            let page = libc::mmap(null_mut(), len, access, kind, -1, 0);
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
