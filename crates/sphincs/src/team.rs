//! The threads that work on one key or signature, and the memory that they use.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use sphincs_core::flow::{Desk, Sink, Workers};
use sphincs_core::hash::Node;

use crate::{Runtime, secret};

/// Working memory that is wiped afterwards, together with the stack on which kernels have spilled.
pub(crate) struct Scratch(pub(crate) Vec<Node>);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(vec![Node::default(); Desk::FAST])
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.0.fill(Node::default());
        zeroize::optimization_barrier(self.0.as_slice());
        secret::wipe_stack();
    }
}

/// The buffer that all threads write to, and their progress.
struct Output<'a> {
    bytes: Mutex<&'a mut [u8]>,
    runtime: &'a Runtime,
    done: AtomicU64,
    total: Option<u64>,
}

impl Sink for &Output<'_> {
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner).put(offset, bytes);
    }

    fn progress(&mut self, leaves: usize) {
        if let (Some(total), Some(report)) = (self.total, &self.runtime.progress) {
            report((self.done.fetch_add(leaves as u64, Relaxed) + leaves as u64).min(total), total);
        }
    }
}

struct Team<'a> {
    scratch: Scratch,
    output: &'a Output<'a>,
}

impl Runtime {
    /// Runs `work` on this runtime's threads, with `bytes` as its sink. Progress is reported if
    /// the number of `leaves` to build is given.
    pub(crate) fn work<R>(
        &self,
        bytes: &mut [u8],
        leaves: Option<u64>,
        work: impl FnOnce(&mut dyn Workers) -> R,
    ) -> R {
        let output = &Output {
            bytes: Mutex::new(bytes),
            runtime: self,
            done: AtomicU64::new(0),
            total: leaves,
        };
        work(&mut Team { scratch: Scratch::new(), output })
    }
}

impl Workers for Team<'_> {
    fn desk(&mut self) -> Desk<'_> {
        Desk { scratch: &mut self.scratch.0, sink: &mut self.output }
    }

    fn appetite(&self) -> usize {
        match self.output.runtime.threads {
            1 => 1,
            threads => 16 * threads,
        }
    }

    #[cfg(feature = "rayon")]
    fn map(
        &mut self,
        count: usize,
        job: &sphincs_core::flow::Job,
        take: &mut sphincs_core::flow::Take,
    ) {
        use std::sync::OnceLock;
        use std::sync::atomic::AtomicUsize;

        let output = self.output;
        let helpers = output.runtime.threads.min(count) - 1;
        if helpers == 0 {
            return self.desk().map(count, job, take);
        }
        let (results, next) = (vec![OnceLock::new(); count], AtomicUsize::new(0));
        let do_one = |desk: &mut Desk| {
            let i = next.fetch_add(1, Relaxed);
            results.get(i).is_some_and(|result| result.set(job(i, desk)).is_ok())
        };
        let (desk, mut taken) = (&mut self.desk(), 0);
        let mut take_ready = |desk: &mut Desk| {
            while let Some(&node) = results.get(taken).and_then(OnceLock::get) {
                take(taken, node, desk);
                taken += 1;
            }
        };
        let help = || {
            let mut scratch = Scratch::new();
            let mut sink = output;
            while do_one(&mut Desk { scratch: &mut scratch.0, sink: &mut sink }) {}
        };
        // The caller works too, so nothing waits for a thread to wake, and takes results between
        // its jobs, so little is left for it to do alone.
        crate::helpers::with_help(helpers, help, || {
            while do_one(desk) {
                take_ready(desk);
            }
        });
        take_ready(desk);
    }
}
