use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::{Value, json};
use sphincs::Runtime;
use sphincs::params::{CostModel, HashSuite, ParameterSet, Search};

use crate::args::Global;
use crate::console::{self, duration, grouped};
use crate::failure::Result;
use crate::output::{Destination, Inputs};

/// Examine SPHINCS+ parameter sets, or search for your own
#[derive(Subcommand)]
pub enum Params {
    /// Show a set's sizes, security, hash calls and predicted times on this CPU
    #[command(
        after_help = "Examples:\n  sphincs params show slh-dsa-sha2-128f\n  sphincs params show n=16,h=63,d=21,a=9,k=21,w=16"
    )]
    Show {
        /// A name, or a list such as n=16,h=63,d=21,a=9,k=21,w=16, which may add q= and hash=
        set: ParameterSet,

        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
    Search(SearchArgs),
}

/// List the sets within your limits that no other beats in both size and signing cost
#[derive(Args)]
#[command(after_help = "\
Each result's name works with `sphincs keygen -a`.

Examples:
  sphincs params search --security 128 --max-size 8000
  sphincs params search --signatures-log2 20 --max-verify-calls 2000 --svg front.svg
  sphincs params search --security 196 -n 24 --cost paper --hash shake256-robust")]
pub struct SearchArgs {
    /// Bits of security that FORS must keep
    #[arg(long, value_name = "BITS", default_value_t = 128)]
    security: u32,

    /// Bytes in a node: 16, 24 or 32 [default: the fewest that hold BITS]
    #[arg(short, long, value_name = "N")]
    node_len: Option<u32>,

    /// A key makes at most 2^Q signatures
    #[arg(long, value_name = "Q", default_value_t = 64)]
    signatures_log2: u32,

    /// The most bytes in a signature
    #[arg(long, value_name = "BYTES")]
    max_size: Option<usize>,

    /// The most that signing may cost, as --cost counts it
    #[arg(long, value_name = "CALLS")]
    max_sign_cost: Option<u64>,

    /// The most hash calls that verifying may take
    #[arg(long, value_name = "CALLS")]
    max_verify_calls: Option<u64>,

    /// How signing is counted
    #[arg(long, value_name = "MODEL", default_value = "exact")]
    cost: Cost,

    /// sha2 or shake; or round 2's shake256, sha256 or haraka, with -robust or -simple
    #[arg(long, default_value = "sha2")]
    hash: HashSuite,

    /// Go beyond the paper's range, as any Q below 64 does: d from 1, a to 26, w of 4 and 8 too
    #[arg(long)]
    wide: bool,

    /// Also plot the front
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Print a JSON object per line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Cost {
    /// Every call of PRF, F, H and T
    Exact,
    /// Equation 3 of "New Parameter Sets for SPHINCS+"
    Paper,
}

/// FORS's security, rounded down.
fn bits(set: &ParameterSet) -> f64 {
    (set.fors_bits() * 1e3).floor() / 1e3
}

fn describe(set: &ParameterSet) -> Value {
    let [n, h, d, a, k, w] = set.values();
    json!({
        "algorithm": set.to_string(), "n": n, "h": h, "d": d, "a": a, "k": k, "w": w,
        "signatures_log2": set.signatures_log2(),
        "public_key_bytes": 2 * n, "secret_key_bytes": 4 * n, "signature_bytes": set.signature_len(),
        "fors_bits": bits(set), "security_bits": (bits(set) as u32).min(8 * n),
        "keygen_calls": set.keygen_calls(), "sign_calls": set.sign_calls(), "verify_calls": set.verify_calls(),
        "paper_cost": set.paper_cost(),
    })
}

fn show(set: &ParameterSet, as_json: bool, runtime: &Runtime) -> Result {
    let (times, usable, mut object) = (set.predict(runtime), set.algorithm(), describe(set));
    let standing = usable.as_ref().map_or_else(
        |refusal| format!("refused: {refusal}"),
        |algorithm| algorithm.standing().to_string(),
    );
    if as_json {
        for (name, time) in
            [("keygen", times.keygen), ("sign", times.sign), ("verify", times.verify)]
        {
            object[format!("predicted_{name}_us")] =
                json!((time.as_secs_f64() * 1e7).round() / 10.0);
        }
        (object["usable"], object["standing"]) = (json!(usable.is_ok()), json!(standing));
        return console::line(&object.to_string());
    }
    let [n, h, d, a, k, w] = set.values();
    let cost = |calls, time| {
        format!("{} hash calls, about {} on one core", grouped(calls), duration(time))
    };
    let rows = [
        ("name:", set.to_string()),
        ("standing:", standing),
        ("parameters:", format!("n={n},h={h},d={d},a={a},k={k},w={w}")),
        (
            "security:",
            format!(
                "{} bits; FORS keeps {} after 2^{} signatures",
                object["security_bits"],
                bits(set),
                set.signatures_log2()
            ),
        ),
        (
            "sizes:",
            format!(
                "public key {}, secret key {}, signature {} bytes",
                2 * n,
                4 * n,
                grouped(set.signature_len() as u64)
            ),
        ),
        ("key generation:", cost(set.keygen_calls(), times.keygen)),
        ("signing:", cost(set.sign_calls(), times.sign)),
        ("verifying:", format!("at most {}", cost(set.verify_calls(), times.verify))),
        ("paper's cost:", grouped(set.paper_cost())),
    ];
    console::table("<<", &rows.map(|(label, text)| vec![label.into(), text]))
}

fn search(args: &SearchArgs, quiet: bool) -> Result {
    let model = match args.cost {
        Cost::Exact => CostModel::Exact,
        Cost::Paper => CostModel::Paper,
    };
    let search = Search::new(args.security)
        .signatures_log2(args.signatures_log2)
        .max_signature_len(args.max_size.unwrap_or(usize::MAX))
        .max_sign_cost(args.max_sign_cost.unwrap_or(u64::MAX))
        .max_verify_calls(args.max_verify_calls.unwrap_or(u64::MAX))
        .cost_model(model)
        .hash_suite(args.hash);
    let search = args.node_len.map_or(search, |n| search.node_len(n));
    let outcome = if args.wide { search.wide() } else { search }.run()?;

    if let Some(path) = &args.svg {
        let destination = Destination::new(path.clone(), &Inputs::default())?;
        destination.write(outcome.to_svg().as_bytes())?;
        if matches!(destination, Destination::Stdout) {
            return Ok(());
        }
    }
    if args.json {
        outcome.front().iter().try_for_each(|set| console::line(&describe(set).to_string()))?;
    } else if !outcome.front().is_empty() {
        let header =
            ["NAME", "BYTES", "SIGN COST", "VERIFY CALLS", "FORS BITS"].map(String::from).to_vec();
        let rows = outcome.front().iter().map(|set| {
            let counts =
                [set.signature_len() as u64, model.cost(set), set.verify_calls()].map(grouped);
            [&[set.to_string()], &counts[..], &[format!("{:.3}", bits(set))]].concat()
        });
        console::table("<>>>>", &[header].into_iter().chain(rows).collect::<Vec<_>>())?;
    }
    if !quiet {
        let (matches, best) = (grouped(outcome.matches() as u64), outcome.front().len());
        console::note(&format!(
            "Sets within the limits: {matches}. Usable and on the front: {best}."
        ));
    }
    Ok(())
}

pub fn run(args: &Params, global: &Global) -> Result {
    let runtime = global.runtime()?;
    match args {
        Params::Show { set, json } => show(set, *json, &runtime),
        Params::Search(args) => search(args, global.quiet),
    }
}
