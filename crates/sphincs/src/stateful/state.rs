//! An XMSS^MT secret key with its position, and nothing that keeps it from being used twice.

use sphincs_core::flow::{Desk, Message};
use sphincs_core::hash::Node;
use sphincs_core::parts::hypertree::Hypertree;
use sphincs_core::schemes::xmss_mt::XmssMt;
use sphincs_hashes::suites::xmss::{self, PrfSecrets, Seeded};
use zeroize::{Zeroize, Zeroizing};

use crate::algorithm::Scheme;
use crate::keyfile::{Document, own};
use crate::team::Scratch;
use crate::{
    Algorithm, Error, ErrorKind, KeyKind, Options, Runtime, Signature, VerifyingKey, secret, seed,
};

/// A key and its state, in memory.
pub struct State {
    set: XmssMt,
    /// `SK_SEED`, `SK_PRF` and `PUB_SEED`.
    seed: Zeroizing<Vec<Node>>,
    root: Node,
    /// The next index to use; `2^h` once the key is spent.
    index: u64,
    /// The traversal's nodes.
    cache: Vec<u8>,
}

/// The right to sign one message, at an index that its [`State`] has left behind.
pub(crate) struct OneTimeKey(State);

fn set_of(algorithm: Algorithm) -> Result<XmssMt, Error> {
    match algorithm.0 {
        Scheme::Xmss(set) => Ok(set),
        _ => Err(Error::input(format!("{algorithm} has no state, so its key is a SigningKey"))),
    }
}

impl State {
    fn with_hypertree<R>(&self, runtime: &Runtime, work: impl FnOnce(&Hypertree) -> R) -> R {
        secret::wiping(|| {
            let seeded = Seeded::new(&self.seed[2]);
            let secrets = &PrfSecrets::new(runtime.cpu, &self.seed[0], &self.seed[2]);
            #[cfg(test)]
            let secrets = &crate::fault::tests::Glitching(secrets);
            work(&Hypertree {
                shape: &self.set.shape(),
                lanes: &seeded.hasher(runtime.cpu),
                secrets,
            })
        })
    }

    /// The key of `seed`, ready to sign at `index`, which is below `2^h`.
    pub fn new(
        algorithm: Algorithm,
        seed: &[u8],
        index: u64,
        runtime: &Runtime,
    ) -> Result<Self, Error> {
        let set = set_of(algorithm)?;
        seed::check(algorithm, seed)?;
        let seed = seed.as_chunks().0.to_vec().into();
        let state = Self { set, seed, root: Node::default(), index, cache: Vec::new() };
        let mut cache = vec![0; size_of::<Node>() * set.cache_len()];
        let leaves = u64::from(set.layers) << set.shape().height;
        let root = state.with_hypertree(runtime, |hypertree| {
            runtime.work(&mut cache, Some(leaves), |workers| set.build(hypertree, index, workers))
        });
        set.begin(cache.as_chunks_mut().0);
        Ok(Self { root, cache, ..state })
    }

    /// Reads a key file. It may name the `expected` algorithm even if that is a test's own.
    pub(crate) fn decode(file: &[u8], expected: Option<Algorithm>) -> Result<Self, Error> {
        secret::wiping(|| {
            let document = Document::parse(file, |kind| kind == KeyKind::Stateful)?;
            if document.kind != KeyKind::Stateful {
                return Err(document.instead_of("a stateful secret key"));
            }
            let (name, body) = own::read_header(&document.binary, KeyKind::Stateful)?;
            let expected = expected.filter(|algorithm| algorithm.to_string() == name);
            let set = set_of(expected.map_or_else(|| own::algorithm(name), Ok)?)?;
            let (checked, rest) =
                own::read_checked(&document.binary, body, 96 + 32 + 8 + 32 * set.cache_len())?;
            let nodes = checked.as_chunks().0;
            let index = u64::from_be_bytes(checked[128..].as_chunks().0[0]);
            if !rest.is_empty() || index > 1 << set.height {
                return Err(Error::damaged("its length or its index is out of range"));
            }
            let seed = nodes[..3].to_vec().into();
            Ok(Self { set, seed, root: nodes[3], index, cache: checked[136..].to_vec() })
        })
    }

    pub(super) fn document(&self, version: u8) -> Document {
        let parts = [self.seed.as_flattened(), &self.root, &self.index.to_be_bytes(), &self.cache];
        own::write(version, KeyKind::Stateful, Algorithm(Scheme::Xmss(self.set)), &parts, &[])
    }

    /// The key file.
    pub fn encode(&self) -> Zeroizing<String> {
        secret::wiping(|| self.document(own::newest_version(KeyKind::Stateful)).to_pem())
    }

    /// `file`, from which an earlier state was decoded, with this one in its place.
    pub(super) fn encode_into(&self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        secret::wiping(|| self.document(own::newest_version(KeyKind::Stateful)).replacing(file))
    }

    /// The public key.
    pub fn verifying_key(&self, runtime: &Runtime) -> VerifyingKey {
        let algorithm = Algorithm(Scheme::Xmss(self.set));
        VerifyingKey::new(
            algorithm,
            algorithm.family().public_key(self.seed.as_flattened(), &self.root),
            runtime,
        )
    }

    /// Signatures left.
    pub fn remaining(&self) -> u64 {
        (1 << self.set.height) - self.index
    }

    /// Moves to the next index, and returns the key of the one that it was at.
    pub(crate) fn take(
        &mut self,
        options: &Options,
        runtime: &Runtime,
    ) -> Result<OneTimeKey, Error> {
        if self.remaining() == 0 {
            return Err(Error::new(
                ErrorKind::Exhausted,
                format!("the key is spent: it has made all its 2^{} signatures", self.set.height),
            ));
        }
        let next = options.confirmed(|| {
            let mut cache = self.cache.clone();
            self.with_hypertree(runtime, |hypertree| {
                let nodes = cache.as_chunks_mut().0;
                self.set.advance(hypertree, nodes, self.index, &mut Scratch::new().0);
            });
            Ok(cache)
        })?;
        let cache = std::mem::replace(&mut self.cache, next);
        let taken = Self { seed: self.seed.clone(), cache, ..*self };
        self.index += 1;
        Ok(OneTimeKey(taken))
    }

    /// Signs, and moves to the next index.
    pub fn sign(
        &mut self,
        message: &mut dyn Message,
        runtime: &Runtime,
    ) -> Result<Signature, Error> {
        let options = &Options::default();
        self.take(options, runtime)?.sign(message, options, runtime)
    }
}

impl OneTimeKey {
    /// Signs `message`, and checks that the signature leads to the public root.
    pub(crate) fn sign(
        self,
        message: &mut dyn Message,
        options: &Options,
        runtime: &Runtime,
    ) -> Result<Signature, Error> {
        let State { set, ref seed, ref root, index, ref cache } = self.0;
        self.0.with_hypertree(runtime, |hypertree| {
            let mut randomizer = xmss::randomizer(&seed[1], index);
            hypertree.lanes.declassify(&mut randomizer);
            let digest = xmss::digest(&randomizer, root, index, message).map_err(Error::failure)?;
            let mut scratch = Scratch::new();
            let scratch = &mut scratch.0[..];
            let mut signature = options.confirmed(|| {
                let mut signature = vec![0; set.signature_len()];
                let desk = &mut Desk { scratch, sink: &mut signature.as_mut_slice() };
                set.sign(hypertree, cache.as_chunks().0, index, &randomizer, digest, desk);
                Ok(signature)
            })?;
            hypertree.lanes.declassify(&mut signature);
            if set.verify(hypertree.lanes, root, &signature, |_, _| Ok(digest), scratch).is_err() {
                signature.zeroize();
                return Err(Error::damaged("its seed and state do not lead to its public root"));
            }
            Ok(signature.into())
        })
    }
}
