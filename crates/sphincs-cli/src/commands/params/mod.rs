mod search;
mod show;
mod stateful;

use crate::failure::Result;
use crate::global::Global;

/// Examine parameter sets, or search for your own of SPHINCS+
#[derive(clap::Subcommand)]
pub enum Params {
    Show(show::Show),
    Search(search::SearchArgs),
}

pub fn run(args: &Params, global: &Global) -> Result {
    let runtime = global.runtime()?;
    match args {
        Params::Show(args) => show::run(args, &runtime),
        Params::Search(args) => search::run(args),
    }
}
