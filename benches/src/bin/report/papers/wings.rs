//! Kölbl, "Putting Wings on SPHINCS".

use sphincs_benches::counting::{Counted, Tally};
use sphincs_benches::{FOR_SCALE, PRIMITIVES};
use sphincs_core::sphincs256::LAYOUT;

use super::{ABSENT, HEADINGS, Sphincs256, best_times, millions, times};
use crate::Result;
use crate::markdown::{Part, grouped, row, table};
use crate::run::Run;

/// Table 1: `F` and `H` in each operation.
const CALLS: [[u64; 2]; 3] = [[32_160, 2_143], [451_456, 93_406], [12_092, 1_235]];

/// A machine of table 2, with its millions of cycles for each of [`PRIMITIVES`].
type Machine = (&'static str, [&'static str; 5]);

#[rustfmt::skip]
const X86: [Machine; 3] = [
    ("Haswell", ["3.30 / 52.2 / 1.50", "2.03 / 33.6 / 0.59", "7.56 / 122.5 / 2.37", "9.68 / 157.3 / 3.80", "2.11 / 33.2 / 0.60"]),
    ("Skylake", ["2.84 / 43.5 / 1.29", "1.34 / 20.8 / 0.42", "6.59 / 108.6 / 2.15", "8.72 / 142.1 / 2.81", "1.81 / 28.4 / 0.52"]),
    ("Ryzen", ["3.65 / 63.4 / 1.59", "0.97 / 15.5 / 0.26", "11.35 / 190.0 / 3.74", "3.27 / 53.3 / 1.09", "1.26 / 20.4 / 0.34"]),
];
#[rustfmt::skip]
const ARM: [Machine; 2] = [
    ("Cortex-A57", ["10.36 / 193.5 / 3.49", "2.25 / 47.1 / 0.72", "22.01 / 376.9 / 7.36", "5.29 / 92.1 / 1.68", "3.36 / 63.5 / 1.11"]),
    ("Cortex-A72", ["10.94 / 199.6 / 3.67", "2.32 / 45.3 / 0.74", "22.96 / 392.4 / 7.64", "5.36 / 92.8 / 1.72", "3.41 / 62.7 / 1.13"]),
];
const HEADER: [&str; 6] = ["", "ChaCha", "Haraka", "Keccak", "SHA-256", "Simpira"];

/// The instructions of its machines, and our back end with those for each primitive.
const SAME_INSTRUCTIONS: [(&str, [&str; 5]); 2] = [
    ("Ours, AVX2 and AES-NI", ["avx2", "aes-ni", "avx2", "avx2", "aes-ni"]),
    ("Ours, also SHA-NI", ["avx2", "aes-ni", "avx2", "sha-ni", "aes-ni"]),
];

/// Its other schemes: bytes in a signature, and millions of cycles.
const OTHERS: [(&str, &str, &str); 4] = [
    ("Dilithium", "2,700", ABSENT),
    ("Falcon, on Skylake", "1,200", "64.8 / 1.07 / 0.19"),
    ("MQDSS, on Haswell", "41,000", "1.83 / 8.51 / 5.75"),
    ("Picnic, on Haswell", "195,000", "0.036 / 112.7 / 58.7"),
];

fn algorithms() -> [String; 5] {
    PRIMITIVES.map(|(name, _)| format!("sphincs-256-{name}"))
}

fn theirs(machines: &[Machine]) -> Vec<Vec<String>> {
    machines.iter().map(|(name, cells)| row(&format!("The paper, {name}"), cells)).collect()
}

fn cycles(run: &Run, seconds: [f64; 3]) -> String {
    millions(seconds.map(|seconds| seconds * run.clock))
}

fn calls(Sphincs256 { real, worst }: &Sphincs256) -> String {
    let [sign, verify] = [worst.sign[0], worst.verify[0]];
    let ours = [[worst.keygen.f, worst.keygen.h], [sign.f_once(), sign.h], [verify.f, verify.h]];
    let means = real.means(|tally| tally.f);
    let rows = (0..3).map(|i| {
        let counts = [CALLS[i][0], ours[i][0], means[i].round() as u64, CALLS[i][1], ours[i][1]];
        row(HEADINGS[i], counts.map(grouped))
    });
    table(1, &["", "F, the paper", "F, ours", "F, our mean", "H, the paper", "H, ours"], rows)
}

fn x86(run: &Run) -> Result<String> {
    let mut rows = theirs(&X86);
    for (label, backends) in SAME_INSTRUCTIONS {
        let found = algorithms().into_iter().zip(backends).map(|(name, on)| times(run, &name, on));
        rows.push(row(label, found.map(|found| found.map_or(ABSENT.into(), |t| cycles(run, t)))));
    }
    let best = algorithms().map(|name| best_times(run, &name).map(|found| cycles(run, found)));
    rows.push(row("Ours, at best", best.into_iter().collect::<Result<Vec<_>>>()?));
    let backends = algorithms().map(|name| run.results.best_backend(&name).unwrap_or(ABSENT));
    rows.push(row("… on the back end", backends));
    Ok(table(1, &HEADER, rows))
}

fn arm(run: &Run, real: &Counted) -> Result<String> {
    // A block of secrets is one ChaCha permutation, as that primitive's `F` is.
    let block = run.cortex_a57_cycles("sphincs-256-chacha F")?;
    let mut cells = Vec::new();
    for name in algorithms() {
        let f = run.cortex_a57_cycles(&format!("{name} F"))?;
        let h = run.cortex_a57_cycles(&format!("{name} H"))?;
        let total = |tally: &Tally| {
            (f * tally.f as f64 + h * tally.h as f64 + block * tally.blocks as f64) as u64
        };
        cells.push(millions(real.means(total)));
    }
    let ours = row("Ours, Cortex-A57, **modelled**", cells);
    Ok(table(1, &HEADER, theirs(&ARM).into_iter().chain([ours])))
}

fn others(run: &Run) -> Result<String> {
    let theirs =
        OTHERS.map(|(name, len, cycles)| row(&format!("The paper: {name}"), [len, cycles]));
    let mut rows = Vec::from(theirs);
    for (name, len) in [FOR_SCALE[1], FOR_SCALE[2], ("sphincs-256-haraka", LAYOUT.signature_len())]
    {
        let cells = [grouped(len as u64), cycles(run, best_times(run, name)?)];
        rows.push(row(&format!("Here: `{name}`"), cells));
    }
    Ok(table(1, &["", "Signature bytes", "Million cycles"], rows))
}

pub fn parts(run: &Run, counted: &Sphincs256) -> Result<Vec<Part>> {
    Ok(vec![
        ("wings-calls", calls(counted)),
        ("wings-x86", x86(run)?),
        ("wings-arm", arm(run, &counted.real)?),
        ("wings-others", others(run)?),
    ])
}
