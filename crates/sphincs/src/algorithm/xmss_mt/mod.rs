//! XMSS and XMSS^MT.

pub(crate) mod names;
mod operations;
