//! Tables and figures as text, and their place in a page.

use std::fs;
use std::path::Path;

use num_format::{Locale, ToFormattedString};

use crate::Result;

/// The name of a pair of `<!-- name -->` marks, and what goes between them.
pub type Part = (&'static str, String);

/// A value to three significant digits, or whole.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

/// A number with its thousands set off.
pub fn grouped(number: u64) -> String {
    number.to_formatted_string(&Locale::en)
}

/// The first `texts` columns are text, and the rest figures.
pub fn table(texts: usize, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rule = "|---".repeat(texts) + &"|--:".repeat(header.len() - texts);
    let rows = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | ")));
    format!("| {} |\n{rule}|\n{}", header.join(" | "), String::from_iter(rows))
}

/// A row that starts with its `label`.
pub fn row<T: ToString>(label: &str, cells: impl IntoIterator<Item = T>) -> Vec<String> {
    [label.into()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

pub fn read(file: &Path) -> Result<String> {
    Ok(fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?)
}

/// The text of `page`, with each of `parts` in its place.
pub fn filled(page: &Path, parts: &[Part]) -> Result<String> {
    parts.iter().try_fold(read(page)?, |old, (name, text)| {
        let mark = format!("<!-- {name} -->\n");
        let [before, _, after] = old.splitn(3, &mark).collect::<Vec<_>>()[..] else {
            return Err(format!("{} lacks a pair of {mark}", page.display()).into());
        };
        Ok([before, &mark, text, &mark, after].concat())
    })
}
