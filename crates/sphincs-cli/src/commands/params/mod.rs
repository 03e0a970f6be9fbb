mod facts;
mod search;
mod show;

use clap::Subcommand;

use crate::args::Global;
use crate::failure::Result;

/// Examine parameter sets, or search for your own of SPHINCS+
#[derive(Subcommand)]
pub enum Params {
    /// Show a set's sizes, security, hash calls and predicted times on this CPU
    #[command(
        after_help = "Examples:\n  sphincs params show slh-dsa-sha2-128f\n  sphincs params show n=16,h=63,d=21,a=9,k=21,w=16\n  sphincs params show custom-gravity-k32-h4-d3-c8-q20"
    )]
    Show {
        /// A stateless algorithm's name; or for SPHINCS+ a list such as
        /// n=16,h=63,d=21,a=9,k=21,w=16, which may add q= and hash=
        set: show::Set,

        /// Print a JSON object
        #[arg(long)]
        json: bool,
    },
    Search(search::SearchArgs),
}

pub fn run(args: &Params, global: &Global) -> Result {
    let runtime = global.runtime()?;
    match args {
        Params::Show { set, json } => show::run(set, *json, &runtime),
        Params::Search(args) => search::run(args, global.quiet),
    }
}
