use clap::{Args, Command};

use crate::console;
use crate::failure::Result;

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "Example:\n  source <(sphincs completions bash)")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Completions, mut command: Command) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "sphincs", &mut script);
    console::write(&script)
}
