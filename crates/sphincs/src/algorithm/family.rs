#![cfg_attr(
    not(all(feature = "slh-dsa", feature = "sphincs-256")),
    allow(dead_code, reason = "each family uses its own share of this")
)]

use std::ops::RangeInclusive;

use sphincs_core::slh_dsa::Context;
use sphincs_core::{Node, Signing, TreeCache, TwoPass};
use sphincs_hashes::{Backend, Cpu};

use crate::error::Error;
use crate::message::Message;
use crate::runtime::{Runtime, Threads};
use crate::stream::read_twice;

pub(crate) struct Facts {
    pub(crate) seed_len: usize,
    pub(crate) public_key_len: usize,
    pub(crate) signature_len: RangeInclusive<usize>,
    pub(crate) signatures_log2: u32,
}

/// What every algorithm does. Seeds and public keys have the lengths that its facts give.
pub(crate) trait Family {
    fn name(&self) -> String;

    fn facts(&self) -> Facts;

    fn is_stateful(&self) -> bool {
        false
    }

    /// How many times one computation of a signature reads its message.
    fn passes(&self) -> u64 {
        1
    }

    fn backend(&self, cpu: Cpu) -> Backend;

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8>;

    /// Whether `public` can be a key of this algorithm.
    fn owns(&self, _public: &[u8]) -> bool {
        true
    }

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        context: Context,
        message: &mut Message,
        signature: &[u8],
    ) -> Result<(), Error>;

    /// Verifies each pair of a message and a signature.
    fn verify_many(
        &self,
        cpu: Cpu,
        public: &[u8],
        context: Context,
        signed: &[(&[u8], &[u8])],
    ) -> Vec<Result<(), Error>> {
        let verify = |&(message, signature)| {
            self.verify(cpu, public, context, &mut Message::Bytes(message), signature)
        };
        signed.iter().map(verify).collect()
    }
}

/// A key's top tree.
pub(crate) struct TopTree {
    pub(crate) height: u32,
    /// The levels beneath the root that a loaded key keeps.
    pub(crate) cached_levels: u32,
    /// Whether they take so long to build that the key's file holds the lowest.
    pub(crate) is_stored: bool,
}

/// A loaded secret key.
#[derive(Clone, Copy)]
pub(crate) struct Secret<'a> {
    pub(crate) seed: &'a [u8],
    pub(crate) top: TreeCache<'a>,
    pub(crate) runtime: &'a Runtime,
}

/// How a message is to be signed.
pub(crate) struct Request<'a> {
    pub(crate) context: Context<'a>,
    pub(crate) randomness: Option<Node>,
    pub(crate) redundant: bool,
}

/// What algorithms without a state do.
pub(crate) trait Stateless: Family {
    fn top_tree(&self) -> TopTree;

    /// Builds the top tree, writes its cache and returns its root.
    fn build(&self, cpu: Cpu, seed: &[u8], threads: &mut Threads) -> Result<Node, Error>;

    fn sign(&self, key: Secret, request: &Request, message: &mut Message)
    -> Result<Vec<u8>, Error>;
}

/// A seed or public key, whose length has been checked.
pub(super) fn sized<const LEN: usize>(bytes: &[u8]) -> &[u8; LEN] {
    bytes.try_into().expect("the length was checked")
}

/// The signature of `len` bytes that `sign` writes, if it succeeds.
pub(super) fn written(
    runtime: &Runtime,
    len: usize,
    sign: impl FnOnce(&mut Threads) -> Result<(), sphincs_core::Error>,
) -> Result<Vec<u8>, Error> {
    let mut signature = vec![0; len];
    let result = sign(&mut runtime.workers(&mut signature));
    if result.is_err() {
        zeroize::zeroize_bytes(&mut signature);
    }
    result.map(|()| signature).map_err(Error::of)
}

/// [`written`], for a scheme that reads its message twice.
pub(super) fn sign_in_two_passes<S: TwoPass + Sync>(
    signing: Signing<S>,
    message: &mut Message,
    runtime: &Runtime,
    len: usize,
) -> Result<Vec<u8>, Error> {
    match message {
        Message::Bytes(bytes) => written(runtime, len, |threads| signing.sign(bytes, threads)),
        Message::Pieces(play) => {
            let prepared = read_twice(signing, *play)?.map_err(Error::of)?;
            written(runtime, len, |threads| prepared.sign(threads))
        }
    }
}
