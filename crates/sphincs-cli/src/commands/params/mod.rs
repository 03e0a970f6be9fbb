mod search;
mod show;

use clap::Subcommand;
use serde_json::{Value, json};
use sphincs::params::ParameterSet;

use crate::args::Global;
use crate::failure::Result;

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
    Search(search::SearchArgs),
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

pub fn run(args: &Params, global: &Global) -> Result {
    let runtime = global.runtime()?;
    match args {
        Params::Show { set, json } => show::run(set, *json, &runtime),
        Params::Search(args) => search::run(args, global.quiet),
    }
}
