//! The command line's outline. Each command's own arguments are in its module.

use std::thread;

use clap::{Args, Parser, Subcommand};
use sphincs::Runtime;

use crate::commands::{
    algorithms, completions, inspect, keygen, params, pubkey, sign, speed, verify,
};
use crate::failure::{Failure, Result};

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
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Subcommand)]
pub enum Command {
    Keygen(keygen::Keygen),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Pubkey(pubkey::Pubkey),
    Inspect(inspect::Inspect),
    Algorithms(algorithms::Algorithms),
    Speed(speed::Speed),
    #[command(subcommand)]
    Params(params::Params),
    Completions(completions::Completions),
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Global {
    /// Threads for key generation and signing [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = thread_count)]
    threads: Option<usize>,

    /// Print only errors, warnings and the data asked for
    #[arg(short, long, global = true)]
    pub quiet: bool,

    /// CPU instructions to use, such as portable or avx2 [default: the fastest]
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        env = "SPHINCS_BACKEND",
        hide_env_values = true
    )]
    backend: Option<String>,
}

/// Clap's own check of a range would repeat the value.
fn thread_count(text: &str) -> std::result::Result<usize, &'static str> {
    text.parse().ok().filter(|count| (1..=1024).contains(count)).ok_or("it must be from 1 to 1024")
}

impl Global {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
    }

    /// The chosen back end, on this thread.
    pub fn runtime(&self) -> Result<Runtime> {
        Ok(match self.backend.as_deref() {
            None | Some("") => Runtime::default(),
            Some(name) => Runtime::default().backend(name.parse()?),
        })
    }

    /// The chosen back end and threads. The library works alone if it gets no others, so whoever
    /// asked for some is told here.
    pub fn threaded_runtime(&self) -> Result<Runtime> {
        if let Some(threads @ 2..) = self.threads {
            let started = thread::Builder::new().spawn(|| ());
            let refusal = |error| Failure::new(format!("cannot start {threads} threads: {error}"));
            let _ = started.map_err(refusal)?.join();
        }
        Ok(self.runtime()?.threads(self.threads()))
    }
}
