use std::path::{Path, PathBuf};

use sphincs::import::{OldKey, Program};

use crate::failure::{Result, refuse_if};
use crate::global::Global;
use crate::passphrase::Encryption;
use crate::report::fingerprint;
use crate::{console, input, keys, notes, output, signals, streams};

/// Go on with an LMS or HSS key of hash-sigs or pyhsslms, as KEY and KEY.pub, and retire its old file
#[derive(clap::Args)]
#[command(after_help = "\
Stop everything that signs with the old key first, and give its newest file, not a copy. The import
erases the key from OLD.prv, which cannot be undone. It takes about as long as making the key did.
If it is stopped, delete no file and run the same command again.

Example:
  sphincs import --from hash-sigs old.prv -p old.pub -o release.key")]
pub struct Import {
    /// The program that made the key
    #[arg(long, value_name = "PROGRAM")]
    from: Source,

    /// That program's secret key
    #[arg(value_name = "OLD.prv")]
    old: PathBuf,

    /// Its public key, which the new key must have too
    #[arg(short, long, value_name = "OLD.pub")]
    public_key: PathBuf,

    /// Where the secret key goes; nothing is ever replaced
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,

    #[command(flatten)]
    encryption: Encryption,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Source {
    HashSigs,
    Pyhsslms,
}

impl Import {
    /// Refuses what it can before the key, which may take minutes, is computed.
    fn check(&self, public_path: &Path) -> Result {
        self.encryption.check()?;
        let is_piped = [&self.old, &self.public_key].iter().any(|path| streams::is_standard(path));
        refuse_if(is_piped, "the old keys must be files, and cannot come from standard input")?;
        refuse_if(streams::is_stdout(&self.output), "a stateful key must go to a file")?;
        [&self.output, public_path].into_iter().try_for_each(output::probe)
    }
}

pub fn run(args: &Import, global: &Global) -> Result {
    let public_path = &input::suffixed(&args.output, ".pub");
    let runtime = global.watched_runtime("Computing the key")?;
    args.check(public_path)?;
    let program = match args.from {
        Source::HashSigs => Program::HashSigs,
        Source::Pyhsslms => Program::Pyhsslms,
    };
    let old = OldKey::open(program, &args.old, &args.public_key)?;
    let passphrase = args.encryption.choose()?;
    let passphrase = passphrase.as_deref().map(Vec::as_slice);
    let import = old.prepare(keys::store(&args.output), public_path, passphrase, &runtime)?;
    let skipped = import.skipped();
    let key = signals::deferred(|| import.finish())?;

    let [name, old] = [&args.output, &args.old].map(|path| notes::name(path));
    let next = key.indices().start;
    let left = console::signatures_left(key.remaining());
    let skipped = skipped.try_into().map_or(skipped.to_string(), console::grouped);
    console::outcome(format!(
        "{name}: imported; next index: {next}; signatures skipped: {skipped}; signatures left: {left}"
    ))?;
    key.algorithm().warnings().iter().for_each(|warning| notes::warn(warning));
    notes::remark(&format!(
        "This is a key of {}, with the fingerprint {}\n\
         {old} is retired. Delete every copy and backup of it: {program} would still sign with those.",
        key.algorithm(),
        fingerprint(&key.verifying_key())
    ));
    Ok(())
}
