//! The command, run as users run it.

#![cfg(unix)]

mod files;
mod keys;
mod large;
mod listings;
mod openssl;
mod signing;
mod stateful;
mod support;
