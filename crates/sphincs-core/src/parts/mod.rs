//! The building blocks that the schemes share.

pub(crate) mod auth_path;
pub(crate) mod bds;
mod bits;
pub(crate) mod chains;
pub(crate) mod claim;
mod few_time;
pub(crate) mod fold;
pub(crate) mod fors;
pub(crate) mod horst;
pub(crate) mod hypertree;
pub(crate) mod layout;
pub(crate) mod ltree;
pub(crate) mod merkle;
pub(crate) mod octopus;
pub(crate) mod porst;
pub(crate) mod secret_trees;
pub(crate) mod traversal;
pub(crate) mod tree_cache;
pub(crate) mod tree_store;
pub(crate) mod winternitz;

pub(crate) use bits::BitOrder;
