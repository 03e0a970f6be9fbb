//! One module for each command, with its arguments.

mod adopt;
mod algorithms;
mod completions;
mod import;
mod inspect;
mod keygen;
mod params;
mod passphrase;
mod pubkey;
mod sign;
mod speed;
mod split;
mod verify;

use crate::failure::Result;
use crate::global::Global;

#[derive(clap::Subcommand)]
pub enum Command {
    Keygen(keygen::Keygen),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Pubkey(pubkey::Pubkey),
    Passphrase(passphrase::Change),
    Split(split::Split),
    Adopt(adopt::Adopt),
    Import(import::Import),
    Inspect(inspect::Inspect),
    Algorithms(algorithms::Algorithms),
    Speed(speed::Speed),
    #[command(subcommand)]
    Params(params::Params),
    Completions(completions::Completions),
}

impl Command {
    /// `outline` describes the whole command line.
    pub fn run(&self, global: &Global, outline: fn() -> clap::Command) -> Result {
        match self {
            Self::Keygen(args) => keygen::run(args, global),
            Self::Sign(args) => sign::run(args, global),
            Self::Verify(args) => verify::run(args, global),
            Self::Pubkey(args) => pubkey::run(args, global),
            Self::Passphrase(args) => passphrase::run(args, global),
            Self::Split(args) => split::run(args, global),
            Self::Adopt(args) => adopt::run(args, global),
            Self::Import(args) => import::run(args, global),
            Self::Inspect(args) => inspect::run(args, global),
            Self::Algorithms(args) => algorithms::run(args, global),
            Self::Speed(args) => speed::run(args, global),
            Self::Params(args) => params::run(args, global),
            Self::Completions(args) => completions::run(args, outline()),
        }
    }
}
