//! Works on several items at once, and hands over the results in the order of the items.

use std::collections::VecDeque;
use std::iter;
use std::sync::Mutex;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use crate::args::STACK_SIZE;
use crate::signals;

/// How many items each thread may be ahead, so that a slow one does not stop the others at once.
const WINDOW_PER_THREAD: usize = 4;

/// Gives `consume` the results of `work` on each of `items`.
///
/// `work` runs on up to `threads` new threads, which get no signals, and only a few items ahead of
/// the result that was taken last. `items` and `consume` stay on this thread, which also does the
/// work if it is to be the only one, or if no other can be started.
pub fn map<T: Send, R: Send, O>(
    mut items: impl Iterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = R>) -> O,
) -> O {
    let (tasks, queue) = mpsc::channel::<(T, SyncSender<R>)>();
    let queue = Mutex::new(queue);
    let next_task = || queue.lock().ok()?.recv().ok();
    let serve = || iter::from_fn(next_task).for_each(|(item, result)| _ = result.send(work(item)));
    thread::scope(|scope| {
        // Dropped when `consume` returns or panics, which ends the threads.
        let tasks = tasks;
        let start = |_: &usize| {
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, serve).is_ok()
        };
        let wanted = if threads > 1 { threads } else { 0 };
        let started = signals::deferred(|| (0..wanted).take_while(start).count());
        if started == 0 {
            return consume(&mut items.map(&work));
        }
        let mut pending = VecDeque::new();
        consume(&mut iter::from_fn(|| {
            for item in items.by_ref().take(started * WINDOW_PER_THREAD - pending.len()) {
                let (result, receiver) = mpsc::sync_channel(1);
                tasks.send((item, result)).expect("the queue outlives the threads");
                pending.push_back(receiver);
            }
            Some(pending.pop_front()?.recv().expect("a thread panicked"))
        }))
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::panic;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_when_the_first_is_done_last() {
        let barrier = Barrier::new(2);
        let work = |item| {
            if item == 0 || item == 5 {
                barrier.wait();
            }
            2 * item
        };
        assert!(map(0..100, 2, work, |results| results.eq((0..200).step_by(2))));
    }

    #[test]
    fn only_a_window_of_endless_items_is_taken_ahead() {
        let taken = Cell::new(0);
        let items = (0..).inspect(|_| taken.set(taken.get() + 1));
        assert_eq!(map(items, 3, |item| item, |results| results.nth(50)), Some(50));
        assert_eq!(taken.get(), 50 + 3 * WINDOW_PER_THREAD);
    }

    #[test]
    fn a_single_thread_is_the_callers() {
        let worker = map(0..1, 1, |_| thread::current().id(), |results| results.next());
        assert_eq!(worker, Some(thread::current().id()));
    }

    #[test]
    fn a_panic_reaches_the_caller() {
        let work = |item| assert!(item < 3);
        assert!(panic::catch_unwind(|| map(0..100, 2, work, |results| results.count())).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn the_threads_get_no_signals() {
        use nix::sys::signal::{SigSet, Signal};

        let is_deaf = |_| SigSet::thread_get_mask().unwrap().contains(Signal::SIGTERM);
        assert_eq!(map(0..2, 2, is_deaf, |results| results.collect::<Vec<_>>()), [true; 2]);
        assert!(!is_deaf(0));
    }
}
