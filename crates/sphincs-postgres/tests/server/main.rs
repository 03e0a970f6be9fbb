//! The store against real servers, which each test starts for itself.
//!
//! They need PostgreSQL's programs on `PATH`, so they are ignored unless `.ci/run postgres` runs them.

#![cfg(target_os = "linux")]

mod chaos;
mod cluster;
mod copies;
mod durability;
mod sharing;
mod support;
