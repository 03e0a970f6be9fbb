//! Joins each scheme of `sphincs-core` to its suite of `sphincs-hashes`, behind two traits.

pub(crate) mod gravity;
mod plus;
mod sphincs256;
pub(crate) mod xmss;

use std::ops::RangeInclusive;

use sphincs_core::flow::{Failure, Message, Prefixed, Workers};
use sphincs_core::hash::Node;
use sphincs_core::parts::crown::Crown;
use sphincs_core::parts::hypertree::Top;
use sphincs_hashes::backend::{Backend, Cpu};

use crate::{Error, Options, Runtime};

pub(crate) struct Facts {
    pub(crate) seed_len: usize,
    pub(crate) public_key_len: usize,
    pub(crate) signature_len: RangeInclusive<usize>,
    pub(crate) signatures_log2: u32,
}

/// What every algorithm does. Seeds and public keys have the lengths that its facts give.
pub(crate) trait Family {
    fn facts(&self) -> Facts;

    fn backend(&self, cpu: Cpu) -> Backend;

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8>;

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<(), Failure>;

    /// Verifies each pair of a message, which follows `prefix`, and a signature.
    fn verify_many(
        &self,
        cpu: Cpu,
        public: &[u8],
        prefix: &[u8],
        signed: &[(&[u8], &[u8])],
    ) -> Vec<Result<(), Failure>> {
        let verify = |&(mut message, signature)| {
            self.verify(cpu, public, &mut Prefixed(&[prefix], &mut message), signature)
        };
        signed.iter().map(verify).collect()
    }
}

/// What algorithms without a state do.
pub(crate) trait Stateless: Family {
    /// The part of the top tree that a loaded key keeps.
    fn crown(&self) -> Crown;

    /// Builds the top tree, and writes its crown.
    fn build(&self, cpu: Cpu, seed: &[u8], workers: &mut dyn Workers) -> Node;

    fn sign(
        &self,
        runtime: &Runtime,
        seed: &[u8],
        top: Top,
        options: &Options,
        message: &mut dyn Message,
    ) -> Result<Vec<u8>, Error>;
}

/// A seed or public key whose length is a multiple of 32, as nodes.
fn nodes(bytes: &[u8]) -> &[Node] {
    bytes.as_chunks().0
}

/// The signature of `len` bytes that `sign` writes, if it succeeds.
fn signature(
    runtime: &Runtime,
    len: usize,
    sign: impl FnOnce(&mut dyn Workers) -> Result<(), Failure>,
) -> Result<Vec<u8>, Error> {
    let mut signature = vec![0; len];
    let result = runtime.work(&mut signature, None, sign);
    if result.is_err() {
        zeroize::zeroize_bytes(&mut signature);
    }
    result.map(|()| signature).map_err(Error::failure)
}
