//! The `sphincs` command: arguments, files and messages. Keys and their guards are the library's.

mod ahead;
mod c_source;
mod commands;
mod console;
mod data_file;
mod failure;
mod global;
mod input;
mod keys;
mod notes;
mod output;
mod passphrase;
mod progress;
mod redact;
mod report;
mod sign_options;
mod signals;
mod streams;
mod trust;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Hash-based post-quantum signatures
#[derive(Parser)]
#[command(name = "sphincs", version)]
#[command(after_help = "\
Examples:
  sphincs keygen -o release.key
  sphincs sign -k release.key app.tar
  sphincs verify -p release.key.pub app.tar

A file name of - means standard input or output.
Exit status: 0 done, or every signature valid; 1 a signature is not valid; 2 anything else.")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: global::Global,
}

fn main() -> ExitCode {
    signals::init();
    sphincs::set_wait_hook(signals::wait_for_lock);
    let cli = Cli::try_parse().unwrap_or_else(|error| redact::usage(error).exit());
    notes::set_quiet(cli.global.quiet);
    let result = cli.command.run(&cli.global, Cli::command);
    keys::warn_if_unrecorded();
    failure::report(result);
    failure::exit_status().into()
}
