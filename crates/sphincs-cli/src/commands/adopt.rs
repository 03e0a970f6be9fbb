use std::ops::Range;
use std::path::PathBuf;

use clap::Args;
use sphincs::Index;

use crate::args::Global;
use crate::failure::Result;
use crate::keys::KeyFile;
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::{console, input, limits, notes};

/// Declare a file the only live copy of a stateful key, after moving or restoring it
#[derive(Args)]
#[command(after_help = "\
The key moves past every index in this user's record, and drops any that a split gave away. The record
lacks the signatures of other users, other machines and earlier releases: cover those with --skip.
Skipping cannot be undone. Delete every other copy of the key.

Run this by hand. A script that runs it turns off the guards against copies.

Examples:
  sphincs adopt -k moved.key
  sphincs adopt -k restored.key --skip 100")]
pub struct Adopt {
    /// The stateful secret key
    #[arg(short, long)]
    key: PathBuf,

    /// After that, also give up the next N indices, which a lost original may have used
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = count)]
    skip: u64,

    #[command(flatten)]
    passphrase: Passphrase,
}

/// Clap's own check would repeat the value.
fn count(text: &str) -> std::result::Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number from 0 to 2^64 - 1, in digits only")
}

pub fn run(args: &Adopt, global: &Global) -> Result {
    input::check_streams(args.passphrase.file.iter().chain([&args.key]))?;
    let progress = Progress::new("Moving the key on".into(), global.quiet);
    let runtime = progress.watch(global.threaded_runtime()?);
    let (key, before) = KeyFile::read(&args.key)?.adopt(args.skip, &args.passphrase, &runtime)?;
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
    ))?;
    explain(&before, &key.indices(), args.skip);
    Ok(())
}

/// Says what the record knew, so that the user can tell what it did not.
fn explain(before: &Range<Index>, after: &Range<Index>, skip: u64) {
    let recorded_end = after.start - skip.into();
    notes::note(&if recorded_end > before.start {
        format!("Moved past index {}, the last in this user's record.", recorded_end - 1.into())
    } else {
        "This user's record has no signature that is newer than this file.".into()
    });
    if after.end < before.end {
        let last = before.end - 1.into();
        notes::note(&format!(
            "Dropped indices {} to {last}, which belong to a spare. If any spare began below that, \
             this key still overlaps it.",
            after.end
        ));
    }
    if skip == 0 {
        notes::note(
            "If the key has signed elsewhere since this file was copied, run adopt again with --skip.",
        );
    }
}
