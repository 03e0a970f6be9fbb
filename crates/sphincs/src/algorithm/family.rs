#![cfg_attr(
    not(all(feature = "slh-dsa", feature = "sphincs-256")),
    allow(dead_code, reason = "each family uses its own share of this")
)]

use std::ops::RangeInclusive;
use std::sync::Arc;

use sphincs_core::slh_dsa::Context;
use sphincs_core::{Claim, Node, Signing, Slice, TreeCache, TreeStore, TwoPass};
use sphincs_hashes::{Backend, Cpu};

use super::cache::Cache;
use super::passes;
use super::redundant::confirmed;
use crate::error::{Error, ErrorKind};
use crate::message::{Message, Pending};
use crate::runtime::{Runtime, Threads};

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

    /// What the key `public` repeats of its seed, if it is stateful.
    fn public_seed<'a>(&self, _public: &'a [u8]) -> Option<&'a [u8]> {
        None
    }

    /// Starts on the message of a signature whose length has been checked.
    fn verifying(&self, cpu: Cpu, context: Context, kept: Kept) -> Result<Pending<()>, Error>;

    /// Verifies a `batch` side by side. It is quickest with each key's signatures in a row.
    fn verify_all(&self, cpu: Cpu, context: Context, batch: &[Signed]) -> Vec<Result<(), Error>>;
}

/// What a verifier keeps while its message arrives.
pub(crate) struct Kept {
    pub(crate) public: Vec<u8>,
    pub(crate) signature: Arc<Vec<u8>>,
}

impl Kept {
    /// The signature's last `len` bytes.
    pub(super) fn rest(&self, len: usize) -> Slice<'_> {
        Slice::new(&self.signature[self.signature.len() - len..])
    }
}

/// A message with its signature and its key.
#[derive(Clone, Copy)]
pub(crate) struct Signed<'a> {
    pub(crate) public: &'a [u8],
    pub(crate) message: &'a [u8],
    pub(crate) signature: &'a [u8],
}

pub(crate) type Outcome<T = ()> = Result<T, sphincs_core::Error>;

/// A scheme's `verify_claims`.
type VerifyClaims<'a> = &'a mut dyn FnMut(&[Claim], &mut dyn FnMut(Outcome)) -> Outcome;

/// The verdict on each signature: why it made no claim, or what `verify` finds of its claim.
pub(super) fn settled(claims: &[Outcome<Claim>], verify: VerifyClaims) -> Vec<Result<(), Error>> {
    let made = Vec::from_iter(claims.iter().flatten().copied());
    let mut found = Vec::with_capacity(made.len());
    verify(&made, &mut |verdict| found.push(verdict)).expect("the scratch memory is enough");
    let mut found = found.into_iter();
    let mut next = || found.next().expect("each claim has a verdict");
    claims.iter().map(|claim| claim.and_then(|_| next()).map_err(Error::of)).collect()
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
    pub(crate) cache: Option<&'a Cache>,
    pub(crate) runtime: &'a Runtime,
}

/// One computation of a signature, through the key's cache if it has one.
type Compute<'a> = &'a mut dyn FnMut(Option<&mut dyn TreeStore>) -> Result<Vec<u8>, Error>;

impl Secret<'_> {
    /// The signature that `compute` gives, [`confirmed`] if `redundant`. Only then does the cache
    /// keep the trees that were built for it.
    pub(super) fn sign(&self, redundant: bool, compute: Compute) -> Result<Vec<u8>, Error> {
        let Some(cache) = self.cache else { return confirmed(redundant, &mut || compute(None)) };
        let mut visit = cache.visit(redundant);
        let signature = confirmed(redundant, &mut || compute(Some(&mut visit)));
        match signature.as_ref().map_err(Error::kind) {
            Ok(_) => visit.keep(),
            Err(ErrorKind::Fault) => visit.evict(),
            Err(_) => {}
        }
        signature
    }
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

    /// The cache above its stored `lowest` level.
    fn complete(&self, _runtime: &Runtime, _seed: &[u8], _lowest: &[Node]) -> Outcome<Vec<Node>> {
        Err(sphincs_core::Error::WrongLength)
    }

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
pub(super) fn sign_in_two_passes<S: TwoPass<HMsg: Send, Digest: Send> + Sync>(
    signing: Signing<S>,
    message: &mut Message,
    store: Option<&mut dyn TreeStore>,
    runtime: &Runtime,
    len: usize,
) -> Result<Vec<u8>, Error> {
    let prepared = passes::prepare(signing, message, runtime)?;
    written(runtime, len, |threads| prepared.sign_with(store, threads))
}
