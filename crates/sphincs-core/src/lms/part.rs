use super::keys::{CUT_SHORT, TreeKey};
use super::params::{Level, OTHER_TYPE};

/// One level's share of a signature, with the public key of its tree.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    pub(super) key: TreeKey<'a>,
    pub(super) leaf: u32,
    pub(super) randomizer: &'a [u8],
    /// The chains, the tree's type and the path.
    pub(super) rest: &'a [u8],
    /// What it signs, unless that is the message.
    pub(super) lower_key: Option<&'a [u8]>,
}

impl<'a> Part<'a> {
    /// The one that `key` made at the front of `bytes`, and what follows it.
    pub(super) fn split(
        key: TreeKey<'a>,
        bytes: &'a [u8],
    ) -> Result<(Self, &'a [u8]), &'static str> {
        let level = key.level;
        let n = level.node_len();
        let (leaf, after_leaf) = bytes.split_first_chunk().ok_or(CUT_SHORT)?;
        let leaf = u32::from_be_bytes(*leaf);
        level
            .check_header(leaf, u32::from_be_bytes(*after_leaf.first_chunk().ok_or(CUT_SHORT)?))?;
        let (own, after) = bytes.split_at_checked(level.signature_len()).ok_or(CUT_SHORT)?;
        let (randomizer, rest) = own[8..].split_at(n);
        if !rest[level.chains() * n..].starts_with(&key.types[0]) {
            return Err(OTHER_TYPE);
        }
        Ok((Self { key, leaf, randomizer, rest, lower_key: None }, after))
    }

    /// The parameters of its tree.
    pub fn level(&self) -> Level {
        self.key.level
    }
}
