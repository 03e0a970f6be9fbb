//! The `sphincs` command: arguments, files and messages. The cryptography is the library's.

mod args;
mod cli;
mod commands;
mod console;
mod digests;
mod failure;
mod in_order;
mod input;
mod key_pair;
mod keys;
mod limits;
mod listing;
mod message;
mod notes;
mod output;
mod passphrase;
mod progress;
mod record;
mod redact;
mod report;
mod sign_options;
mod signals;
mod streams;
mod trust;
mod waiting;

use std::process::ExitCode;

use clap::Parser;

use crate::cli::Cli;

fn main() -> ExitCode {
    signals::init();
    sphincs::set_wait_hook(waiting::for_lock);
    let cli = Cli::try_parse().unwrap_or_else(|error| redact::usage(error).exit());
    let result = cli.run();
    record::warn_of_failure();
    result.map_or_else(|failure| ExitCode::from(failure.report()), |()| ExitCode::SUCCESS)
}
