//! An XMSS^MT secret key with its position, and nothing that keeps it from being used twice.

use sphincs_core::flow::{Desk, Message};
use sphincs_core::hash::Node;
use sphincs_core::parts::hypertree::Hypertree;
use sphincs_core::schemes::xmss_mt::XmssMt;
use sphincs_hashes::suites::xmss::{self, PrfSecrets, Seeded};
use zeroize::Zeroizing;

use crate::algorithm::Scheme;
use crate::keyfile::{Document, own};
use crate::team::Scratch;
use crate::{Algorithm, Error, ErrorKind, KeyKind, Runtime, Signature, VerifyingKey, seed};

/// A key and its state, in memory.
pub struct State {
    set: XmssMt,
    /// `SK_SEED`, `SK_PRF` and `PUB_SEED`.
    seed: Zeroizing<[Node; 3]>,
    root: Node,
    /// The next index to use; `2^h` once the key is spent.
    index: u64,
    cache: Vec<Node>,
}

fn set_of(algorithm: Algorithm) -> Result<XmssMt, Error> {
    match algorithm.0 {
        Scheme::Xmss(set) => Ok(set),
        _ => Err(Error::input(format!("{algorithm} has no state, so its key is a SigningKey"))),
    }
}

fn with_hypertree<R>(
    set: XmssMt,
    seed: &[Node; 3],
    runtime: &Runtime,
    work: impl FnOnce(&Hypertree) -> R,
) -> R {
    let (seeded, secrets) =
        (Seeded::new(&seed[2]), &PrfSecrets::new(runtime.cpu, &seed[0], &seed[2]));
    work(&Hypertree { shape: &set.shape(), lanes: &seeded.hasher(runtime.cpu), secrets })
}

impl State {
    fn empty(set: XmssMt, seed: &[u8], index: u64) -> Self {
        let cache = vec![Node::default(); set.cache_len()];
        let mut state =
            Self { set, seed: Zeroizing::default(), root: Node::default(), index, cache };
        state.seed.as_flattened_mut().copy_from_slice(seed);
        state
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
        let (mut state, leaves) =
            (Self::empty(set, seed, index), u64::from(set.layers) << set.shape().height);
        state.root = with_hypertree(set, &state.seed, runtime, |hypertree| {
            runtime.work(state.cache.as_flattened_mut(), Some(leaves), |workers| {
                set.build(hypertree, index, workers)
            })
        });
        set.begin(&mut state.cache);
        Ok(state)
    }

    /// Reads a key file. It may name the `expected` algorithm even if that is a test's own.
    pub(crate) fn decode(file: &[u8], expected: Option<Algorithm>) -> Result<Self, Error> {
        let document = Document::parse(file, |kind| kind == KeyKind::Stateful)?;
        if document.kind != KeyKind::Stateful {
            return Err(document.instead_of("a stateful secret key"));
        }
        let (name, body) = own::read_header(&document.binary, KeyKind::Stateful)?;
        let expected = expected.filter(|algorithm| algorithm.to_string() == name);
        let set = set_of(expected.map_or_else(|| name.parse(), Ok)?)?;
        let (checked, rest) =
            own::read_checked(&document.binary, body, 96 + 32 + 8 + 32 * set.cache_len())?;
        let mut state =
            Self::empty(set, &checked[..96], u64::from_be_bytes(checked[128..].as_chunks().0[0]));
        state.root.copy_from_slice(&checked[96..128]);
        state.cache.as_flattened_mut().copy_from_slice(&checked[136..]);
        if !rest.is_empty() || state.index > 1 << set.height {
            return Err(Error::damaged("its length or its index is out of range"));
        }
        Ok(state)
    }

    /// The key file.
    pub fn encode(&self) -> Zeroizing<String> {
        let parts = [
            self.seed.as_flattened(),
            &self.root,
            &self.index.to_be_bytes(),
            self.cache.as_flattened(),
        ];
        own::write(KeyKind::Stateful, Algorithm(Scheme::Xmss(self.set)), &parts, &[]).to_pem()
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

    /// Signs, and moves to the next index.
    pub fn sign(
        &mut self,
        message: &mut dyn Message,
        runtime: &Runtime,
    ) -> Result<Signature, Error> {
        let (set, index) = (self.set, self.index);
        if self.remaining() == 0 {
            return Err(Error::new(
                ErrorKind::Exhausted,
                format!("the key is spent: it has made all its 2^{} signatures", set.height),
            ));
        }
        let (mut signature, mut scratch) = (vec![0; set.signature_len()], Scratch::new());
        with_hypertree(set, &self.seed, runtime, |hypertree| {
            let mut randomizer = xmss::randomizer(&self.seed[1], index);
            hypertree.lanes.declassify(&mut randomizer);
            let digest =
                xmss::digest(&randomizer, &self.root, index, message).map_err(Error::failure)?;
            let desk = &mut Desk { scratch: &mut scratch.0, sink: &mut signature.as_mut_slice() };
            set.sign(hypertree, &self.cache, index, &randomizer, digest, desk);
            set.advance(hypertree, &mut self.cache, index, &mut scratch.0);
            Ok::<(), Error>(())
        })?;
        self.index += 1;
        Ok(signature.into())
    }
}
