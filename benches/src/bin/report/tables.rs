//! The Markdown tables.

use crate::results::{Entry, Results};

/// A value to three significant digits, or whole.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

fn cell(value: Option<f64>, scale: f64) -> String {
    value.map_or(String::new(), |value| figure(value * scale))
}

/// The first two columns are text, and the rest figures.
fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = format!("|---|---{}|\n", "|--:".repeat(header.len() - 2));
    format!("| {} |\n{rule}", header.join(" | "))
        + &rows.map(|row| format!("| {} |\n", row.join(" | "))).collect::<String>()
}

fn row(entry: &Entry, figures: impl IntoIterator<Item = String>) -> Vec<String> {
    [format!("`{}`", entry.algorithm), entry.backend.clone()].into_iter().chain(figures).collect()
}

/// Cycles per byte of input.
pub fn primitives(results: &Results, clock: f64) -> String {
    let header = [
        "Primitive",
        "Back end",
        "F-single",
        "F-x4",
        "F-x8",
        "F-full",
        "H-single",
        "H-x4",
        "H-x8",
        "H-full",
    ];
    let rows = results.of("F-full").map(|entry| {
        let bytes = |operation: &str| if operation.starts_with('F') { 32.0 } else { 64.0 };
        row(
            entry,
            header[2..].iter().map(|operation| {
                cell(
                    results.get(operation, &entry.algorithm, &entry.backend),
                    clock / bytes(operation),
                )
            }),
        )
    });
    table(&header, rows)
}

/// The times of the algorithms that are `wanted`, but not of their peers.
pub fn schemes(results: &Results, wanted: impl Fn(&str) -> bool) -> String {
    let entries = results.of("sign").filter(|entry| wanted(&entry.algorithm) && !entry.is_peer());
    let rows = entries.map(|entry| {
        let time = |(operation, scale)| {
            cell(results.get(operation, &entry.algorithm, &entry.backend), scale)
        };
        let times = [("keygen", 1e3), ("sign", 1e3), ("verify", 1e6)].map(time);
        row(entry, [entry.signature_len().to_string()].into_iter().chain(times))
    });
    table(&["Algorithm", "Back end", "Signature bytes", "Keygen ms", "Sign ms", "Verify µs"], rows)
}

/// Each peer's time as a multiple of ours.
pub fn peers(results: &Results) -> String {
    let header =
        ["Algorithm", "Back end", "`verify_many` µs each", "slh-dsa", "fips205", "pqcrypto"];
    let rows = results.of("verify-many").map(|ours| {
        let ratios = |peer| {
            let ratio = |operation| {
                Some(
                    results.get(operation, &ours.algorithm, peer)?
                        / results.get(operation, &ours.algorithm, &ours.backend)?,
                )
            };
            ["keygen", "sign", "verify"]
                .map(|operation| ratio(operation).map_or("-".into(), |ratio| format!("{ratio:.1}")))
                .join(" / ")
        };
        row(
            ours,
            [figure(ours.seconds * 1e6)].into_iter().chain(header[3..].iter().copied().map(ratios)),
        )
    });
    table(&header, rows)
}
