use super::params::Params;
use crate::error::Error;
use crate::hash::{Node, node_from};

/// A view of a key's seed: `SK_SEED`, `SK_PRF` and `PUB_SEED`.
#[derive(Clone, Copy)]
pub struct SecretKey<'a> {
    identifier: [u8; 4],
    pub(super) sk_seed: &'a [u8],
    pub(super) sk_prf: &'a [u8],
    pub_seed: &'a [u8],
}

impl<'a> SecretKey<'a> {
    /// Views [`Params::seed_len`] random bytes.
    pub fn new(params: &Params, seed: &'a [u8]) -> Result<Self, Error> {
        Error::check_len(seed.len() == params.seed_len())?;
        let (sk_seed, rest) = seed.split_at(params.node_len());
        let (sk_prf, pub_seed) = rest.split_at(params.node_len());
        Ok(Self { identifier: params.identifier(), sk_seed, sk_prf, pub_seed })
    }

    /// `PUB_SEED` followed by zeros, from which the key's hash is made.
    #[inline]
    pub fn pub_seed(&self) -> Node {
        node_from(self.pub_seed)
    }

    /// The public key, given the root that [`Signer::build`](super::Signer::build) returned.
    pub fn public_key(&self, root: &'a Node) -> PublicKey<'a> {
        let Self { identifier, pub_seed, .. } = *self;
        PublicKey { identifier, root: &root[..pub_seed.len()], pub_seed }
    }
}

/// A view of a public key: its set's identifier, the root and `PUB_SEED`.
#[derive(Clone, Copy, Debug)]
pub struct PublicKey<'a> {
    identifier: [u8; 4],
    pub(super) root: &'a [u8],
    pub_seed: &'a [u8],
}

impl<'a> PublicKey<'a> {
    /// Views a key, if it has the identifier and the length of `params`.
    #[inline(always)]
    pub fn new(params: &Params, bytes: &'a [u8]) -> Option<Self> {
        let identifier = params.identifier();
        let (root, pub_seed) =
            bytes.strip_prefix(&identifier)?.split_at_checked(params.node_len())?;
        (pub_seed.len() == root.len()).then_some(Self { identifier, root, pub_seed })
    }

    /// `PUB_SEED` followed by zeros, from which the key's hash is made.
    #[inline]
    pub fn pub_seed(&self) -> Node {
        node_from(self.pub_seed)
    }

    #[inline]
    pub(super) fn root(&self) -> Node {
        node_from(self.root)
    }

    /// The key's bytes, in pieces.
    pub fn parts(&self) -> [&[u8]; 3] {
        [&self.identifier, self.root, self.pub_seed]
    }
}
