use super::params::Params;
use crate::error::Error;
use crate::hash::{Node, node_from};

/// A view of a key's seed: `SK.seed`, `SK.prf` and `PK.seed`. The standard's secret key is these
/// bytes followed by `PK.root`.
#[derive(Clone, Copy)]
pub struct SecretKey<'a> {
    pub(super) sk_seed: &'a [u8],
    pub(super) sk_prf: &'a [u8],
    pk_seed: &'a [u8],
}

impl<'a> SecretKey<'a> {
    /// Views [`Params::seed_len`] random bytes.
    #[inline]
    pub fn new(params: &Params, seed: &'a [u8]) -> Result<Self, Error> {
        Error::check_len(seed.len() == params.seed_len())?;
        let (sk_seed, rest) = seed.split_at(params.node_len());
        let (sk_prf, pk_seed) = rest.split_at(params.node_len());
        Ok(Self { sk_seed, sk_prf, pk_seed })
    }

    /// `PK.seed`, from which the key's hash is made.
    pub fn pk_seed(&self) -> &'a [u8] {
        self.pk_seed
    }

    /// The public key, given the root that [`Signer::build`](super::Signer::build) returned.
    #[inline]
    pub fn public_key(&self, root: &'a Node) -> PublicKey<'a> {
        PublicKey { pk_seed: self.pk_seed, pk_root: &root[..self.pk_seed.len().min(root.len())] }
    }
}

/// A view of a public key: `PK.seed` and `PK.root`.
#[derive(Clone, Copy, Debug)]
pub struct PublicKey<'a> {
    pk_seed: &'a [u8],
    pub(super) pk_root: &'a [u8],
}

impl<'a> PublicKey<'a> {
    /// Views [`Params::public_key_len`] bytes.
    #[inline]
    pub fn new(params: &Params, bytes: &'a [u8]) -> Result<Self, Error> {
        Error::check_len(bytes.len() == params.public_key_len())?;
        let (pk_seed, pk_root) = bytes.split_at(bytes.len() / 2);
        Ok(Self { pk_seed, pk_root })
    }

    /// `PK.seed`, from which the key's hash is made.
    pub fn pk_seed(&self) -> &'a [u8] {
        self.pk_seed
    }

    /// `PK.root`, followed by zeros.
    #[inline]
    pub fn root(&self) -> Node {
        node_from(self.pk_root)
    }

    /// The key's bytes, in pieces.
    pub fn parts(&self) -> [&'a [u8]; 2] {
        [self.pk_seed, self.pk_root]
    }
}

/// What is signed before a message, to bind it to a purpose (FIPS 205, section 10.2).
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The mode, and the length of `context`.
    header: Option<[u8; 2]>,
    context: &'a [u8],
    identifier: &'a [u8],
}

impl<'a> Context<'a> {
    /// Pure SLH-DSA with an empty context, which is the usual choice.
    pub const EMPTY: Self = Self { header: Some([0, 0]), context: &[], identifier: &[] };

    /// Nothing at all, as in round 2 and in the standard's internal interface.
    pub const NONE: Self = Self { header: None, ..Self::EMPTY };

    /// Pure SLH-DSA with a `context` of up to 255 bytes.
    #[inline]
    pub fn pure(context: &'a [u8]) -> Result<Self, Error> {
        Self::new(0, context, &[])
    }

    /// HashSLH-DSA. The message must be a digest under the hash whose object identifier has the
    /// DER encoding `identifier`.
    #[inline]
    pub fn pre_hash(context: &'a [u8], identifier: &'a [u8]) -> Result<Self, Error> {
        Self::new(1, context, identifier)
    }

    #[inline]
    fn new(mode: u8, context: &'a [u8], identifier: &'a [u8]) -> Result<Self, Error> {
        let len = context.len().try_into().map_err(|_| Error::WrongLength)?;
        Ok(Self { header: Some([mode, len]), context, identifier })
    }

    /// Hands `update` what precedes the message.
    #[inline(always)]
    pub(super) fn feed(&self, mut update: impl FnMut(&[u8])) {
        if let Some(header) = &self.header {
            update(header);
            update(self.context);
            update(self.identifier);
        }
    }
}
