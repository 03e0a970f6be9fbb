//! A forked child is another process, even if its id does not show it.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use sphincs_hashes::process::Process;

/// Whether `check` holds in the child that `fork` makes.
fn holds_in_child(fork: fn() -> libc::pid_t, check: impl FnOnce() -> bool) -> bool {
    let child = fork();
    assert!(child >= 0);
    if child == 0 {
        // SAFETY: it ends the child, and runs nothing of the parent's.
        unsafe { libc::_exit(i32::from(!check())) }
    }
    let mut status = -1;
    // SAFETY: `status` is a place to write to.
    unsafe { libc::waitpid(child, &mut status, 0) };
    status == 0
}

fn library_fork() -> libc::pid_t {
    // SAFETY: the children here take no lock and allocate nothing.
    unsafe { libc::fork() }
}

/// It runs none of the C library's handlers.
fn bare_clone() -> libc::pid_t {
    // SAFETY: with only a signal for its flags, and no stack, `clone` is a fork.
    unsafe { libc::syscall(libc::SYS_clone, libc::SIGCHLD, 0, 0, 0, 0) as libc::pid_t }
}

#[test]
fn a_child_and_a_grandchild_differ_from_their_ancestors_whatever_their_ids() {
    let current = || Process::current().without_id();
    let parent = current();
    for fork in [library_fork, bare_clone] {
        assert!(holds_in_child(fork, || {
            let child = current();
            let is_new = || current() != parent && current() != child;
            child != parent && holds_in_child(fork, is_new) && child == current()
        }));
        assert_eq!(current(), parent);
    }
}
