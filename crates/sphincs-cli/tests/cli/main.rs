//! The command, run as users run it.

#![cfg(unix)]

mod adopt;
mod allowances;
mod chains;
mod copies;
mod digests;
mod files;
mod firmware;
mod independent;
mod interrupted;
mod json;
mod keys;
mod large;
mod listings;
mod locks;
mod manifest_scope;
mod manifests;
mod many;
mod mixes;
#[cfg(target_os = "linux")]
mod mounts;
mod new_passphrase;
mod openssl;
mod openssl_chains;
mod passphrases;
mod prehashes;
mod races;
mod record;
#[cfg(target_os = "linux")]
mod resources;
mod secrets;
mod signing;
mod split;
mod stateful;
mod streams;
mod support;
mod trust;
