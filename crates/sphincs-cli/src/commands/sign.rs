use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{ErrorKind, FileStore, Options, Signature, SigningKey};

use crate::args::Global;
use crate::failure::{About, Failure, Result, keep_going};
use crate::keys::{Key, KeyFile};
use crate::message::{self, Message, Reading};
use crate::output::{self, Destination, Inputs};
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::sign_options::SignOptions;
use crate::{console, input, notes, streams};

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

    /// The files to sign; FILE.sig is left out if FILE is among them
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

    /// Compute each signature twice, and write it only if both agree, against hardware faults
    #[arg(long)]
    redundant: bool,

    /// Cover all the files with one signing operation (Gravity-SPHINCS)
    #[arg(long)]
    batch: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

impl Sign {
    fn options(&self) -> Options<'_> {
        let options = self.options.options();
        let options = if self.deterministic { options.deterministic() } else { options };
        if self.redundant { options.redundant() } else { options }
    }
}

struct Job<'a> {
    args: &'a Sign,
    files: &'a [&'a PathBuf],
    inputs: Inputs,
    /// The file beside a stateful key that signers of its first format lock.
    lock: Option<PathBuf>,
    quiet: bool,
}

impl Job<'_> {
    fn destination(&self, file: &Path) -> Result<Destination> {
        let path = match &self.args.output {
            Some(path) => path.clone(),
            None if streams::is_standard(file) => file.to_owned(),
            None if streams::descriptor(file).is_some() => {
                return Err(Failure::new(
                    "this has no name of its own, so its signature needs -o SIG",
                ))
                .about(file);
            }
            None => input::suffixed(file, ".sig"),
        };
        if streams::is_standard(&path) && io::stdout().is_terminal() {
            return Err(Failure::new(
                "a signature is binary and is not printed to a terminal; use -o SIG",
            ));
        }
        if self.lock.is_some() && output::resolved(&path) == self.lock {
            return Err(Failure::new("the stateful key needs this name for itself")).about(&path);
        }
        Destination::new(path, &self.inputs)
    }

    fn deliver(&self, file: &Path, destination: &Destination, signature: &Signature) -> Result {
        destination.write(signature.as_bytes())?;
        match destination {
            Destination::File(path) if !self.quiet => {
                console::line(&format!("{}: signed, {}", notes::name(file), notes::name(path)))
            }
            _ => Ok(()),
        }
    }

    fn sign(&self, key: &mut Key, file: &Path) -> Result {
        let destination = self.destination(file)?;
        let options = &self.args.options();
        let passes = options.passes(key.public().algorithm());
        let mut message = Message::open(file, passes, self.quiet)?;
        let signed = match key {
            Key::Stateless(key) => key.sign_reader(&mut message, options),
            Key::Stateful(key) => {
                destination.probe()?;
                key.sign_reader_with(&mut message, options)
            }
            Key::Public(_) => unreachable!("a public key was refused"),
        };
        message.seal.check()?;
        let at_fault = match signed.as_ref().map_err(sphincs::Error::kind) {
            Err(ErrorKind::MessageChanged | ErrorKind::Fault) => file,
            Err(ErrorKind::Io) if message.reading == Reading::Failed => file,
            _ => &self.args.key,
        };
        drop(message);
        self.deliver(file, &destination, &signed.about(at_fault)?)
    }

    fn sign_batch(&self, key: &SigningKey) -> Result {
        let mut batch = key.batch()?;
        let mut members = Vec::new();
        let added = keep_going(self.files.iter().map(|file| {
            let destination = self.destination(file)?;
            let mut message = Message::open(file, 1, self.quiet)?;
            let position = batch.push(&mut message).about(file)?;
            members.push((file, message.seal, destination, position));
            Ok(())
        }));
        if members.is_empty() {
            return added;
        }
        let signed = batch.sign_with(&self.args.options()).about(&self.args.key)?;
        let delivered = members.iter().map(|(file, seal, destination, position)| {
            seal.check()?;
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
    message::watch_stdin();
    let files = &input::messages(&args.files);
    if args.output.is_some() && files.len() > 1 {
        return Err(Failure::new(
            "-o takes the signature of a single file; without it each FILE gets FILE.sig",
        ));
    }
    let inputs = || files.iter().copied().chain([&args.key]).chain(&args.passphrase.file);
    input::check_streams(inputs())?;
    let runtime =
        Progress::new("Loading the key".into(), global.quiet).watch(global.threaded_runtime()?);
    let mut key = KeyFile::read(&args.key)?.open(&args.passphrase, &runtime)?;
    let lock = match key {
        Key::Public(_) => {
            return Err(Failure::new("this is a public key; `sign` needs the secret one"))
                .about(&args.key);
        }
        Key::Stateless(_) => None,
        Key::Stateful(_) => Some(FileStore::new(&args.key).lock_path().about(&args.key)?),
    };
    args.options().check(key.public().algorithm())?;

    let job = Job { args, files, inputs: Inputs::new(inputs()), lock, quiet: global.quiet };
    match &key {
        Key::Stateless(key) if args.batch => job.sign_batch(key),
        _ if args.batch => Err(Failure::new(format!(
            "{} has no batch signatures; only Gravity-SPHINCS does",
            key.public().algorithm()
        ))),
        _ => keep_going(files.iter().map(|file| job.sign(&mut key, file))),
    }
}
