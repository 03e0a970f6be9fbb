use std::cell::Cell;
use std::fs;
use std::path::PathBuf;

use clap::Args;
use sphincs::{FileStore, Store, VerifyingKey, Zeroizing};

use crate::args::Global;
use crate::failure::{About, Failure, Result};
use crate::keys::KeyFile;
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::{console, input, limits, notes, output, record, streams};

/// Move a stateful key's last signatures into a second key file, for a second site or a safe
#[derive(Args)]
#[command(after_help = "\
Both keys have the same public key and passphrase, and neither can use the other's signatures.
Keep exactly one file of each. If you move one to another disk or machine, run `sphincs adopt` there.
Splitting takes about as long as making the key did.

Example:
  sphincs split -k release.key --take 4096 -o spare.key")]
pub struct Split {
    /// The stateful secret key
    #[arg(short, long)]
    key: PathBuf,

    /// How many signatures it gives up, for good
    #[arg(long, value_name = "N", value_parser = count)]
    take: u64,

    /// Where the second key goes; nothing is ever replaced
    #[arg(short, long, value_name = "OTHER")]
    output: PathBuf,

    #[command(flatten)]
    passphrase: Passphrase,
}

/// Clap's own check would repeat the value.
fn count(text: &str) -> std::result::Result<u64, &'static str> {
    text.parse()
        .ok()
        .filter(|&count| count > 0)
        .ok_or("it must be a whole number from 1 to 2^64 - 1")
}

/// How far the second key has got.
#[derive(Clone, Copy)]
enum Stage {
    NotBegun,
    Creating,
    /// It is there, and spent.
    Created,
    /// The first key has given its signatures up.
    Filling,
}

/// The second key's store, which a split only creates and updates.
struct Second<'a> {
    store: FileStore,
    stage: &'a Cell<Stage>,
}

type Stored<T = ()> = std::result::Result<T, sphincs::Error>;

impl Store for Second<'_> {
    fn create(&mut self, contents: &[u8]) -> Stored {
        self.stage.set(Stage::Creating);
        self.store.create(contents).map(|()| self.stage.set(Stage::Created))
    }

    fn load(&mut self) -> Stored<Zeroizing<Vec<u8>>> {
        self.store.load()
    }

    fn update(&mut self, change: impl FnOnce(&[u8]) -> Stored<Zeroizing<Vec<u8>>>) -> Stored {
        self.stage.set(Stage::Filling);
        self.store.update(change)
    }

    fn set_public_key(&mut self, public: &VerifyingKey) {
        self.store.set_public_key(public);
    }
}

impl Split {
    /// Refuses what it can before the second key, which may take minutes, is made.
    fn check_output(&self) -> Result {
        let path = &self.output;
        if streams::is_stdout(path) {
            return Err(Failure::new("a stateful key must go to a file"));
        }
        output::check_name(path)?;
        if fs::symlink_metadata(path).is_ok() {
            return Err(Failure::new("this already exists")).about(path);
        }
        output::probe(path)
    }

    /// Fails if `OTHER.pub` would be taken for the second key's, and is not.
    fn check_public(&self, public: &VerifyingKey) -> Result {
        let path = &input::suffixed(&self.output, ".pub");
        let file = path.is_file().then(|| input::read_bounded(path).ok().flatten()).flatten();
        match file.and_then(|file| VerifyingKey::from_pem(file).ok()) {
            Some(other) if other != *public => {
                Err(Failure::new("this is another key's public key")).about(path)
            }
            _ => Ok(()),
        }
    }

    /// Names the file at fault, and leaves no spent key behind.
    fn explained(&self, error: sphincs::Error, stage: Stage) -> Result {
        let failure = Failure::from(error);
        match stage {
            Stage::NotBegun => Err(failure).about(&self.key),
            Stage::Creating => Err(failure).about(&self.output),
            Stage::Created => {
                let _ = fs::remove_file(&self.output);
                Err(failure).about(&self.key)
            }
            Stage::Filling => {
                let hint = "; the first key has given its signatures up, and `inspect` shows whether this one got them";
                Err(failure.with_hint(hint)).about(&self.output)
            }
        }
    }
}

pub fn run(args: &Split, global: &Global) -> Result {
    input::check_streams(args.passphrase.file.iter().chain([&args.key]))?;
    args.check_output()?;
    let progress = Progress::new("Making the second key".into(), global.quiet);
    let runtime = progress.watch(global.threaded_runtime()?);
    let mut key = KeyFile::read(&args.key)?.open_stateful("split", &args.passphrase, &runtime)?;
    args.check_public(&key.verifying_key())?;

    let stage = &Cell::new(Stage::NotBegun);
    let spare = match key.split(args.take, Second { store: record::store(&args.output), stage }) {
        Ok(spare) => spare,
        Err(error) => return args.explained(error, stage.get()),
    };
    if global.quiet {
        return Ok(());
    }
    let line = |path, left| format!("{}: signatures left: {left}", notes::name(path));
    console::line(&line(&args.key, limits::left(key.remaining())))?;
    console::line(&line(&args.output, console::grouped(args.take)))?;
    notes::note(&format!(
        "{} begins at index {}. Write that down: you need it to recover {} from an older backup.",
        notes::name(&args.output),
        spare.indices().start,
        notes::name(&args.key)
    ));
    Ok(())
}
