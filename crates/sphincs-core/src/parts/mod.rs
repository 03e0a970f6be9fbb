//! The building blocks that the schemes share.

pub mod bds;
mod bits;
mod chains;
pub mod crown;
mod few_time;
pub mod fors;
pub mod horst;
pub mod hypertree;
pub mod ltree;
pub mod merkle;
pub mod octopus;
pub mod path;
pub mod porst;
pub mod winternitz;

pub use bits::BitOrder;
