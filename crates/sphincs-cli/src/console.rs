//! Results, on standard output.

use std::io::{self, Write};
use std::time::Duration;

use crate::failure::{Failure, Result};
use crate::streams;

pub fn write(bytes: &[u8]) -> Result {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(unwritable)
}

/// [`write`], through no buffer.
pub fn write_secret(bytes: &[u8]) -> Result {
    let stdout = streams::unbuffered(io::stdout());
    stdout.and_then(|mut stdout| stdout.write_all(bytes)).map_err(unwritable)
}

fn unwritable(error: io::Error) -> Failure {
    Failure::new(format!("cannot write to standard output: {error}"))
}

pub fn line(text: &str) -> Result {
    write(format!("{text}\n").as_bytes())
}

/// A number with its thousands set off.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A time in the unit that suits it.
pub fn duration(time: Duration) -> String {
    format!("{time:.1?}")
}

/// Prints columns, each as wide as its widest cell. Those that `aligns` marks `>` are set right.
pub fn table(aligns: &str, rows: &[Vec<String>]) -> Result {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let columns: Vec<_> =
        aligns.chars().enumerate().map(|(column, align)| (align, width(column))).collect();
    rows.iter().try_for_each(|row| {
        let cell = |(cell, &(align, width))| {
            if align == '>' { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
        };
        line(row.iter().zip(&columns).map(cell).collect::<Vec<_>>().join("  ").trim_end())
    })
}
