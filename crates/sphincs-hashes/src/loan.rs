//! Lends borrowed work to other threads, and takes it back without waiting for those that have not
//! begun. A pool's own scope would wait for them all.
//!
//! It is no hash: the `sphincs` crate needs it for its threads, and may not use `unsafe` itself.

#![allow(unsafe_code)]

extern crate std;

use std::sync::{Arc, PoisonError, RwLock, TryLockError};

type Work<'a> = &'a (dyn Fn() + Sync);

/// How often the lender yields before it sleeps. Borrowers are about to finish, and waking a thread
/// takes longer than most of their jobs.
const MAX_YIELDS: usize = 200;

/// A claim on some work, which may outlive it.
#[derive(Clone)]
pub struct Loan(Arc<RwLock<Option<Work<'static>>>>);

impl Loan {
    /// Does the work, unless it has been taken back.
    pub fn run(&self) {
        if let Ok(lent) = self.0.try_read()
            && let Some(work) = *lent
        {
            work();
        }
    }
}

/// Takes the work back when it is dropped, once nobody is doing it.
struct Recall(Loan);

impl Drop for Recall {
    fn drop(&mut self) {
        let lock = &self.0.0;
        for _ in 0..MAX_YIELDS {
            match lock.try_write() {
                Ok(mut lent) => return *lent = None,
                Err(TryLockError::WouldBlock) => std::thread::yield_now(),
                Err(TryLockError::Poisoned(_)) => break,
            }
        }
        *lock.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Lends `work` for as long as `meanwhile` runs, and then waits only for those who are doing it.
pub fn lend<R>(work: Work, meanwhile: impl FnOnce(&Loan) -> R) -> R {
    // SAFETY: the reference is used only in `Loan::run`, under the read lock. `recall` removes it
    // under the write lock before this function returns or unwinds, so it never outlives `work`.
    // `meanwhile` sees only the `Loan`, and cannot keep `recall` from being dropped.
    let work = unsafe { core::mem::transmute::<Work, Work<'static>>(work) };
    let recall = Recall(Loan(Arc::new(RwLock::new(Some(work)))));
    meanwhile(&recall.0)
}
