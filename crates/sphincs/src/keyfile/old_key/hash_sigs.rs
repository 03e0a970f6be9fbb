//! The secret key of Cisco's hash-sigs.
//!
//! ```text
//! the next index in 8 bytes | the types of 8 levels, from the top | the secret
//! ```
//!
//! A level's two types take one byte, or two in the branch `shake-support`. Unused levels are `ff`.
//! The secret is `SEED | I` of the top tree, or 32 bytes from which both are derived.

use sha2::{Digest, Sha256};
use sphincs_core::lms::{Identifier, Level, Params};
use sphincs_core::{Function, Index};
use zeroize::Zeroizing;

use super::position::{Position, level, unknown_set};
use crate::error::{Error, ErrorKind};
use crate::secret;

const UNUSED: u8 = 0xff;

/// The index has 8 bytes, and the levels 8 or 16. The secret has 32 bytes, or 40 or 48 for `SEED | I`.
const LENS: [usize; 4] = [48, 56, 64, 72];

const METHOD_1: &str = "hash-sigs with SECRET_METHOD 1 (its default until June 2019)";

struct Fields<'a> {
    index: u64,
    levels: Vec<Level>,
    secret: &'a [u8],
}

impl<'a> Fields<'a> {
    fn of(file: &'a [u8]) -> Option<Self> {
        let (index, rest) = file.split_first_chunk().filter(|_| LENS.contains(&file.len()))?;
        // A byte that holds both types is at least 0x51.
        let width = if rest[0] < 0x50 { 2 } else { 1 };
        let (codes, secret) = rest.split_at(width * Params::MAX_LEVELS);
        let count = codes.chunks(width).take_while(|code| code[0] != UNUSED).count();
        let (used, unused) = codes.split_at(width * count);
        let levels = used.chunks(width).map(level_of).collect::<Option<_>>()?;
        let is_key = count > 0 && unused.iter().all(|&byte| byte == UNUSED);
        is_key.then_some(Self { index: u64::from_be_bytes(*index), levels, secret })
    }
}

fn level_of(code: &[u8]) -> Option<Level> {
    let first = u32::from(code[0]);
    match code.get(1) {
        Some(&one_time) => level(first + 4, one_time.into()),
        // The branch `192` writes the LM-OTS types 5 to 8 as 9 to 12.
        None if first % 16 > 8 => level(first / 16, first % 16 - 4),
        None => level(first / 16, first % 16),
    }
}

/// With its last signature, hash-sigs overwrites the whole key.
fn is_spent(file: &[u8]) -> bool {
    LENS.contains(&file.len()) && file.iter().all(|&byte| byte == UNUSED)
}

pub(super) fn is_key(file: &[u8]) -> bool {
    is_spent(file) || Fields::of(file).is_some()
}

pub(super) fn read(file: &[u8]) -> Result<Position, Error> {
    // `is_key` has passed, so a file without fields is the erased one.
    let spent =
        || Error::new(ErrorKind::Exhausted, "the key is spent, and hash-sigs has erased it");
    let Fields { index, levels, secret } = Fields::of(file).ok_or_else(spent)?;
    let params = Params::new(&levels).ok_or_else(unknown_set)?;
    let function = params.levels()[0].function();
    let (seed, other_builds) = match secret.split_last_chunk::<{ size_of::<Identifier>() }>() {
        Some((seed, identifier)) if seed.len() == function.node_len() => {
            (secret::joined(&[identifier, seed])?, None)
        }
        _ if secret.len() == 32 && function == Function::Sha256 => {
            (derived_seed(secret)?, Some(METHOD_1))
        }
        _ => {
            return Err(Error::malformed(
                "this key has the wrong length for its parameter set; with another hash than \
                 SHA-256, only a key of SECRET_METHOD 2 can be imported",
            ));
        }
    };
    let start = first_safe_index(&params, index.into());
    Ok(Position { params, seed, start, skipped: start - index.into(), other_builds })
}

/// `I | SEED`, from the `secret` of `SECRET_METHOD` 0 or 1. Method 0 then derives the rest as we do.
fn derived_seed(secret: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let hash = |purpose: u8, input: &[u8]| {
        let prefix = Sha256::new().chain_update([0; 20]).chain_update([0xfe, 0xfe, purpose]);
        prefix.chain_update(input).finalize()
    };
    let master = hash(0, secret);
    Ok(secret::joined(&[&hash(2, &master)[..size_of::<Identifier>()], &hash(1, &master)])?)
}

/// `index`, unless hash-sigs may have signed another lower tree than the one that we derive there.
///
/// When it loads a key, hash-sigs prepares each level's next tree. To tell whether the level above is at
/// its last leaf, it uses the lower level's height `h`. If the two heights differ, a process that
/// goes on into that next tree has the wrong one in two places:
///
/// - Under leaf `2^h` it has the tree that belongs under leaf 0 of the next upper tree. The top
///   tree has no next one, so there the seed is whatever was in memory.
/// - Under leaf 0 of any upper tree but the first, it has a tree that belongs nowhere.
///
/// The file does not tell whether that has happened, so we go on after every such tree.
fn first_safe_index(params: &Params, mut index: Index) -> Index {
    let one = Index::from(1);
    let mut bits_below = params.height();
    let heights = Vec::from_iter(params.levels().iter().map(Level::height));
    for (depth, pair) in heights.windows(2).enumerate() {
        let (upper, lower) = (pair[0], pair[1]);
        bits_below -= upper;
        // These count the lower level's trees, through the whole key.
        let tree = index >> bits_below;
        let under_leaf_0 = tree >> upper << upper;
        let under_leaf_2_h = under_leaf_0 + (one << lower);
        let has_reached_leaf_2_h = upper > lower && tree >= under_leaf_2_h;
        let is_under_leaf_0 = upper != lower && tree == under_leaf_0 && tree > Index::default();
        if has_reached_leaf_2_h && depth > 0 {
            // Leaf 1 of the next upper tree. This tree's leaf `2^h` may have signed what belongs under that one's leaf 0.
            index = (under_leaf_0 + (one << upper) + one) << bits_below;
        } else if (has_reached_leaf_2_h && tree == under_leaf_2_h) || is_under_leaf_0 {
            // The next leaf.
            index = (tree + one) << bits_below;
        }
    }
    index
}
