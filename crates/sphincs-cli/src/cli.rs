//! The command line's outline. Each command's own arguments are in its module.

use clap::{CommandFactory, Parser, Subcommand};

use crate::args::Global;
use crate::commands::{
    adopt, algorithms, completions, inspect, keygen, params, passphrase, pubkey, sign, speed,
    split, verify,
};
use crate::failure::Result;

/// Hash-based post-quantum signatures
#[derive(Parser)]
#[command(
    name = "sphincs",
    version,
    after_help = "\
Examples:
  sphincs keygen -o release.key
  sphincs sign -k release.key app.tar
  sphincs verify -p release.key.pub app.tar

A file name of - means standard input or output.
Exit status: 0 done, or every signature valid; 1 a signature is not valid; 2 anything else."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    Keygen(keygen::Keygen),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Pubkey(pubkey::Pubkey),
    Passphrase(passphrase::Change),
    Split(split::Split),
    Adopt(adopt::Adopt),
    Inspect(inspect::Inspect),
    Algorithms(algorithms::Algorithms),
    Speed(speed::Speed),
    #[command(subcommand)]
    Params(params::Params),
    Completions(completions::Completions),
}

impl Cli {
    pub fn run(&self) -> Result {
        let global = &self.global;
        match &self.command {
            Command::Keygen(args) => keygen::run(args, global),
            Command::Sign(args) => sign::run(args, global),
            Command::Verify(args) => verify::run(args, global),
            Command::Pubkey(args) => pubkey::run(args, global),
            Command::Passphrase(args) => passphrase::run(args, global),
            Command::Split(args) => split::run(args, global),
            Command::Adopt(args) => adopt::run(args, global),
            Command::Inspect(args) => inspect::run(args, global),
            Command::Algorithms(args) => algorithms::run(args, global),
            Command::Speed(args) => speed::run(args, global),
            Command::Params(args) => params::run(args, global),
            Command::Completions(args) => completions::run(args, Self::command()),
        }
    }
}
