//! Aumasson and Endignoux, "Gravity-SPHINCS".

use sphincs::Algorithm;
use sphincs_benches::counting::{self, Outputs};
use sphincs_core::gravity::Params;

use super::{ABSENT, HEADINGS, best_times};
use crate::Result;
use crate::markdown::{Part, figure, grouped, row, table};
use crate::run::Run;

struct Instance {
    letter: &'static str,
    params: Params,
    /// The most bytes in a signature, as printed.
    bytes: u64,
    /// Seconds to make a key, milliseconds to sign and microseconds to verify.
    times: [&'static str; 3],
}

#[rustfmt::skip]
const INSTANCES: [Instance; 3] = [
    Instance { letter: "S", params: Params::S, bytes: 12_640, times: ["0.39", "4.1 to 6.0", "32 to 52"] },
    Instance { letter: "M", params: Params::M, bytes: 28_929, times: ["12.1", "5.9 to 9.5", "115 to 126"] },
    Instance { letter: "L", params: Params::L, bytes: 35_168, times: ["5.9", "6.7 to 10.5", "162 to 175"] },
];

/// Its `ℓ`, `w − 1` and `log t`.
const CHAINS: u64 = 67;
const STEPS: u64 = 15;
const LOG_T: u64 = 16;

impl Instance {
    fn name(&self) -> String {
        format!("gravity-{}", self.letter.to_lowercase())
    }

    fn values(&self) -> [u64; 4] {
        let set = &self.params;
        [set.revealed() as u32, set.height(), set.layers(), set.cache_levels()].map(u64::from)
    }

    /// Its bound on the nodes of the merged paths.
    fn octopus(&self) -> u64 {
        let k = self.values()[0];
        k * (LOG_T - u64::from(k.ilog2()))
    }

    /// Its estimates of `G`, `F` and `H` in each operation, without "a few" calls of `G`.
    fn estimates(&self) -> [[u64; 3]; 3] {
        let [k, h, d, c] = self.values();
        let t = 1 << LOG_T;
        let top_keys = 1 << (c + h);
        let chains = (d << h) * CHAINS;
        [
            [top_keys * CHAINS, top_keys * CHAINS * STEPS, top_keys - 1],
            [t + chains, chains * STEPS, 2 + (t - 1) + d * ((1 << h) - 1)],
            [0, k + d * CHAINS * STEPS, 1 + self.octopus() + c + d * h],
        ]
    }

    /// Its formula for the bytes of a signature.
    fn bound(&self) -> u64 {
        let [k, h, d, c] = self.values();
        32 * (1 + k + self.octopus() + d * (CHAINS + h) + c)
    }
}

fn calls() -> String {
    let mut rows = Vec::new();
    for instance in INSTANCES {
        let counted = counting::gravity(instance.params, Outputs::Worst, 1);
        let [keygen, sign, verify] = [counted.keygen, counted.sign[0], counted.verify[0]];
        let ours = [
            [keygen.secrets, keygen.f, keygen.h],
            [sign.secrets, sign.f_once(), sign.h],
            [verify.secrets, verify.f, verify.h],
        ];
        for ((heading, theirs), ours) in HEADINGS.iter().zip(instance.estimates()).zip(ours) {
            let cells = (0..3).flat_map(|i| [theirs[i], ours[i]]).map(grouped);
            rows.push(row(&format!("{}, {}", instance.letter, heading.to_lowercase()), cells));
        }
    }
    let header = ["", "G, estimate", "G, ours", "F, estimate", "F, ours", "H, estimate", "H, ours"];
    table(1, &header, rows)
}

fn times(run: &Run) -> Result<String> {
    let mut rows = Vec::new();
    for instance in INSTANCES {
        let name = &instance.name();
        let [keygen, sign, verify] = best_times(run, name)?;
        let backend = run.results.best_backend(name).unwrap_or(ABSENT);
        rows.push(row(&format!("{}, the paper", instance.letter), instance.times));
        rows.push(row(
            &format!("… ours, {backend}"),
            [keygen, sign * 1e3, verify * 1e6].map(figure),
        ));
    }
    Ok(table(1, &["", "Key generation, s", "Signing, ms", "Verifying, µs"], rows))
}

fn sizes() -> Result<String> {
    let mut rows = Vec::new();
    for instance in INSTANCES {
        let algorithm: Algorithm = instance.name().parse()?;
        let (fewest, most) = algorithm.signature_len().into_inner();
        let ours = [most, fewest, algorithm.padded_len()?].map(|len| len as u64);
        let cells = [instance.bytes, instance.bound()].into_iter().chain(ours);
        rows.push(row(instance.letter, cells.map(grouped)));
    }
    Ok(table(
        1,
        &["Bytes", "As printed", "By its formula", "Our most", "Our fewest", "Padded"],
        rows,
    ))
}

pub fn parts(run: &Run) -> Result<Vec<Part>> {
    Ok(vec![
        ("gravity-calls", calls()),
        ("gravity-times", times(run)?),
        ("gravity-sizes", sizes()?),
    ])
}
