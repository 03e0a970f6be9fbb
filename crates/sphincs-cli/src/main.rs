//! The `sphincs` command: arguments, files and messages. The cryptography is the library's.

mod args;
mod commands;
mod console;
mod failure;
mod input;
mod key_pair;
mod keys;
mod limits;
mod message;
mod output;
mod passphrase;
mod progress;
mod redact;
mod sign_options;
mod signals;
mod streams;

use std::process::ExitCode;

use clap::Parser;

use crate::args::{Cli, Command};
use crate::failure::Result;

fn run(Cli { command, global }: &Cli) -> Result {
    match command {
        Command::Keygen(args) => commands::keygen::run(args, global),
        Command::Sign(args) => commands::sign::run(args, global),
        Command::Verify(args) => commands::verify::run(args, global),
        Command::Pubkey(args) => commands::pubkey::run(args, global),
        Command::Inspect(args) => commands::inspect::run(args, global),
        Command::Algorithms(args) => commands::algorithms::run(args, global),
        Command::Speed(args) => commands::speed::run(args, global),
        Command::Params(args) => commands::params::run(args, global),
        Command::Completions(args) => commands::completions::run(args),
    }
}

fn main() -> ExitCode {
    signals::survive_size_limit();
    let cli = Cli::try_parse().unwrap_or_else(|error| redact::usage(error).exit());
    run(&cli).map_or_else(|failure| ExitCode::from(failure.report()), |()| ExitCode::SUCCESS)
}
