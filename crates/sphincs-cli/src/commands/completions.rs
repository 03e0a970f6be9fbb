use clap::{Args, CommandFactory};

use crate::args::Cli;
use crate::console;
use crate::failure::Result;

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "Example:\n  source <(sphincs completions bash)")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Completions) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sphincs", &mut script);
    console::write(&script)
}
