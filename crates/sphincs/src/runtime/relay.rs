//! Passes a stream of bytes to a hash on another thread, whenever the pool has one to spare.

use std::mem;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::pool;
use crate::secret;

/// The bytes that are worth waking the helper for. Each of two buffers holds twice as many.
const BATCH_LEN: usize = 256 * 1024;

/// A helper that gets nothing for this long goes back to the pool, which the stream's own source may
/// be waiting for.
const MAX_IDLE: Duration = Duration::from_millis(10);

type Hash<'a> = &'a mut (dyn FnMut(&[u8]) + Send);

#[derive(Clone, Copy, PartialEq)]
enum Helper {
    Absent,
    Asked,
    Present,
}

struct Queue {
    /// What the helper has yet to take. It does not leave while there is any.
    bytes: Vec<u8>,
    helper: Helper,
    has_ended: bool,
}

struct Shared<'a> {
    hash: Mutex<Hash<'a>>,
    queue: Mutex<Queue>,
    changed: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared<'_> {
    fn help(&self) {
        let mut batch = Vec::new();
        let mut queue = lock(&self.queue);
        queue.helper = Helper::Present;
        loop {
            let is_short = |queue: &mut Queue| queue.bytes.len() < BATCH_LEN && !queue.has_ended;
            let waited = self.changed.wait_timeout_while(queue, MAX_IDLE, is_short);
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            if queue.bytes.is_empty() {
                queue.helper = Helper::Absent;
                return;
            }
            mem::swap(&mut queue.bytes, &mut batch);
            drop(queue);
            self.changed.notify_one();
            lock(&self.hash)(&batch);
            batch.clear();
            queue = lock(&self.queue);
        }
    }
}

/// The caller's end. It waits only for a helper that is hashing.
pub(crate) struct Relay<'a, 'h> {
    shared: &'a Shared<'h>,
    ask: &'a dyn Fn(),
}

impl Relay<'_, '_> {
    /// Copies the start of `piece` for the helper, and returns how many bytes that is: none if there
    /// is no helper. One is then asked for.
    pub(crate) fn offer(&self, piece: &[u8]) -> usize {
        let Shared { queue, changed, .. } = self.shared;
        let is_full = |queue: &mut Queue| queue.bytes.len() >= 2 * BATCH_LEN;
        let waited = changed.wait_while(lock(queue), is_full);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.helper != Helper::Present {
            let was_absent = mem::replace(&mut queue.helper, Helper::Asked) == Helper::Absent;
            drop(queue);
            if was_absent {
                (self.ask)();
            }
            return 0;
        }
        let before = queue.bytes.len();
        let room = 2 * BATCH_LEN - before;
        let len = piece.len().min(room);
        queue.bytes.reserve_exact(room);
        queue.bytes.extend_from_slice(&piece[..len]);
        drop(queue);
        if before < BATCH_LEN && before + len >= BATCH_LEN {
            changed.notify_one();
        }
        len
    }

    /// The hash, for bytes that were refused. It has had all that came before them.
    pub(crate) fn with_hash(&self, feed: impl FnOnce(Hash)) {
        feed(*lock(&self.shared.hash));
    }
}

impl Drop for Relay<'_, '_> {
    fn drop(&mut self) {
        lock(&self.shared.queue).has_ended = true;
        self.shared.changed.notify_one();
    }
}

/// Runs `lead` with a relay to `hash`, which has had every byte when this returns.
pub(crate) fn relay(hash: Hash, lead: &mut dyn FnMut(&Relay)) {
    let queue = Queue { bytes: Vec::new(), helper: Helper::Absent, has_ended: false };
    let shared =
        &Shared { hash: Mutex::new(hash), queue: Mutex::new(queue), changed: Condvar::new() };
    let help = &|| secret::wiping(|| shared.help());
    pool::with_help_on_call(help, |ask| lead(&Relay { shared, ask }));
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    #[test]
    fn bytes_keep_their_order_while_helpers_come_and_go() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let piece = &Vec::from_iter((0..5 * BATCH_LEN).map(|i| (i % 251) as u8));
        let mut hashed = Vec::new();
        let mut sent = Vec::new();
        let lead = &mut |relay: &Relay| {
            for round in 0..3 {
                let mut relayed = 0;
                while relayed < piece.len() {
                    let rest = &piece[relayed + round..];
                    let len = relay.offer(rest);
                    if len == 0 {
                        relay.with_hash(|hash| hash(&rest[..1]));
                    }
                    sent.extend_from_slice(&rest[..len.max(1)]);
                    relayed += if len == rest.len() { piece.len() } else { len };
                }
                // Only the helper's thread is there to run this.
                let (done, wait) = mpsc::channel();
                rayon::spawn(move || done.send(thread::current().id()).unwrap());
                assert_ne!(wait.recv().unwrap(), thread::current().id());
            }
        };
        pool.install(|| relay(&mut |bytes| hashed.extend_from_slice(bytes), lead));
        assert!(hashed == sent);
    }
}
