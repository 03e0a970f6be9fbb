use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use sphincs::{Algorithm, Runtime, SigningKey, StatefulKey, VerifyingKey, Zeroizing};

use crate::args::Global;
use crate::failure::{About, Failure, Result};
use crate::key_pair::{KeyPair, Unstored};
use crate::output::{self, Inputs};
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::report::{Identity, json_name};
use crate::{console, input, limits, notes, streams};

/// Make a secret key, KEY, and its public key, KEY.pub
#[derive(Args)]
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

    /// Protect the secret key with a passphrase
    #[arg(long)]
    encrypt: bool,

    #[command(flatten)]
    passphrase: Passphrase,

    /// Replace KEY and KEY.pub if they exist
    #[arg(long)]
    force: bool,

    /// Print a JSON object with the key's files, algorithm and fingerprint
    #[arg(long)]
    json: bool,
}

impl Keygen {
    /// Refuses what it can before the key, which may take minutes, is made.
    fn check(&self, public_path: &Path) -> Result {
        let algorithm = self.algorithm;
        let piped = streams::is_stdout(&self.output);
        let refusals = [
            (
                self.passphrase.is_given() && !self.encrypt,
                "a passphrase was given without --encrypt",
            ),
            (piped && io::stdout().is_terminal(), "a secret key is not printed to a terminal"),
            (
                piped && self.json,
                "--json needs standard output for itself, so the key must go to a file",
            ),
            (algorithm.is_stateful() && piped, "a stateful key must go to a file"),
            (
                algorithm.is_stateful() && self.from_seed.is_some() && !self.seed_never_used,
                "a stateful key made from a seed starts again at index 0, which allows forgery if the seed has ever signed; \
                 if it has not, add --seed-never-used",
            ),
        ];
        if let Some((_, refusal)) = refusals.into_iter().find(|refusal| refusal.0) {
            return Err(Failure::new(refusal));
        }
        let inputs = || self.from_seed.iter().chain(&self.passphrase.file);
        input::check_streams(inputs())?;
        let inputs = Inputs::new(inputs());
        if piped {
            return inputs.check_output(&self.output);
        }
        for path in [&self.output, public_path] {
            output::check_name(path)?;
            if !self.force && fs::symlink_metadata(path).is_ok() {
                return Err(Failure::new("this already exists; --force replaces it")).about(path);
            }
            inputs.check_output(path)?;
            output::probe(path)?;
        }
        if output::target(&self.output) == output::target(public_path) {
            return Err(Failure::new("this leads to the secret key's file")).about(public_path);
        }
        Ok(())
    }

    fn seed(&self) -> Result<Option<Zeroizing<Vec<u8>>>> {
        let Some(path) = &self.from_seed else { return Ok(None) };
        let seed = input::read_secret(path, "a seed", "--from-seed")?;
        let len = self.algorithm.seed_len();
        if seed.len() != len {
            let text = format!("a seed for {} has {len} bytes, not {}", self.algorithm, seed.len());
            return Err(Failure::new(text)).about(path);
        }
        Ok(Some(seed))
    }

    /// The secret key file, and the public key.
    fn generate(&self, runtime: &Runtime) -> Result<(Zeroizing<Vec<u8>>, VerifyingKey)> {
        let seed = self.seed()?;
        let passphrase = self.encrypt.then(|| self.passphrase.choose()).transpose()?;
        if self.algorithm.is_stateful() {
            let mut file = Zeroizing::default();
            let mut key = match seed {
                Some(seed) => StatefulKey::from_unused_seed(
                    self.algorithm,
                    &seed,
                    Unstored(&mut file),
                    runtime,
                ),
                None => StatefulKey::generate(self.algorithm, Unstored(&mut file), runtime),
            }?;
            if let Some(passphrase) = passphrase {
                key.set_passphrase(Some(&passphrase))?;
            }
            let public = key.verifying_key();
            return Ok((file, public));
        }
        let key = match seed {
            Some(seed) => SigningKey::from_seed(self.algorithm, &seed, runtime),
            None => SigningKey::generate_with(self.algorithm, runtime),
        }?;
        let file = match passphrase {
            Some(passphrase) => key.to_encrypted_pem(&passphrase)?.into_bytes(),
            None => key.to_pem().as_bytes().to_vec(),
        };
        Ok((file.into(), key.verifying_key()))
    }

    /// Makes the key, and stores or prints it.
    fn make(&self, public_path: &Path, runtime: &Runtime) -> Result<VerifyingKey> {
        let (secret, public) = &self.generate(runtime)?;
        if streams::is_stdout(&self.output) {
            return console::write_secret(secret).map(|()| public.clone());
        }
        let may_rewind = self.algorithm.is_stateful() && self.from_seed.is_some();
        let pair = KeyPair { secret, public, path: &self.output, public_path, may_rewind };
        if self.force { pair.replace() } else { pair.create() }?;
        Ok(public.clone())
    }
}

pub fn run(args: &Keygen, global: &Global) -> Result {
    let public_path = &input::suffixed(&args.output, ".pub");
    let runtime =
        Progress::new("Making the key".into(), global.quiet).watch(global.threaded_runtime()?);
    args.check(public_path)?;
    let fingerprint = Identity::of(&args.make(public_path, &runtime)?).fingerprint;

    limits::warnings(args.algorithm).iter().for_each(|warning| notes::warn(warning));
    if args.json {
        let object = json!({
            "file": json_name(&args.output),
            "public_key_file": json_name(public_path),
            "algorithm": args.algorithm.to_string(),
            "fingerprint": fingerprint,
            "warnings": limits::warnings(args.algorithm),
        });
        return console::line(&object.to_string());
    }
    if global.quiet {
        return Ok(());
    }
    notes::note(&format!("Made a key of {}, with the fingerprint {fingerprint}", args.algorithm));
    if !streams::is_stdout(&args.output) {
        let key = notes::shell_word(&args.output);
        let public = notes::shell_word(public_path);
        notes::note(&format!(
            "Keep {key} secret, and share {public}.\n\
             To sign:    sphincs sign -k {key} FILE\n\
             To verify:  sphincs verify -p {public} FILE"
        ));
    }
    Ok(())
}
