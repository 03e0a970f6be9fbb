use std::path::PathBuf;

use crate::failure::{About, Result};
use crate::global::Global;
use crate::passphrase::Passphrase;
use crate::{console, keys, notes};

/// Declare a file the only live copy of a stateful key, after moving or restoring it
#[derive(clap::Args)]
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
fn count(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number from 0 to 2^64 - 1, in digits only")
}

pub fn run(args: &Adopt, global: &Global) -> Result {
    let runtime = global.watched_runtime("Moving the key on")?;
    let key = keys::open_stateful(&args.key, "adopted", &args.passphrase, &runtime)?;
    let before = key.indices();
    let mut key = key.into_adopted(args.skip).about(&args.key)?;
    let after = key.indices();
    let next = if after.is_empty() { "none".into() } else { after.start.to_string() };
    let name = notes::name(&args.key);
    let left = console::signatures_left(key.remaining());
    console::outcome(format!("{name}: adopted; next index: {next}; signatures left: {left}"))?;
    // The key of a stopped import would seem spent, and so safe to delete.
    if let Err(refusal) = key.check() {
        notes::warn(&format!("{name}: {refusal}"));
    }

    // Say what the record knew, so that the user can tell what it did not.
    let recorded_end = after.start - args.skip.into();
    notes::remark(&if recorded_end > before.start {
        format!("Moved past index {}, the last in this user's record.", recorded_end - 1.into())
    } else {
        "This user's record has no signature that is newer than this file.".into()
    });
    if after.end < before.end {
        let dropped = format!("{} to {}", after.end, before.end - 1.into());
        notes::remark(&format!(
            "Dropped indices {dropped}, which belong to a spare. If any spare began below that, \
             this key still overlaps it."
        ));
    }
    if args.skip == 0 {
        notes::remark(
            "If the key has signed elsewhere since this file was copied, run adopt again with --skip.",
        );
    }
    Ok(())
}
