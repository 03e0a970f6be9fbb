//! Names that users type. A slip can put a secret in a name's place, so an error repeats only what
//! is near a real name, or too short to be one.

use std::cmp::Reverse;
use std::fmt;

use super::kinds::Error;

/// A name as it is compared: letter case, and `_` against `-`, do not count.
pub(crate) fn normalized(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('_', "-")
}

/// The numbers in the next `parts` of a name, each after its letter, as in `k24`.
#[cfg(any(feature = "sphincs-plus", feature = "gravity"))]
pub(crate) fn lettered<'a, const N: usize>(
    parts: &mut impl Iterator<Item = &'a str>,
    letters: [u8; N],
) -> Option<[u32; N]> {
    let mut values = [0; N];
    for (value, letter) in values.iter_mut().zip(letters) {
        *value = parts.next()?.strip_prefix(char::from(letter))?.parse().ok()?;
    }
    Some(values)
}

/// Longer than any name.
const MAX_LEN: usize = 80;

/// Text of up to this many characters is no secret, and is part of too many names to point to one.
const SHORT: usize = 3;

/// The one of `known` that `name` names, or an error that suggests a near one which is `fitting`.
pub(crate) fn look_up<T: fmt::Display>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = T>,
    fitting: impl Fn(&T) -> bool,
) -> Result<T, Error> {
    let mut known: Vec<_> = known.collect();
    let names: Vec<_> = known.iter().map(T::to_string).collect();
    let found = position(what, name, &names, &|i| fitting(&known[i]))?;
    Ok(known.swap_remove(found))
}

fn position(
    what: &str,
    name: &str,
    known: &[String],
    fitting: &dyn Fn(usize) -> bool,
) -> Result<usize, Error> {
    let wanted: String = normalized(name).chars().take(MAX_LEN).collect();
    if let Some(found) = known.iter().position(|text| *text == wanted) {
        return Ok(found);
    }
    let is_short = wanted.len() <= SHORT;
    let near = known.iter().enumerate().filter(|&(i, _)| fitting(i)).filter_map(|(_, text)| {
        let is_part = !is_short && text.contains(&wanted);
        let distance = strsim::damerau_levenshtein(text, &wanted);
        let shared_start = text.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
        (is_part || 3 * distance <= wanted.len())
            .then_some(((!is_part, distance, Reverse(shared_start)), text))
    });
    Err(Error::input(match near.min_by_key(|(rank, _)| *rank) {
        Some((_, text)) => format!("unknown {what} {wanted:?}; did you mean {text}?"),
        None if is_short => format!("unknown {what} {wanted:?}"),
        None => format!("unknown {what}"),
    }))
}
