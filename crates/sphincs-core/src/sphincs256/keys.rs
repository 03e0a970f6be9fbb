use crate::hash::Node;

/// Masks in a key.
pub(super) const MASKS: usize = 32;

/// A view of a secret key: the seed `S`, the masks `Q` and the randomizer's key `P`.
#[derive(Clone, Copy)]
pub struct SecretKey<'a>(&'a [u8; SecretKey::LEN]);

impl SecretKey<'static> {
    /// Bytes in a secret key, all of them random.
    pub const LEN: usize = 32 + 32 * MASKS + 32;
}

impl<'a> SecretKey<'a> {
    /// Views a key.
    pub fn new(bytes: &'a [u8; SecretKey::LEN]) -> Self {
        Self(bytes)
    }

    #[inline]
    pub(super) fn seed(&self) -> &'a Node {
        &self.0.as_chunks().0[0]
    }

    #[inline]
    pub(super) fn masks(&self) -> &'a [Node; MASKS] {
        &self.0.as_chunks().0[1..].as_chunks().0[0]
    }

    #[inline]
    pub(super) fn prf_key(&self) -> &'a Node {
        &self.0.as_chunks().0[1 + MASKS]
    }

    /// The public key, given the root that [`Signer::build`](super::Signer::build) returned.
    #[inline]
    pub fn public_key(&self, root: &'a Node) -> PublicKey<'a> {
        PublicKey { masks: self.masks(), root }
    }
}

/// A view of a public key: the masks and the root.
#[derive(Clone, Copy, Debug)]
pub struct PublicKey<'a> {
    pub(super) masks: &'a [Node; MASKS],
    pub(super) root: &'a Node,
}

impl PublicKey<'static> {
    /// Bytes in a public key.
    pub const LEN: usize = 32 * MASKS + 32;
}

impl<'a> PublicKey<'a> {
    /// Views a key.
    #[inline]
    pub fn new(bytes: &'a [u8; PublicKey::LEN]) -> Self {
        let nodes = bytes.as_chunks().0;
        Self { masks: &nodes.as_chunks().0[0], root: &nodes[MASKS] }
    }

    /// The key's bytes, in pieces.
    #[inline]
    pub fn parts(&self) -> [&'a [u8]; 2] {
        [self.masks.as_flattened(), self.root]
    }
}
