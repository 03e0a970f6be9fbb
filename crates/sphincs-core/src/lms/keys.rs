use super::hash::Identifier;
use super::params::{Level, Params};
use crate::error::Error;
use crate::hash::Node;

/// A view of a key's seed: `I` and `SEED` of its top tree.
#[derive(Clone, Copy)]
pub struct SecretKey<'a> {
    pub(super) params: Params,
    identifier: &'a Identifier,
    pub(super) seed: &'a [u8],
}

impl<'a> SecretKey<'a> {
    /// Views [`Params::seed_len`] random bytes.
    pub fn new(params: &Params, seed: &'a [u8]) -> Result<Self, Error> {
        let parts = seed.split_first_chunk().filter(|_| seed.len() == params.seed_len());
        let (identifier, seed) = parts.ok_or(Error::WrongLength)?;
        Ok(Self { params: *params, identifier, seed })
    }

    /// `I`, from which the top tree's hash is made.
    pub fn identifier(&self) -> &'a Identifier {
        self.identifier
    }

    /// The public key, given the root that [`Signer::build`](super::Signer::build) returned.
    pub fn public_key(&self, root: &'a Node) -> PublicKey<'a> {
        let levels = self.params.levels();
        let count = (levels.len() as u32).to_be_bytes();
        PublicKey { count, top: TreeKey::new(levels[0], self.identifier, root) }
    }
}

/// One tree's public key.
#[derive(Clone, Copy, Debug)]
pub(super) struct TreeKey<'a> {
    pub level: Level,
    pub types: [[u8; 4]; 2],
    pub identifier: &'a Identifier,
    pub root: &'a [u8],
}

impl<'a> TreeKey<'a> {
    pub fn new(level: Level, identifier: &'a Identifier, root: &'a Node) -> Self {
        Self { level, types: level.types(), identifier, root: &root[..level.node_len()] }
    }

    /// The key at the front of `bytes`, and what follows it. An error says what is wrong.
    #[inline]
    pub fn split(bytes: &'a [u8]) -> Result<(Self, &'a [u8]), &'static str> {
        let (types, rest) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
        let level = Level::of_types(types).ok_or(UNKNOWN_TYPES)?;
        let (identifier, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        let (root, rest) = rest.split_at_checked(level.node_len()).ok_or(CUT_SHORT)?;
        Ok((Self { level, types: level.types(), identifier, root }, rest))
    }

    pub fn parts(&self) -> [&[u8]; 3] {
        [self.types.as_flattened(), self.identifier, self.root]
    }
}

pub(super) const CUT_SHORT: &str = "it is cut short";
pub(super) const TOO_LONG: &str = "it has bytes after its end";
const UNKNOWN_TYPES: &str = "a tree's two types are unknown, or differ in their hash";

/// A view of a public key. It knows the number of levels, and only the top one's parameters.
#[derive(Clone, Copy, Debug)]
pub struct PublicKey<'a> {
    pub(super) count: [u8; 4],
    pub(super) top: TreeKey<'a>,
}

impl<'a> PublicKey<'a> {
    /// Views a key. The error is [`Params`](Error::Params), and says what is wrong with it.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let (&count, rest) = bytes.split_first_chunk().ok_or(Error::Params(CUT_SHORT))?;
        let is_in_range = (1..=Params::MAX_LEVELS as u32).contains(&u32::from_be_bytes(count));
        Error::check_rule(is_in_range, "its number of levels is not from 1 to 8")?;
        let (top, rest) = TreeKey::split(rest).map_err(Error::Params)?;
        Error::check_rule(rest.is_empty(), TOO_LONG).map(|()| Self { count, top })
    }

    /// The number of levels (`L`).
    pub fn levels(&self) -> usize {
        self.count[3].into()
    }

    /// The top level.
    pub fn top(&self) -> Level {
        self.top.level
    }

    /// `I`, from which the top tree's hash is made.
    pub fn identifier(&self) -> &'a Identifier {
        self.top.identifier
    }

    /// The key's bytes, in pieces.
    pub fn parts(&self) -> [&[u8]; 4] {
        let [types, identifier, root] = self.top.parts();
        [&self.count, types, identifier, root]
    }
}
