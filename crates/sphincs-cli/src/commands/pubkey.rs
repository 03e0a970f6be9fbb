use std::path::PathBuf;

use clap::Args;

use crate::args::Global;
use crate::failure::Result;
use crate::keys::KeyFile;
use crate::passphrase::Passphrase;
use crate::{console, input};

/// Print a key's public key
#[derive(Args)]
#[command(after_help = "Example:\n  sphincs pubkey -k release.key --raw > raw.pub")]
pub struct Pubkey {
    /// The secret key, or a public one
    #[arg(short, long)]
    key: PathBuf,

    /// Print the scheme's own bytes instead of PEM
    #[arg(long)]
    raw: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

pub fn run(args: &Pubkey, global: &Global) -> Result {
    input::check_streams(args.passphrase.file.iter().chain([&args.key]))?;
    let public =
        KeyFile::read(&args.key)?.open(&args.passphrase, &global.threaded_runtime()?)?.public();
    if args.raw {
        console::write(public.as_bytes())
    } else {
        console::write(public.to_pem().as_bytes())
    }
}
