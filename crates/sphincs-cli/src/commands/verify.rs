use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{Algorithm, ErrorKind, Options, Signature, VerifyingKey};

use crate::args::Global;
use crate::failure::{About, Failure, Result, keep_going};
use crate::message::{Message, Reading};
use crate::sign_options::SignOptions;
use crate::{console, input, keys, notes, streams};

/// Check each FILE against FILE.sig
#[derive(Args)]
#[command(after_help = "\
Examples:
  sphincs verify -p release.key.pub app.tar notes.txt
  sphincs verify -p release.key.pub app.tar -s app.b64 --context v2
  sphincs verify -p raw.pub -a gravity-s app.tar --padded")]
pub struct Verify {
    /// The public key
    #[arg(short, long, value_name = "KEY.pub")]
    public_key: PathBuf,

    /// The files to check; FILE.sig is left out if FILE is among them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The signature of a single file, as bytes, base64 or hex
    #[arg(short, long, value_name = "SIG")]
    signature: Option<PathBuf>,

    #[command(flatten)]
    options: SignOptions,

    /// The signatures were made with `sign --batch` (Gravity-SPHINCS)
    #[arg(long)]
    batch: bool,

    /// The signatures have the padded form of Gravity-SPHINCS's authors
    #[arg(long, conflicts_with = "batch")]
    padded: bool,

    /// The algorithm of a raw public key, or the one that a key file must have
    #[arg(short, long)]
    algorithm: Option<Algorithm>,
}

impl Verify {
    /// What else could be wrong, given the signature's length.
    fn hint(&self, algorithm: Algorithm, len: usize) -> String {
        let lens = algorithm.signature_len();
        let is_gravity = lens.start() != lens.end();
        match len % 32 {
            8 if is_gravity && !self.batch => "; a batch signature needs --batch".into(),
            16 if is_gravity && !self.padded => "; a padded signature needs --padded".into(),
            0 if is_gravity && (self.batch || self.padded) => {
                "; an ordinary signature needs neither --batch nor --padded".into()
            }
            _ if lens.contains(&len)
                && Options::default().context(b"?").check(algorithm).is_ok() =>
            {
                format!(" (checked with {})", self.options.describe())
            }
            _ => String::new(),
        }
    }

    fn verify(&self, key: &VerifyingKey, file: &Path, quiet: bool) -> Result {
        let path = &self.signature.clone().unwrap_or_else(|| input::suffixed(file, ".sig"));
        let mut message = Message::open(file, 1, quiet)?;
        let too_large =
            || Failure::invalid_signature("this is over 16 MiB, too large to be a signature");
        let bytes = input::binary(
            input::read_bounded(path).about(path)?.ok_or_else(too_large).about(path)?,
        );
        let hint = self.hint(key.algorithm(), bytes.len());
        let signature = if self.padded {
            Signature::from_padded(key.algorithm(), &bytes)
        } else {
            Ok(bytes.into())
        };
        let verdict = signature.and_then(|signature| match self.batch {
            true => key.verify_batched(&mut message, &signature),
            false => key.verify_reader(&mut message, &signature, &self.options.options()),
        });
        let at_fault = match verdict.as_ref().map_err(sphincs::Error::kind) {
            Err(ErrorKind::InvalidInput) => &self.public_key,
            // What is refused without a look at the message is no signature of any.
            _ if message.reading == Reading::NotBegun => path,
            _ => file,
        };
        verdict.about(at_fault).map_err(|failure| {
            if failure.is_invalid_signature() { failure.with_hint(&hint) } else { failure }
        })
    }
}

pub fn run(args: &Verify, global: &Global) -> Result {
    let files = input::messages(&args.files);
    if args.signature.is_some() && files.len() > 1 {
        return Err(Failure::new(
            "-s names the signature of a single file; without it each FILE needs FILE.sig",
        ));
    }
    if args.signature.is_none() && files.iter().any(|file| streams::is_standard(file)) {
        return Err(Failure::new("standard input has no name, so its signature needs -s SIG"));
    }
    input::check_streams(files.iter().copied().chain([&args.public_key]).chain(&args.signature))?;
    let key = keys::read_public(&args.public_key, args.algorithm)?.with_runtime(&global.runtime()?);
    args.options.options().check(key.algorithm())?;

    keep_going(files.iter().flat_map(|file| {
        let verdict = args.verify(&key, file, global.quiet);
        let word = if verdict.is_ok() { "OK" } else { "FAILED" };
        let shown = if global.quiet {
            Ok(())
        } else {
            console::line(&format!("{}: {word}", notes::name(file)))
        };
        [verdict, shown]
    }))
}
