use super::params::Params;
use crate::hash::Node;

/// A view of a key's seed: `SK_SEED`, `SK_PRF` and `PUB_SEED`.
#[derive(Clone, Copy)]
pub struct SecretKey<'a> {
    pub(super) sk_seed: &'a Node,
    pub(super) sk_prf: &'a Node,
    pub_seed: &'a Node,
}

impl<'a> SecretKey<'a> {
    /// Views 96 random bytes.
    #[inline]
    pub fn new(seed: &'a [u8; 96]) -> Self {
        let nodes = seed.as_chunks().0;
        Self { sk_seed: &nodes[0], sk_prf: &nodes[1], pub_seed: &nodes[2] }
    }

    /// `PUB_SEED`, from which the key's hash is made.
    pub fn pub_seed(&self) -> &'a Node {
        self.pub_seed
    }

    /// The public key, given the root that [`Signer::build`](super::Signer::build) returned.
    pub fn public_key(&self, params: &Params, root: &'a Node) -> PublicKey<'a> {
        PublicKey { identifier: params.identifier(), root, pub_seed: self.pub_seed }
    }
}

/// A view of a public key: its set's identifier, the root and `PUB_SEED`.
#[derive(Clone, Copy, Debug)]
pub struct PublicKey<'a> {
    identifier: [u8; 4],
    pub(super) root: &'a Node,
    pub_seed: &'a Node,
}

impl<'a> PublicKey<'a> {
    /// Views a key, if it has the identifier of `params`.
    pub fn new(params: &Params, bytes: &'a [u8; 68]) -> Option<Self> {
        let identifier = params.identifier();
        let nodes = bytes.strip_prefix(&identifier)?.as_chunks().0;
        Some(Self { identifier, root: &nodes[0], pub_seed: &nodes[1] })
    }

    /// `PUB_SEED`, from which the key's hash is made.
    pub fn pub_seed(&self) -> &'a Node {
        self.pub_seed
    }

    /// The key's bytes, in pieces.
    pub fn parts(&self) -> [&[u8]; 3] {
        [&self.identifier, self.root, self.pub_seed]
    }
}
