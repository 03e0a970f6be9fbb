//! The secret key of pyhsslms. Numbers have four bytes, and each `tree` and `signature` of version 2
//! comes after its length.
//!
//! ```text
//! version 1   levels | signatures left | the top tree
//! version 2   levels | 11111111        | the top tree | signature | tree | signature | tree ...
//! a tree      LMS type | LM-OTS type | SEED | I | its next leaf
//! ```
//!
//! Lower trees and randomizers are random, so we can make no upper signature again. An HSS key
//! therefore goes on at a leaf of the top tree that has signed nothing.

use sphincs_core::Index;
use sphincs_core::lms::{Identifier, Level, Params};

use super::position::{Position, level, unknown_set};
use crate::error::Error;
use crate::secret;

const VERSION_2: [u8; 4] = [0x11; 4];

/// With `n` = 24 or 32.
const VERSION_1_LENS: [usize; 2] = [60, 68];

const EARLY_RELEASES: &str = "pyhsslms before 2.0";

pub(super) fn is_key(file: &[u8]) -> bool {
    match *file.as_chunks().0 {
        [[0, 0, 0, 1..=8], VERSION_2, ..] => true,
        [[0, 0, 0, 1..=8], _, [0, 0, 0, 5..=24], [0, 0, 0, 1..=16], ..] => {
            VERSION_1_LENS.contains(&file.len())
        }
        _ => false,
    }
}

fn take<'a>(bytes: &mut &'a [u8], len: usize) -> Result<&'a [u8], Error> {
    bytes.split_off(..len).ok_or_else(|| Error::damaged("it is cut short"))
}

fn number(bytes: &mut &[u8]) -> Result<u32, Error> {
    take(bytes, 4).map(|taken| u32::from_be_bytes(taken.as_chunks().0[0]))
}

/// The field that comes after its length.
fn counted<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Error> {
    let len = number(bytes)?;
    take(bytes, len as usize)
}

fn check_end(rest: &[u8]) -> Result<(), Error> {
    if rest.is_empty() { Ok(()) } else { Err(Error::damaged("it has bytes after its end")) }
}

struct Tree<'a> {
    level: Level,
    seed: &'a [u8],
    identifier: &'a [u8],
    next_leaf: u32,
}

impl<'a> Tree<'a> {
    fn read(mut field: &'a [u8]) -> Result<Self, Error> {
        let bytes = &mut field;
        let level = level(number(bytes)?, number(bytes)?).ok_or_else(unknown_set)?;
        let seed = take(bytes, level.function().node_len())?;
        let identifier = take(bytes, size_of::<Identifier>())?;
        let next_leaf = number(bytes)?;
        if next_leaf > 1 << level.height() {
            return Err(Error::damaged("its index is out of range"));
        }
        check_end(bytes).map(|()| Self { level, seed, identifier, next_leaf })
    }
}

pub(super) fn read(mut file: &[u8]) -> Result<Position, Error> {
    let bytes = &mut file;
    let count = number(bytes)?;
    let is_version_2 = take(bytes, 4)? == VERSION_2;
    let top = Tree::read(if is_version_2 { counted(bytes)? } else { bytes })?;
    let params = Params::new(&vec![top.level; count as usize]).ok_or_else(unknown_set)?;
    let bits_below = params.height() - top.level.height();
    let next = Index::from(u64::from(top.next_leaf)) << bits_below;
    let (start, skipped) = if is_version_2 {
        (next, left_in_lower_trees(&top, bits_below, bytes)?)
    } else if count == 1 {
        (next, Index::default())
    } else {
        // The file has no lower trees. Whenever pyhsslms loads it, the next leaf signs a new one.
        let under_one_leaf = Index::from(1) << bits_below;
        (next + under_one_leaf, under_one_leaf)
    };
    let seed = secret::joined(&[top.identifier, top.seed])?;
    Ok(Position { params, seed, start, skipped, other_builds: Some(EARLY_RELEASES) })
}

/// The signatures that are left in the trees beneath `top`, which `bytes` hold.
fn left_in_lower_trees(top: &Tree, mut bits_below: u32, bytes: &mut &[u8]) -> Result<Index, Error> {
    let height = top.level.height();
    let mut next_leaf_above = top.next_leaf;
    let mut left = Index::default();
    while bits_below > 0 {
        let signing_leaf = number(&mut counted(bytes)?)?;
        if signing_leaf >= next_leaf_above {
            return Err(Error::damaged("its index is behind a signature that it holds"));
        }
        let tree = Tree::read(counted(bytes)?)?;
        if tree.level != top.level {
            return Err(Error::malformed(
                "the levels of this key differ, which pyhsslms never makes them do by itself, so it \
                 cannot be imported",
            ));
        }
        bits_below -= height;
        left = left + (Index::from((1 << height) - u64::from(tree.next_leaf)) << bits_below);
        next_leaf_above = tree.next_leaf;
    }
    check_end(bytes).map(|()| left)
}
