use std::path::{Path, PathBuf};

use serde_json::json;
use sphincs::{Algorithm, NewKey, Runtime};

use crate::failure::{About, Result, refuse_if};
use crate::global::Global;
use crate::output::{self, Inputs};
use crate::passphrase::Encryption;
use crate::report::{fingerprint, json_name};
use crate::{console, input, keys, notes, signals, streams};

/// Make a secret key, KEY, and its public key, KEY.pub
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sphincs keygen -o release.key
  sphincs keygen -a slh-dsa-shake-256f -o release.key --encrypt")]
pub struct Keygen {
    /// One of those that `sphincs algorithms` lists, or a custom set
    #[arg(short, long, default_value_t)]
    algorithm: Algorithm,

    /// Where the secret key goes
    #[arg(short, long, value_name = "KEY")]
    output: PathBuf,

    /// Make the key from the raw bytes of FILE, instead of fresh randomness
    #[arg(long, value_name = "FILE")]
    from_seed: Option<PathBuf>,

    /// Confirm that the seed of a stateful key has never signed anything
    #[arg(long, requires = "from_seed")]
    seed_never_used: bool,

    #[command(flatten)]
    encryption: Encryption,

    /// Replace KEY and KEY.pub if they exist
    #[arg(long)]
    force: bool,

    /// Print a JSON object with the key's files, algorithm and fingerprint
    #[arg(long)]
    json: bool,
}

const USED_SEED: &str = "a stateful key made from a seed starts again at index 0, which allows \
    forgery if the seed has ever signed; if it has not, add --seed-never-used";

impl Keygen {
    /// Refuses what it can before the key, which may take minutes, is made.
    fn check(&self, public_path: &Path) -> Result {
        let is_stateful = self.algorithm.is_stateful();
        let is_piped = streams::is_stdout(&self.output);
        self.encryption.check()?;
        if is_piped {
            console::check_for_secret()?;
            let clash = "--json needs standard output for itself, so the key must go to a file";
            refuse_if(self.json, clash)?;
            refuse_if(is_stateful, "a stateful key must go to a file")?;
        }
        refuse_if(is_stateful && self.from_seed.is_some() && !self.seed_never_used, USED_SEED)?;
        let inputs = self.from_seed.iter().chain(&self.encryption.passphrase.file);
        input::check_streams(inputs.clone())?;
        let inputs = Inputs::new(inputs);
        if is_piped {
            return inputs.check_output(&self.output);
        }
        for path in [&self.output, public_path] {
            output::check_name(path)?;
            let is_taken = !self.force && path.symlink_metadata().is_ok();
            refuse_if(is_taken, "this already exists; --force replaces it").about(path)?;
            inputs.check_output(path)?;
            output::probe(path)?;
        }
        let is_same = output::target(&self.output) == output::target(public_path);
        refuse_if(is_same, "this leads to the secret key's file").about(public_path)
    }

    fn generate(&self, runtime: &Runtime) -> Result<NewKey> {
        let read_seed = |path: &PathBuf| {
            let seed = input::read_secret(path, "a seed", "--from-seed")?;
            let len = self.algorithm.seed_len();
            let text = format!("a seed for {} has {len} bytes, not {}", self.algorithm, seed.len());
            refuse_if(seed.len() != len, text).about(path).map(|()| seed)
        };
        let seed = self.from_seed.as_ref().map(read_seed).transpose()?;
        let passphrase = self.encryption.choose()?;
        let seed = seed.as_deref().map(Vec::as_slice);
        let passphrase = passphrase.as_deref().map(Vec::as_slice);
        Ok(NewKey::generate(self.algorithm, seed, passphrase, runtime)?)
    }
}

pub fn run(args: &Keygen, global: &Global) -> Result {
    let Keygen { algorithm, output: path, .. } = args;
    let public_path = &input::suffixed(path, ".pub");
    let runtime = global.watched_runtime("Making the key")?;
    args.check(public_path)?;
    let key = args.generate(&runtime)?;
    let fingerprint = fingerprint(&key.verifying_key());
    if streams::is_stdout(path) {
        console::write_secret(&key.into_pem())?;
    } else {
        let write = if args.force { NewKey::replace } else { NewKey::create };
        signals::deferred(|| write(key, keys::store(path), public_path))?;
    }

    algorithm.warnings().iter().for_each(|warning| notes::warn(warning));
    if args.json {
        return console::line(json!({
            "file": json_name(path),
            "public_key_file": json_name(public_path),
            "algorithm": algorithm.to_string(),
            "fingerprint": fingerprint,
            "warnings": algorithm.warnings(),
        }));
    }
    notes::remark(&format!("Made a key of {algorithm}, with the fingerprint {fingerprint}"));
    if !streams::is_stdout(path) {
        let [key, public] = [path, public_path].map(|path| notes::shell_word(path));
        notes::remark(&format!(
            "Keep {key} secret, and share {public}.\n\
             To sign:    sphincs sign -k {key} FILE\n\
             To verify:  sphincs verify -p {public} FILE"
        ));
    }
    Ok(())
}
