//! The command, run as users run it.

#![cfg(unix)]

mod digests;
mod files;
mod independent;
mod interrupted;
mod json;
mod keys;
mod large;
mod listings;
mod manifests;
mod many;
mod new_passphrase;
mod openssl;
mod passphrases;
mod races;
#[cfg(target_os = "linux")]
mod resources;
mod secrets;
mod signing;
mod split;
mod stateful;
mod streams;
mod support;
mod trust;
