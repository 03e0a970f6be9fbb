//! Lee, Kang, Cho and Yum, "New Parameter Sets for SPHINCS+".

use sphincs::params::{CostModel, ParameterSet, Search};
use sphincs_benches::counting::{self, Outputs};
use sphincs_core::slh_dsa::Params;

use super::best_times;
use crate::Result;
use crate::markdown::{Part, grouped, row, table};
use crate::run::Run;

/// The sets of round 2, with the whole bits of security that the paper gives each.
const ORIGINALS: [(&str, u32); 6] =
    [("128s", 133), ("128f", 130), ("192s", 196), ("192f", 194), ("256s", 255), ("256f", 254)];

/// Table 4: each new set, with its size, calls and signing time in percent of its original's.
const NEW: [(&str, [f64; 3]); 4] = [
    ("128f-A1", [95.1, 94.8, 94.9]),
    ("192s-A1", [92.3, 78.2, 79.8]),
    ("192s-A2", [94.0, 71.8, 73.5]),
    ("256f-A1", [99.7, 99.4, 99.5]),
];

fn set(name: &str) -> Result<ParameterSet> {
    Ok(format!("sphincs-plus-shake256-{name}-robust").parse()?)
}

fn original_of(new: &str) -> &str {
    &new[..4]
}

/// The values but for `n`.
fn values(set: &ParameterSet) -> String {
    Vec::from_iter(set.values()[1..].iter().map(u32::to_string)).join(", ")
}

/// Equation 1: the range that the SPHINCS+ team searched.
fn is_in_old_range(set: &ParameterSet) -> bool {
    let [_, h, _, a, k, _] = set.values();
    (60..=72).contains(&h) && h % 2 == 0 && (4..=16).contains(&a) && (5..=39).contains(&k)
}

/// Equation 2: that team's estimate of the calls in signing.
fn estimate(set: &ParameterSet) -> u64 {
    let [n, h, d, a, k, w] = set.values();
    let chains = Params { n, h, d, a, k, w }.chains() as u64;
    2 * (u64::from(k) << a) + (u64::from(d) << (h / d)) * (u64::from(w) * chains + 1)
}

fn equations() -> Result<String> {
    let mut rows = Vec::new();
    for (original, _) in ORIGINALS {
        let new = NEW.iter().map(|row| row.0).filter(|&new| original_of(new) == original);
        for name in [original].into_iter().chain(new) {
            let set = &set(name)?;
            let sign = counting::round_2(set, Outputs::Worst, 1).sign[0];
            let counts =
                [estimate(set), sign.f_once() + sign.h, set.paper_cost(), sign.shake_calls()];
            let facts = [
                values(set),
                if is_in_old_range(set) { "yes" } else { "no" }.into(),
                grouped(set.signature_len() as u64),
                format!("{:.1}", set.fors_bits()),
            ];
            rows.push(row(name, facts.into_iter().chain(counts.map(grouped))));
        }
    }
    let header = [
        "Set",
        "h, d, a, k, w",
        "In range 1",
        "Bytes",
        "FORS bits",
        "Equation 2",
        "F and H, counted",
        "Equation 3",
        "SHAKE256, counted",
    ];
    Ok(table(3, &header, rows))
}

fn search() -> Result<String> {
    let mut rows = Vec::new();
    for (name, bits) in ORIGINALS {
        let original = set(name)?;
        let outcome = (Search::new(bits).node_len(original.values()[0]))
            .cost_model(CostModel::Paper)
            .max_signature_len(original.signature_len() - 1)
            .max_sign_cost(original.paper_cost() - 1)
            .run()?;
        let shown = |found: &ParameterSet| {
            let is_it = |new: &&str| set(new).is_ok_and(|new| new.values() == found.values());
            let new = NEW.iter().map(|row| row.0).find(is_it);
            new.map_or_else(|| format!("({})", values(found)), |new| format!("**{new}**"))
        };
        let front = Vec::from_iter(outcome.front().iter().map(shown)).join(", ");
        let front = if front.is_empty() { "none".into() } else { front };
        rows.push(row(name, [front, bits.to_string(), outcome.matches().to_string()]));
    }
    Ok(table(2, &["Original", "The front, as (h, d, a, k, w)", "Bits", "Sets found"], rows))
}

fn ratios(run: &Run) -> Result<String> {
    let measure = |name: &str| -> Result<[f64; 3]> {
        let set = set(name)?;
        let [_, sign, _] = best_times(run, &set.to_string())?;
        Ok([set.signature_len() as f64, set.paper_cost() as f64, sign])
    };
    let mut rows = Vec::new();
    for (name, theirs) in NEW {
        let new = measure(name)?;
        let original = measure(original_of(name))?;
        let cells = (0..3).flat_map(|i| [theirs[i], 100.0 * new[i] / original[i]]);
        rows.push(row(name, cells.map(|percent| format!("{percent:.1}"))));
    }
    let header = [
        "Percent",
        "Size, the paper",
        "Ours",
        "Equation 3, the paper",
        "Ours",
        "Time, the paper",
        "Ours",
    ];
    Ok(table(1, &header, rows))
}

pub fn parts(run: &Run) -> Result<Vec<Part>> {
    Ok(vec![
        ("sets-equations", equations()?),
        ("sets-search", search()?),
        ("sets-ratios", ratios(run)?),
    ])
}
