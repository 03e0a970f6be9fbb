use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::hidden::{Companions, signing_passes};
use sphincs::{Options, Signature, SigningKey};

use crate::args::Global;
use crate::failure::{About, Failure, Result, keep_going};
use crate::keys::{Key, KeyFile};
use crate::message::Message;
use crate::output::{self, Destination, Inputs};
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::sign_options::SignOptions;
use crate::{console, input};

/// Sign each FILE, writing FILE.sig
#[derive(Args)]
#[command(after_help = "\
Examples:
  sphincs sign -k release.key app.tar notes.txt
  sphincs sign -k release.key app.tar --context v2 --prehash sha2-512
  tar c app | sphincs sign -k release.key - -o app.sig")]
pub struct Sign {
    /// The secret key
    #[arg(short, long)]
    key: PathBuf,

    /// The files to sign
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Where the signature of a single file goes
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,

    #[command(flatten)]
    options: SignOptions,

    /// Use no fresh randomness, so that the same file always gets the same signature
    #[arg(long)]
    deterministic: bool,

    /// Cover all the files with one signing operation (Gravity-SPHINCS)
    #[arg(long)]
    batch: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

struct Job<'a> {
    args: &'a Sign,
    inputs: Inputs,
    /// The names that a stateful key's store uses beside it.
    reserved: Vec<PathBuf>,
    quiet: bool,
}

impl Job<'_> {
    fn destination(&self, file: &Path) -> Result<Destination> {
        let default = || {
            if input::is_standard(file) { file.to_owned() } else { input::suffixed(file, ".sig") }
        };
        let path = self.args.output.clone().unwrap_or_else(default);
        if input::is_standard(&path) && io::stdout().is_terminal() {
            return Err(Failure::new(
                "a signature is binary and is not printed to a terminal; use -o SIG",
            ));
        }
        if !self.reserved.is_empty()
            && output::resolved(&path).is_some_and(|path| self.reserved.contains(&path))
        {
            return Err(Failure::new("the stateful key needs this name for itself")).about(&path);
        }
        Destination::new(path, &self.inputs)
    }

    fn deliver(&self, file: &Path, destination: &Destination, signature: &Signature) -> Result {
        destination.write(signature.as_bytes())?;
        match destination {
            Destination::File(path) if !self.quiet => {
                console::line(&format!("{}: signed, {}", console::name(file), console::name(path)))
            }
            _ => Ok(()),
        }
    }

    fn sign(&self, key: &mut Key, options: &Options, file: &Path) -> Result {
        let destination = self.destination(file)?;
        let passes = signing_passes(key.public().algorithm(), options);
        let mut message = Message::open(file, passes, self.quiet).about(file)?;
        let signature = match key {
            Key::Stateless(key) => key.sign_reader(&mut message, options).about(file),
            Key::Stateful(key) => {
                destination.probe().and_then(|()| key.sign_reader(&mut message).about(file))
            }
            Key::Public(_) => unreachable!("a public key was refused"),
        }?;
        message.check_unchanged().about(file)?;
        drop(message);
        self.deliver(file, &destination, &signature)
    }

    fn sign_batch(&self, key: &SigningKey) -> Result {
        let (mut batch, mut members) = (key.batch()?, Vec::new());
        let added = keep_going(self.args.files.iter().map(|file| {
            let destination = self.destination(file)?;
            let mut message = Message::open(file, 1, self.quiet).about(file)?;
            let position = batch.push(&mut message).about(file)?;
            message.check_unchanged().about(file)?;
            members.push((file, destination, position));
            Ok(())
        }));
        if members.is_empty() {
            return added;
        }
        let signed = batch.sign()?;
        let delivered = members.iter().map(|(file, destination, position)| {
            self.deliver(
                file,
                destination,
                &signed.signature(*position).expect("the position is the batch's own"),
            )
        });
        keep_going(delivered.chain([added]))
    }
}

pub fn run(args: &Sign, global: &Global) -> Result {
    if args.output.is_some() && args.files.len() > 1 {
        return Err(Failure::new(
            "-o takes the signature of a single file; without it each FILE gets FILE.sig",
        ));
    }
    let inputs = || args.files.iter().chain([&args.key]).chain(&args.passphrase.file);
    input::one_stdin(inputs())?;
    let runtime =
        Progress::new("Loading the key".into(), global.quiet).watch(global.threaded_runtime()?);
    let mut key = KeyFile::read(&args.key)?.open(&args.passphrase, &runtime)?;
    let reserved = match key {
        Key::Public(_) => {
            return Err(Failure::new("this is a public key; `sign` needs the secret one"))
                .about(&args.key);
        }
        Key::Stateless(_) => Vec::new(),
        Key::Stateful(_) => {
            let store = Companions::of(&fs::canonicalize(&args.key).about(&args.key)?);
            vec![store.lock, store.next]
        }
    };
    let options = if args.deterministic {
        args.options.options().deterministic()
    } else {
        args.options.options()
    };
    options.check(key.public().algorithm())?;

    let job = Job { args, inputs: Inputs::new(inputs()), reserved, quiet: global.quiet };
    match &key {
        Key::Stateless(key) if args.batch => job.sign_batch(key),
        _ if args.batch => Err(Failure::new(format!(
            "{} has no batch signatures; only Gravity-SPHINCS does",
            key.public().algorithm()
        ))),
        _ => keep_going(args.files.iter().map(|file| job.sign(&mut key, &options, file))),
    }
}
