//! The command, run as users run it.

#![cfg(unix)]

mod files;
mod interrupted;
mod keys;
mod large;
mod listings;
mod many;
mod openssl;
mod passphrases;
mod races;
#[cfg(target_os = "linux")]
mod resources;
mod secrets;
mod signing;
mod stateful;
mod streams;
mod support;
