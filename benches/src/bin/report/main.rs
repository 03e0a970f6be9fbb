//! Turns the last benchmark run into the charts and tables of the manual.
//!
//! Usage: `report CRITERION_FOLDER DOCS_FOLDER`. Each table replaces what stands between its pair of
//! `<!-- name -->` marks.

mod charts;
mod results;
mod tables;

use std::fs;
use std::path::{Path, PathBuf};

use sphincs::{Algorithm, Backend};
use sphincs_benches::{FOR_SCALE, xmss_chacha};

use crate::results::{Entry, Results};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn is_ours(entry: &Entry) -> bool {
    entry.backend.parse::<Backend>().is_ok()
}

/// The most bytes in a signature.
fn signature_len(algorithm: &str) -> usize {
    let other = FOR_SCALE
        .iter()
        .find(|other| other.0 == algorithm)
        .map_or(xmss_chacha::SET.signature_len(), |other| other.1);
    algorithm.parse::<Algorithm>().map_or(other, |algorithm| *algorithm.signature_len().end())
}

/// A bar for each entry, with a new colour for each algorithm.
fn bars<'a>(entries: impl Iterator<Item = &'a Entry>, scale: f64) -> Vec<charts::Bar> {
    let entries: Vec<_> = entries.collect();
    let groups = entries.chunk_by(|a, b| a.algorithm == b.algorithm).enumerate();
    let bar = |entry: &Entry, color| {
        (format!("{}, {}", entry.algorithm, entry.backend), entry.seconds * scale, color)
    };
    groups.flat_map(|(color, group)| group.iter().map(move |entry| bar(entry, color))).collect()
}

fn draw(results: &Results, folder: &Path, cpu: &str, clock: f64) -> Result {
    let panels = [
        ("F", bars(results.of("F-full"), clock / 32.0)),
        ("H", bars(results.of("H-full"), clock / 64.0)),
    ];
    charts::bars(
        &folder.join("primitives.svg"),
        &format!("Cycles per byte at full width, {cpu}"),
        &panels,
    )?;

    let operations = [
        ("keygen", "Key generation, ms", 1e3),
        ("sign", "Signing, ms", 1e3),
        ("verify", "Verifying, µs", 1e6),
    ];
    let of_256 = |operation| {
        results.of(operation).filter(|entry| entry.algorithm.starts_with("sphincs-256"))
    };
    let panels =
        operations.map(|(operation, heading, scale)| (heading, bars(of_256(operation), scale)));
    charts::bars(
        &folder.join("sphincs-256.svg"),
        &format!("SPHINCS-256 on one core, {cpu}"),
        &panels,
    )?;

    let panels = operations.map(|(operation, heading, scale)| {
        let label =
            |entry: &Entry| if is_ours(entry) { "sphincs".into() } else { entry.backend.clone() };
        let mut entries: Vec<_> = results
            .of(operation)
            .filter(|entry| {
                entry.algorithm == "slh-dsa-sha2-128s" || entry.algorithm == "slh-dsa-shake-128s"
            })
            .collect();
        entries.sort_by_key(|entry| (&entry.algorithm, !is_ours(entry)));
        let bar = |entry: &Entry| {
            (
                format!("{}, {}", entry.algorithm, label(entry)),
                entry.seconds * scale,
                if is_ours(entry) { 0 } else { 5 },
            )
        };
        (heading, entries.into_iter().map(bar).collect())
    });
    charts::bars(
        &folder.join("peers.svg"),
        &format!("SLH-DSA in Rust crates, on one core, {cpu}"),
        &panels,
    )?;

    let prefixes = [
        ("SLH-DSA", "slh-dsa-"),
        ("round 2, robust SHAKE256", "sphincs-plus-shake256-"),
        ("SPHINCS-256", "sphincs-256-"),
        ("Gravity-SPHINCS", "gravity-"),
        ("XMSS^MT (stateful)", "xmssmt-"),
        ("for scale", ""),
    ];
    let family_of = |entry: &Entry| {
        prefixes.iter().position(|family| entry.algorithm.starts_with(family.1)).unwrap_or(0)
    };
    let mut families = prefixes.map(|family| (family.0, Vec::new()));
    let signers: Vec<_> =
        results.of("sign").filter(|entry| is_ours(entry) || family_of(entry) > 0).collect();
    for backends in signers.chunk_by(|a, b| a.algorithm == b.algorithm) {
        let (name, family) = (&backends[0].algorithm, family_of(backends[0]));
        let (label, seconds) = (
            name[prefixes[family].1.len()..].replace("-robust", ""),
            backends.iter().map(|entry| entry.seconds),
        );
        families[family].1.push((
            label,
            signature_len(name) as f64,
            1e3 * seconds.fold(f64::MAX, f64::min),
        ));
    }
    charts::scatter(
        &folder.join("size-and-time.svg"),
        &format!("Signature size and signing time on one core, {cpu}"),
        &families,
    )
}

fn fill(page: &Path, name: &str, text: &str) -> Result {
    let (mark, old) = (format!("<!-- {name} -->\n"), fs::read_to_string(page)?);
    let [before, _, after] = old.splitn(3, &mark).collect::<Vec<_>>()[..] else {
        return Err(format!("{} lacks a pair of {mark}", page.display()).into());
    };
    Ok(fs::write(page, [before, &mark, text, &mark, after].concat())?)
}

fn cpu_name() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        info.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim()))
    };
    let family = field("cpu family")
        .zip(field("model\t"))
        .map(|(family, model)| format!(" (family {family}, model {model})"));
    format!(
        "{}{}",
        field("model name").unwrap_or(std::env::consts::ARCH),
        family.unwrap_or_default()
    )
}

fn main() -> Result {
    let [criterion, docs] = &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..]
    else {
        return Err("usage: report CRITERION_FOLDER DOCS_FOLDER".into());
    };
    let (results, cpu, clock) = (&Results::read(criterion)?, cpu_name(), results::clock());
    fs::create_dir_all(docs.join("charts"))?;
    draw(results, &docs.join("charts"), &cpu, clock)?;

    let (page, is_round_2) =
        (&docs.join("performance.md"), |name: &str| name.starts_with("sphincs-plus"));
    fill(page, "cpu", &format!("The CPU is {cpu}, measured at {:.2} GHz.\n", clock / 1e9))?;
    fill(page, "primitives", &tables::primitives(results, clock))?;
    fill(page, "schemes", &tables::schemes(results, |name| !is_round_2(name)))?;
    fill(page, "peers", &tables::peers(results))?;
    fill(&docs.join("parameter-search.md"), "round-2", &tables::schemes(results, is_round_2))
}
