//! Lets a program see that it waits for a lock.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

/// It gets the path of a file that someone else has locked, and a function that waits for the lock.
pub type WaitHook = fn(&Path, &mut dyn FnMut());

static HOOK: OnceLock<WaitHook> = OnceLock::new();

/// Has `hook` run around every wait for a file's lock in this process, so that a program can say what
/// it waits for. A lock that is free does not call it. Only the first hook that is set counts.
pub fn set_wait_hook(hook: WaitHook) {
    let _ = HOOK.set(hook);
}

/// Runs `lock` exactly once: inside the hook, or afterwards if the hook never calls it.
pub(super) fn wait(path: &Path, lock: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let mut outcome = None;
    if let Some(hook) = HOOK.get() {
        hook(path, &mut || _ = outcome.get_or_insert_with(&lock));
    }
    outcome.unwrap_or_else(lock)
}
