//! What the command does while another program has a lock that it needs.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{notes, signals};

/// Signers that share a key wait for far less than this.
const PATIENCE: Duration = Duration::from_secs(2);

/// Runs `wait`, and names the locked file at `path` if that takes long. Ctrl-C ends the wait, even
/// where signals are otherwise deferred.
pub fn for_lock(path: &Path, wait: &mut dyn FnMut()) {
    let (done, is_done) = mpsc::channel::<()>();
    let tell = move || {
        if is_done.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            let name = notes::escaped(path);
            notes::note(&format!(
                "sphincs: waiting for another program to release its lock on {name}"
            ));
        }
    };
    thread::scope(|scope| {
        // Without a thread, the wait is only silent.
        let _ = signals::deferred(|| thread::Builder::new().spawn_scoped(scope, tell));
        signals::allowed(wait);
        drop(done);
    });
}
