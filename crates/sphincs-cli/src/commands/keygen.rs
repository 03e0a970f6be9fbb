use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{
    Algorithm, FileStore, KeyKind, Runtime, SigningKey, StatefulKey, Store, VerifyingKey, Zeroizing,
};

use crate::args::Global;
use crate::failure::{About, Failure, Result};
use crate::keys::KeyFile;
use crate::output::{Inputs, Staged};
use crate::passphrase::Passphrase;
use crate::progress::Progress;
use crate::{console, input, limits};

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
}

/// Catches a new stateful key, so that it is written together with its public key.
struct Catch<'a>(&'a mut Zeroizing<Vec<u8>>);

type Stored<T> = std::result::Result<T, sphincs::Error>;

impl Store for Catch<'_> {
    fn create(&mut self, contents: &[u8]) -> Stored<()> {
        *self.0 = contents.to_vec().into();
        Ok(())
    }

    fn load(&mut self) -> Stored<Zeroizing<Vec<u8>>> {
        Ok(self.0.clone())
    }

    fn update(&mut self, _: impl FnOnce(&[u8]) -> Stored<Zeroizing<Vec<u8>>>) -> Stored<()> {
        Err(io::Error::other("the key is not stored yet").into())
    }
}

impl Keygen {
    /// Refuses what it can before the key, which may take minutes, is made.
    fn check(&self, public_path: &Path) -> Result {
        let (algorithm, piped) = (self.algorithm, input::is_standard(&self.output));
        let refusals = [
            (
                self.passphrase.is_given() && !self.encrypt,
                "a passphrase was given without --encrypt",
            ),
            (piped && io::stdout().is_terminal(), "a secret key is not printed to a terminal"),
            (algorithm.is_stateful() && self.encrypt, "a stateful key cannot be encrypted"),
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
        input::one_stdin(inputs())?;
        for path in [&self.output, public_path].into_iter().filter(|_| !piped) {
            if !self.force && fs::symlink_metadata(path).is_ok() {
                return Err(Failure::new("this already exists; --force replaces it")).about(path);
            }
            Inputs::new(inputs()).spare(path)?;
            Staged::new(path, &[], true).about(path)?;
        }
        Ok(())
    }

    /// The secret key file, and the public key.
    fn generate(&self, runtime: &Runtime) -> Result<(Zeroizing<Vec<u8>>, VerifyingKey)> {
        let seed = self.from_seed.as_ref().map(|path| input::read(path, "a seed")).transpose()?;
        if self.algorithm.is_stateful() {
            let mut file = Zeroizing::default();
            let key = match seed {
                Some(seed) => {
                    StatefulKey::from_unused_seed(self.algorithm, &seed, Catch(&mut file), runtime)
                }
                None => StatefulKey::generate(self.algorithm, Catch(&mut file), runtime),
            };
            let public = key?.verifying_key();
            return Ok((file, public));
        }
        let passphrase = self.encrypt.then(|| self.passphrase.choose()).transpose()?;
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

    /// Both files are on disk before either gets its name.
    fn write(
        &self,
        secret: &Zeroizing<Vec<u8>>,
        public: &VerifyingKey,
        public_path: &Path,
    ) -> Result {
        let path = &self.output;
        let staged_secret = Staged::new(path, secret, true).about(path)?;
        let staged_public =
            Staged::new(public_path, public.to_pem().as_bytes(), false).about(public_path)?;
        if self.force && KeyFile::read(path).is_ok_and(|old| old.kind == KeyKind::Stateful) {
            // Under the old key's lock, or a signer at work would put that key back.
            FileStore::new(path).update(|_| Ok(secret.clone())).about(path)?;
        } else {
            staged_secret.commit(self.force).about(path)?;
        }
        let committed = staged_public.commit(self.force).about(public_path);
        if committed.is_err() && !self.force {
            let _ = fs::remove_file(path);
        }
        committed
    }
}

pub fn run(args: &Keygen, global: &Global) -> Result {
    let public_path = &input::suffixed(&args.output, ".pub");
    let runtime =
        Progress::new("Making the key".into(), global.quiet).watch(global.threaded_runtime()?);
    args.check(public_path)?;
    let (secret, public) = args.generate(&runtime)?;
    let piped = input::is_standard(&args.output);
    if piped { console::write(&secret) } else { args.write(&secret, &public, public_path) }?;

    limits::warnings(args.algorithm)
        .iter()
        .for_each(|warning| console::note(&format!("Warning: {warning}.")));
    if !global.quiet && !piped {
        let (key, public) = (console::shell_word(&args.output), console::shell_word(public_path));
        console::note(&format!(
            "Made a key of {}. Keep {key} secret, and share {public}.\n\
             To sign:    sphincs sign -k {key} FILE\n\
             To verify:  sphincs verify -p {public} FILE",
            args.algorithm
        ));
    }
    Ok(())
}
