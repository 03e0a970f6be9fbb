//! Hülsing, Rijneveld and Schwabe, "ARMed SPHINCS", with the figures of its slides.

use std::array;

use sphincs_benches::MANY;
use sphincs_benches::counting::{self, Counted, Outputs, Tally};

use super::{HEADINGS, OPERATIONS, Sphincs256, best_times};
use crate::Result;
use crate::markdown::{Part, figure, grouped, row, table};
use crate::run::Run;

/// ChaCha12 permutations in a signature.
const PERMUTATIONS: u64 = 685_818;

/// Cycles of each operation on its Cortex-M3.
const SPHINCS_CYCLES: [f64; 3] = [28_205_671.0, 589_018_151.0, 16_414_251.0];
const XMSS_CYCLES: [f64; 3] = [8_857_708_189.0, 19_441_021.0, 4_961_447.0];

const SPHINCS: &str = "sphincs-256-chacha";
const STORED: &str = "xmssmt-chacha-20-2";
const DERIVED: &str = "xmssmt-chacha-20-2-derived";

/// The signatures over which XMSS^MT is averaged: a whole tree. A test makes do with fewer.
const WALK: u64 = if cfg!(test) { 4 } else { 1024 };

fn header(first: &str) -> Vec<&str> {
    [&[first][..], &HEADINGS].concat()
}

fn permutations(Sphincs256 { real, worst }: &Sphincs256) -> String {
    let counts = || real.sign.iter().map(Tally::permutations);
    let range = [counts().min(), counts().max()].map(|count| grouped(count.unwrap_or_default()));
    let mean = real.means(Tally::permutations)[1].round() as u64;
    // Each of the 12 Winternitz signatures derives its key's 34 blocks of secrets again.
    let worst = worst.sign[0];
    let once = worst.permutations() - worst.uneven - 12 * 34;
    let rows = [
        row("The paper", [grouped(PERMUTATIONS)]),
        row(&format!("Ours, the mean of {MANY} messages"), [grouped(mean)]),
        row("… the fewest and the most", [range.join(" to ")]),
        row("… without the Winternitz signatures", [grouped(once)]),
    ];
    table(1, &["", "Permutations"], rows)
}

fn instructions(run: &Run, algorithm: &str) -> Result<[f64; 3]> {
    let [keygen, sign, verify] = OPERATIONS.map(|name| run.instructions(name, algorithm));
    Ok([keygen?, sign?, verify?])
}

fn costs(run: &Run) -> Result<String> {
    let rows = [
        ("SPHINCS-256, the paper's cycles", SPHINCS_CYCLES),
        ("… our instructions", instructions(run, SPHINCS)?),
        ("XMSS^MT, the paper's cycles", XMSS_CYCLES),
        ("… our instructions, with stored masks", instructions(run, STORED)?),
        ("… our instructions, with derived masks", instructions(run, DERIVED)?),
    ];
    let rows = rows.map(|(label, counts)| row(label, counts.map(|count| figure(count / 1e6))));
    Ok(table(1, &header("Millions"), rows))
}

/// Each cost of SPHINCS-256 as a multiple of XMSS^MT's.
fn multiples(label: &str, sphincs: [f64; 3], xmss: [f64; 3]) -> Vec<String> {
    let multiple = |i: usize| match sphincs[i] / xmss[i] {
        fraction @ ..1.0 => format!("1/{}", figure(1.0 / fraction)),
        multiple => figure(multiple),
    };
    row(label, array::from_fn::<_, 3, _>(multiple))
}

fn without_state(run: &Run, real: &Counted) -> Result<String> {
    let device = instructions(run, SPHINCS)?;
    let counted = real.means(Tally::permutations);
    let [stored, derived] = [counting::xmss_with_stored_masks, counting::xmss_with_derived_masks]
        .map(|count| count(Outputs::Real, WALK).means(Tally::permutations));
    let rows = [
        multiples("The paper, cycles", SPHINCS_CYCLES, XMSS_CYCLES),
        multiples("Derived masks, instructions", device, instructions(run, DERIVED)?),
        multiples("Derived masks, permutations", counted, derived),
        multiples("Stored masks, instructions", device, instructions(run, STORED)?),
        multiples("Stored masks, permutations", counted, stored),
        multiples("Stored masks, time here", best_times(run, SPHINCS)?, best_times(run, STORED)?),
    ];
    Ok(table(1, &header(""), rows))
}

pub fn parts(run: &Run, counted: &Sphincs256) -> Result<Vec<Part>> {
    Ok(vec![
        ("armed-permutations", permutations(counted)),
        ("armed-costs", costs(run)?),
        ("armed-state", without_state(run, &counted.real)?),
    ])
}
