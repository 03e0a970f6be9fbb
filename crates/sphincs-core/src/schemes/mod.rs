//! The signature schemes. Each knows its specification, and nothing about vectors or threads.

pub mod gravity;
pub mod gravity_batch;
pub mod slh_dsa;
pub mod sphincs256;
pub mod xmss_mt;
