use std::path::PathBuf;

use sphincs::pkcs8::{EncodePublicKey, LineEnding};
use sphincs::{Algorithm, KeyKind};

use crate::failure::{About, Failure, Result};
use crate::global::Global;
use crate::passphrase::Passphrase;
use crate::{c_source, console, input, keys};

/// Print a key's public key
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sphincs pubkey -k release.key --raw > raw.pub
  sphincs pubkey -k release.key.pub --c-array boot_key > boot_key.c")]
pub struct Pubkey {
    /// The secret key, a public one or a certificate
    #[arg(short, long)]
    key: PathBuf,

    /// Print the scheme's own bytes instead of PEM
    #[arg(long)]
    raw: bool,

    /// Print the standard form, SubjectPublicKeyInfo, also for xmssmt-sha2-*-256
    #[arg(long, conflicts_with = "raw")]
    spki: bool,

    /// Print the scheme's own bytes as C source, which defines `const uint8_t NAME[]`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["raw", "spki"])]
    c_array: Option<c_source::Identifier>,

    /// The algorithm of a raw public key, or the one that a public key file must have
    #[arg(short, long)]
    algorithm: Option<Algorithm>,

    #[command(flatten)]
    passphrase: Passphrase,
}

pub fn run(args: &Pubkey, global: &Global) -> Result {
    let path = &args.key;
    input::check_streams(args.passphrase.file.iter().chain([path]))?;
    let contents = input::read(path, "a key")?;
    let is_secret = KeyKind::of(&contents).is_ok_and(KeyKind::is_secret);
    let public = if args.algorithm.is_some() || !is_secret {
        keys::public(contents, args.algorithm).about(path)?
    } else {
        let file = &mut keys::with_contents(path, contents)?;
        keys::open(file, path, &args.passphrase, &global.threaded_runtime()?)?.verifying_key()
    };
    if let Some(name) = &args.c_array {
        console::write(c_source::of_key(name, &public).as_bytes())
    } else if args.raw {
        console::write(public.as_bytes())
    } else if args.spki {
        let none = |_| Failure::new(format!("no standard gives {} a form", public.algorithm()));
        let pem = public.to_public_key_pem(LineEnding::LF).map_err(none).about(path)?;
        console::write(pem.as_bytes())
    } else {
        console::write(public.to_pem().as_bytes())
    }
}
