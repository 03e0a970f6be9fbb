//! Names that users type.

use std::cmp::Reverse;
use std::fmt;

use crate::Error;

/// Text from a user or a file, shortened and escaped so that it is safe in a message.
pub(crate) fn quoted(text: &str) -> String {
    let short: String = text.chars().take(80).collect();
    format!("{short:?}{}", if short.len() < text.len() { "..." } else { "" })
}

/// A name as it is compared: letter case, and `_` against `-`, do not count.
pub(crate) fn normalized(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('_', "-")
}

/// The one of `known` that `name` names, or an error that suggests the nearest.
pub(crate) fn look_up<T: fmt::Display>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = T>,
) -> Result<T, Error> {
    let wanted: String = normalized(name).chars().take(80).collect();
    let mut known: Vec<_> = known.map(|item| (item.to_string(), item)).collect();
    if let Some(found) = known.iter().position(|(text, _)| *text == wanted) {
        return Ok(known.swap_remove(found).1);
    }
    let nearest = known.iter().map(|(text, _)| text).min_by_key(|text| {
        let shared_start = text.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
        (!text.contains(&wanted), strsim::damerau_levenshtein(text, &wanted), Reverse(shared_start))
    });
    let hint = nearest.map(|text| format!("; did you mean {text}?")).unwrap_or_default();
    Err(Error::input(format!("unknown {what} {}{hint}", quoted(name))))
}
