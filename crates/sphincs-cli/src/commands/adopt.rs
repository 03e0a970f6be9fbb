use std::path::PathBuf;

use clap::Args;

use crate::args::Global;
use crate::failure::Result;
use crate::keys::KeyFile;
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::{console, input, limits, notes};

/// Declare a file the only live copy of a stateful key, after moving or restoring it
#[derive(Args)]
#[command(after_help = "\
The key moves past every index that this user is known to have used on this machine, and drops any
that a split gave away. Signatures that another user or machine made are unknown here: cover them
with --skip. Delete every other copy of the key.

Run this by hand. A script that runs it turns off the guards against copies.

Examples:
  sphincs adopt -k moved.key
  sphincs adopt -k restored.key --skip 100")]
pub struct Adopt {
    /// The stateful secret key
    #[arg(short, long)]
    key: PathBuf,

    /// Also give up the next N signatures, which a lost original may have made
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = count)]
    skip: u64,

    #[command(flatten)]
    passphrase: Passphrase,
}

/// Clap's own check would repeat the value.
fn count(text: &str) -> std::result::Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number from 0 to 2^64 - 1")
}

pub fn run(args: &Adopt, global: &Global) -> Result {
    input::check_streams(args.passphrase.file.iter().chain([&args.key]))?;
    let progress = Progress::new("Moving the key on".into(), global.quiet);
    let runtime = progress.watch(global.threaded_runtime()?);
    let key = KeyFile::read(&args.key)?.adopt(args.skip, &args.passphrase, &runtime)?;
    if global.quiet {
        return Ok(());
    }
    let next = match key.remaining() {
        0 => "none".into(),
        _ => key.indices().start.to_string(),
    };
    console::line(&format!(
        "{}: adopted; next index: {next}; signatures left: {}",
        notes::name(&args.key),
        limits::left(key.remaining())
    ))
}
