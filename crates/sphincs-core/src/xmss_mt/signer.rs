use super::keys::SecretKey;
use super::params::WINTERNITZ;
use super::scheme::{Digest, XmssHash, XmssMt};
use crate::error::Error;
use crate::flow::{Digesting, Workers, Workspace};
use crate::hash::{Address, Addresses, Node, declassify};
use crate::parts::bds::Start;
use crate::parts::hypertree::Hypertree;
use crate::parts::merkle::{Position, Tree};
use crate::parts::secret_trees::{self, OneTimeKeys, Secrets, sign_once};

/// The scheme with a secret key. The caller keeps the index, and the cache that goes with it.
pub struct Signer<'a, H: XmssHash + ?Sized> {
    scheme: &'a XmssMt<'a, H>,
    sk_prf: &'a Node,
    prf_key: H::PrfKey,
}

impl<H: XmssHash + ?Sized> XmssMt<'_, H> {
    /// The signer of `key`.
    pub fn signer<'s>(&'s self, key: SecretKey<'s>) -> Signer<'s, H> {
        Signer { scheme: self, sk_prf: key.sk_prf, prf_key: self.hash.prf_key(key.sk_seed) }
    }
}

impl<H: XmssHash + ?Sized> Signer<'_, H> {
    fn check(&self, index: u64, cache_len: usize, scratch: &[Node]) -> Result<(), Error> {
        let XmssMt { params, shape, .. } = self.scheme;
        Error::check_len(index >> params.height() == 0 && cache_len == params.cache_len())?;
        Error::check_len(scratch.len() >= shape.min_scratch())
    }

    /// The tree after the one that holds the key at `at`, unless that is its layer's last.
    fn next_tree(&self, at: Address) -> Option<Tree<OneTimeKeys, Start>> {
        let XmssMt { params, shape, .. } = self.scheme;
        let trees = 1 << (params.height() - shape.height * u32::from(at.layer + 1));
        let start =
            Start { bds: params.bds(), leaf: 0, base: params.slots(at.layer).next_walk.start };
        let next = Address { tree: at.tree + 1, ..at };
        (next.tree < trees).then(|| secret_trees::tree(shape, next, start))
    }

    /// Writes the cache for `index`, and returns the public root. Key generation is this at index
    /// 0. Parts of the cache that are not yet in use are left as they are.
    pub fn build(&self, index: u64, workers: &mut dyn Workers<Self>) -> Result<Node, Error> {
        let XmssMt { params, shape, hash } = self.scheme;
        Error::check_len(index >> params.height() == 0)?;
        workers.workspace().check(shape.min_scratch(), 32 * params.cache_len())?;

        let mut root = Node::default();
        for layer in 0..shape.layers {
            let at = params.key(index, layer);
            let slots = params.slots(layer);
            if layer > 0 {
                sign_once(self, at, root, 32 * slots.signature.start, &mut workers.workspace());
            }
            let start = Start { bds: params.bds(), leaf: at.key, base: slots.walk.start };
            root = secret_trees::tree(shape, at, start).build(self, workers);
            params.bds().begin(slots.walk.start, workers.workspace().sink);
            for level in (0..shape.height).filter(|level| at.key >> level & 1 == 1) {
                if let Some(mut next) = self.next_tree(at) {
                    next.root = Position { level, index: (at.key >> level) - 1 };
                    let node = next.build(self, workers);
                    workers.workspace().sink.put(32 * (slots.stack.start + level as usize), &node);
                }
            }
        }
        declassify(*hash, &mut root);
        Ok(root)
    }

    /// Starts on the message to be signed at `index`, by the key whose root is `root`.
    pub fn digesting(&self, root: &Node, index: u64) -> Digesting<H::HMsg, Digest> {
        self.scheme.h_msg(self.randomizer(index), root, index)
    }

    /// The part of [`digesting`](Self::digesting) that needs a secret. [`XmssMt::h_msg`] is the rest.
    pub fn randomizer(&self, index: u64) -> Node {
        let mut randomizer = self.scheme.hash.randomizer(self.sk_prf, index);
        declassify(self.scheme.hash, &mut randomizer);
        randomizer
    }

    /// Writes the signature of `digest`, from front to back. `cache` must be that of its index.
    pub fn sign(
        &self,
        digest: &Digest,
        cache: &[Node],
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let XmssMt { params, shape, .. } = self.scheme;
        self.check(digest.index, cache.len(), workspace.scratch)?;
        Error::check_len(workspace.sink.fits(params.signature_len()))?;

        workspace.sink.put(0, &digest.index.to_be_bytes()[8 - params.index_len()..]);
        workspace.sink.put(params.index_len(), &digest.randomizer);
        let mut offset = params.index_len() + 32;
        sign_once(self, params.key(digest.index, 0), digest.node, offset, workspace);
        offset += WINTERNITZ.signature_len();
        for slots in (0..shape.layers).map(|layer| params.slots(layer)) {
            let auth_path = &cache[slots.walk][..shape.height as usize];
            for nodes in [&cache[slots.signature], auth_path] {
                workspace.sink.put(offset, nodes.as_flattened());
                offset += size_of_val(nodes);
            }
        }
        Ok(())
    }

    /// Moves `cache` from `index` to the next one, if there is one.
    pub fn advance(
        &self,
        index: u64,
        cache: &mut [Node],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let XmssMt { params, shape, .. } = self.scheme;
        self.check(index, cache.len(), scratch)?;
        for layer in 0..shape.layers {
            let at = params.key(index, layer);
            let slots = params.slots(layer);
            let next_root = self.next_tree(at).map(|next| {
                let (before, stack) = cache[..slots.stack.end].split_at_mut(slots.stack.start);
                let workspace = &mut Workspace { scratch, sink: &mut before.as_flattened_mut() };
                let position = Position { level: 0, index: at.key };
                let leaf = next.treehash(self, position, workspace);
                next.merge(self, stack, position, leaf, workspace.sink)
            });
            if at.key + 1 < 1 << shape.height {
                params.bds().advance(self, at, &mut cache[slots.walk], scratch);
                break;
            }
            let Some(root) = next_root else { break };

            // The tree is used up: swap the next one in, and have the layer above sign it.
            cache.copy_within(slots.next_walk, slots.walk.start);
            let sink = &mut cache.as_flattened_mut();
            params.bds().begin(slots.walk.start, sink);
            let offset = 32 * params.slots(layer + 1).signature.start;
            let above = params.key(index + 1, layer + 1);
            sign_once(self, above, root, offset, &mut Workspace { scratch, sink });
        }
        Ok(())
    }
}

impl<H: XmssHash + ?Sized> Secrets for Signer<'_, H> {
    type Hash = H;

    fn hypertree(&self) -> Hypertree<'_, H> {
        self.scheme.hypertree()
    }

    fn prf(&self, at: &Addresses, table: &mut [Node]) {
        self.scheme.hash.prf(&self.prf_key, at, table);
    }
}
