#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(test)]
extern crate std;

pub mod conformance;
mod error;
mod flow;
pub mod gravity;
mod hash;
mod index;
pub mod lms;
mod parts;
pub mod slh_dsa;
pub mod sphincs256;
mod two_pass;
pub mod xmss_mt;

pub use error::Error;
pub use flow::{
    Digesting, Discard, Job, Pieces, Seek, Sink, Slice, Source, Take, Workers, Workspace,
};
pub use hash::{
    Address, Addresses, Function, InTurn, Kind, MessageHash, Node, Schedule, Seeds, ShortHash, Task,
};
pub use index::Index;
pub use parts::bds::KnownLeaves;
pub use parts::claim::Claim;
pub use parts::layout::Layout;
pub use parts::traversal::SignedRoot;
pub use parts::tree_cache::TreeCache;
pub use parts::tree_store::TreeStore;
pub use two_pass::{FirstPass, Prepared, SecondPass, Signing, TwoPass};
