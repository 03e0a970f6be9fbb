//! An XMSS^MT secret key with its position, and nothing that keeps it from being used twice.

use sphincs_core::xmss_mt::{Digest, Params, SecretKey, XmssHash, XmssMt};
use sphincs_core::{Node, Workspace};
use sphincs_hashes::xmss_mt::Sha256;
use zeroize::{Zeroize, Zeroizing};

use crate::algorithm::{Algorithm, Scheme, confirmed};
use crate::error::{Error, ErrorKind};
use crate::keyfile::{Document, KeyKind, Wanted, own};
use crate::keys::{Options, Signature, VerifyingKey, seed};
use crate::message::{Message, Pending};
use crate::runtime::{Runtime, Scratch};
use crate::secret;

/// A key and its state, in memory.
pub struct State {
    set: Params,
    /// `SK_SEED`, `SK_PRF` and `PUB_SEED`.
    seed: Zeroizing<Vec<u8>>,
    root: Node,
    /// The next index to use; `2^h` once the key is spent.
    index: u64,
    /// The traversal's nodes.
    cache: Vec<u8>,
}

/// The right to sign one message, at an index that its [`State`] has left behind.
pub(crate) struct OneTimeKey(State);

fn set_of(algorithm: Algorithm) -> Result<Params, Error> {
    match algorithm.0 {
        Scheme::Xmss(set) => Ok(set),
        _ => Err(Error::input(format!("{algorithm} has no state, so its key is a SigningKey"))),
    }
}

impl State {
    fn seeds(&self) -> SecretKey<'_> {
        SecretKey::new(&self.seed.as_chunks().0[0])
    }

    fn hash(
        &self,
        runtime: &Runtime,
    ) -> impl XmssHash<PrfKey: Sync, HMsg: Send + Sync + 'static> + Sync + use<> {
        let hash = Sha256::with_cpu(self.seeds().pub_seed(), runtime.cpu);
        #[cfg(test)]
        let hash = crate::algorithm::glitch::Glitching(hash);
        hash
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
        let seed = seed.to_vec().into();
        let state = Self { set, seed, root: Node::default(), index, cache: Vec::new() };
        let mut cache = vec![0; size_of::<Node>() * set.cache_len()];
        let leaves = u64::from(set.layers()) << (set.height() / u32::from(set.layers()));
        let root = secret::wiping(|| {
            let threads = &mut runtime.workers(&mut cache).counting(leaves);
            XmssMt::new(set, &state.hash(runtime)).signer(state.seeds()).build(index, threads)
        });
        let root = root.map_err(Error::of)?;
        Ok(Self { root, cache, ..state })
    }

    /// Reads a key file. It may name the `expected` algorithm even if that is a test's own.
    pub(crate) fn decode(file: &[u8], expected: Option<Algorithm>) -> Result<Self, Error> {
        secret::wiping(|| {
            let document = Document::parse(file, Wanted::Stateful)?;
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
            if !rest.is_empty() || index > 1 << set.height() {
                return Err(Error::damaged("its length or its index is out of range"));
            }
            let seed = checked[..96].to_vec().into();
            Ok(Self { set, seed, root: nodes[3], index, cache: checked[136..].to_vec() })
        })
    }

    pub(super) fn document(&self, version: u8) -> Document {
        let parts = [&self.seed[..], &self.root, &self.index.to_be_bytes(), &self.cache];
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
        VerifyingKey::new(algorithm, algorithm.family().public_key(&self.seed, &self.root), runtime)
    }

    /// Signatures left.
    pub fn remaining(&self) -> u64 {
        (1 << self.set.height()) - self.index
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
                format!("the key is spent: it has made all its 2^{} signatures", self.set.height()),
            ));
        }
        let next = secret::wiping(|| {
            let hash = self.hash(runtime);
            let scheme = XmssMt::new(self.set, &hash);
            confirmed(options.redundant, &mut || {
                let mut cache = self.cache.clone();
                let signer = scheme.signer(self.seeds());
                let moved =
                    signer.advance(self.index, cache.as_chunks_mut().0, &mut Scratch::new().0);
                moved.map(|()| cache).map_err(Error::of)
            })
        })?;
        let cache = std::mem::replace(&mut self.cache, next);
        let taken = Self { seed: self.seed.clone(), cache, ..*self };
        self.index += 1;
        Ok(OneTimeKey(taken))
    }

    /// Signs, and moves to the next index.
    pub fn sign(&mut self, message: &[u8], runtime: &Runtime) -> Result<Signature, Error> {
        let options = &Options::default();
        self.take(options, runtime)?
            .signing(options, runtime)
            .finish_with(&mut Message::Bytes(message))
    }
}

impl OneTimeKey {
    /// The signature that waits for a message.
    pub(crate) fn signing(self, options: &Options, runtime: &Runtime) -> Pending<Signature> {
        let state = &self.0;
        let hash = state.hash(runtime);
        let scheme = XmssMt::new(state.set, &hash);
        // A hash's unfilled buffer keeps what the stack held, so it starts only once that is wiped.
        let randomizer = secret::wiping(|| scheme.signer(state.seeds()).randomizer(state.index));
        let digesting = scheme.h_msg(randomizer, &state.root, state.index);
        let redundant = options.redundant;
        let runtime = runtime.clone();
        Pending::after(digesting, move |digest| self.sign(&digest, redundant, &runtime))
    }

    /// Signs, and checks that the signature leads to the public root.
    fn sign(self, digest: &Digest, redundant: bool, runtime: &Runtime) -> Result<Signature, Error> {
        let state = &self.0;
        secret::wiping(|| {
            let hash = state.hash(runtime);
            let scheme = XmssMt::new(state.set, &hash);
            let signer = scheme.signer(state.seeds());
            let mut scratch = Scratch::new();
            let scratch = &mut scratch.0[..];
            let mut signature = confirmed(redundant, &mut || {
                let mut signature = vec![0; state.set.signature_len()];
                let workspace = &mut Workspace { scratch, sink: &mut signature.as_mut_slice() };
                signer.sign(digest, state.cache.as_chunks().0, workspace).map_err(Error::of)?;
                Ok(signature)
            })?;
            secret::declassify(&mut signature);
            let public = &state.seeds().public_key(&state.set, &state.root);
            if scheme.check_made(public, digest, &signature, scratch).is_err() {
                signature.zeroize();
                return Err(Error::damaged("its seed and state do not lead to its public root"));
            }
            Ok(signature.into())
        })
    }
}
