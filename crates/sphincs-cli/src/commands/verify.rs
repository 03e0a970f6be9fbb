use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{Algorithm, ErrorKind, Options, Signature, VerifyingKey};

use crate::args::Global;
use crate::failure::{About, Failure, Result, keep_going};
use crate::message::{Message, Reading};
use crate::sign_options::SignOptions;
use crate::{console, in_order, input, keys, notes, streams};

/// The files that one thread holds and checks side by side, which fill the widest lanes.
const GROUP_LEN: usize = 16;

/// A longer file is not held, as hashing it takes longer than checking its signature.
const MAX_HELD_LEN: u64 = 256 << 10;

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

    fn signature_of(&self, file: &Path) -> PathBuf {
        self.signature.clone().unwrap_or_else(|| input::suffixed(file, ".sig"))
    }

    /// Which of `files` are small and valid. The others are left for their turn, which says what is
    /// wrong with them.
    fn verify_ahead(&self, key: &VerifyingKey, files: &[&PathBuf]) -> Vec<bool> {
        let mut valid = vec![false; files.len()];
        let mut held = Vec::new();
        for (i, file) in files.iter().enumerate() {
            let path = &self.signature_of(file);
            let Some(len) = streams::small_len(file).zip(streams::small_len(path)) else {
                continue;
            };
            if self.batch || self.padded || len.0.max(len.1) > MAX_HELD_LEN {
                valid[i] = self.verify(key, file, true).is_ok();
            } else if let Some(message) = input::read_whole(file, len.0)
                && let Some(signature) = input::read_whole(path, len.1)
            {
                held.push((i, message, Signature::from(input::binary(signature.into()))));
            }
        }
        let signed = held.iter().map(|(_, message, signature)| (key, &message[..], signature));
        let verdicts = sphincs::verify_all(&Vec::from_iter(signed), &self.options.options());
        held.iter().zip(verdicts).for_each(|((i, ..), verdict)| valid[*i] = verdict.is_ok());
        valid
    }

    fn verify(&self, key: &VerifyingKey, file: &Path, quiet: bool) -> Result {
        let path = &self.signature_of(file);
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

    let in_turn = |(file, is_valid): (&&PathBuf, bool)| {
        let verdict = if is_valid { Ok(()) } else { args.verify(&key, file, global.quiet) };
        let word = if verdict.is_ok() { "OK" } else { "FAILED" };
        let shown = if global.quiet {
            Ok(())
        } else {
            console::line(&format!("{}: {word}", notes::name(file)))
        };
        [verdict, shown]
    };
    if let [file] = &files[..] {
        return keep_going(in_turn((file, false)).into_iter());
    }
    let threads = global.threads().min(files.len());
    let groups = files.chunks(files.len().div_ceil(threads.max(1)).clamp(1, GROUP_LEN));
    let ahead = |group| args.verify_ahead(&key, group);
    in_order::map(groups, threads, ahead, |valid| {
        keep_going(files.iter().zip(valid.flatten()).flat_map(in_turn))
    })
}
