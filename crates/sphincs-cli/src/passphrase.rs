//! Where a passphrase comes from.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{KeyKind, Zeroizing};

use crate::failure::{About, Failure, Result, refuse_if};
use crate::{input, notes};

#[derive(Args)]
#[group(multiple = false)]
pub struct Passphrase {
    /// Take the passphrase from the first line of FILE, instead of asking
    #[arg(long = "passphrase-file", id = "passphrase_file", value_name = "FILE")]
    pub file: Option<PathBuf>,

    /// Take the passphrase from the environment variable NAME, instead of asking
    #[arg(long = "passphrase-env", id = "passphrase_env", value_name = "NAME")]
    variable: Option<OsString>,

    /// Whether it stands for the flags of [`NewPassphrase`].
    #[arg(skip)]
    is_new: bool,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct NewPassphrase {
    /// Take the new passphrase from the first line of FILE, instead of asking
    #[arg(long, value_name = "FILE")]
    new_passphrase_file: Option<PathBuf>,

    /// Take the new passphrase from the environment variable NAME, instead of asking
    #[arg(long, value_name = "NAME")]
    new_passphrase_env: Option<OsString>,

    /// Leave the key without a passphrase
    #[arg(long)]
    remove: bool,
}

impl NewPassphrase {
    /// Where it comes from, if there is to be one.
    pub fn source(&self) -> Option<Passphrase> {
        (!self.remove).then(|| Passphrase {
            file: self.new_passphrase_file.clone(),
            variable: self.new_passphrase_env.clone(),
            is_new: true,
        })
    }
}

#[derive(Args)]
pub struct Encryption {
    /// Protect the secret key with a passphrase
    #[arg(long)]
    encrypt: bool,

    #[command(flatten)]
    pub passphrase: Passphrase,
}

impl Encryption {
    /// Fails if a passphrase would go unused.
    pub fn check(&self) -> Result {
        let is_unasked = self.passphrase.is_given() && !self.encrypt;
        refuse_if(is_unasked, "a passphrase was given without --encrypt")
    }

    /// The passphrase of a new key, if it is to have one.
    pub fn choose(&self) -> Result<Option<Zeroizing<Vec<u8>>>> {
        self.encrypt.then(|| self.passphrase.choose()).transpose()
    }
}

/// Asks at the terminal, in place of the flags that start with `flag`.
fn ask(prompt: &str, flag: &str) -> Result<Zeroizing<Vec<u8>>> {
    let missing =
        format!("a passphrase is needed and there is no terminal: use {flag}-file or {flag}-env");
    refuse_if(!io::stdin().is_terminal() && !io::stderr().is_terminal(), &missing)?;
    match rpassword::prompt_password(prompt) {
        Ok(typed) => Ok(typed.into_bytes().into()),
        Err(error) => Err(match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::Interrupted => {
                notes::note("");
                Failure::new("no passphrase was typed")
            }
            _ if cfg!(unix) && std::fs::File::open("/dev/tty").is_err() => Failure::new(missing),
            _ => Failure::new(format!("cannot read a passphrase from the terminal: {error}")),
        }),
    }
}

fn first_line(file: &[u8]) -> &[u8] {
    let line = file.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// What OpenSSL's `file:` takes: it keeps a carriage return, and stops at a zero or after 1,023 bytes.
fn as_openssl_reads(file: &[u8]) -> &[u8] {
    let line = file.split(|&byte| byte == b'\n' || byte == 0).next().unwrap_or_default();
    &line[..line.len().min(1023)]
}

/// The passphrase in `file`: its first line as text. Then come the other readings with which a key
/// may have been locked.
fn readings_of(file: &[u8]) -> io::Result<Vec<Zeroizing<Vec<u8>>>> {
    let text = input::marked_text(file)?;
    let lines = text.iter().map(|text| first_line(text));
    let lines = lines.chain([first_line(file), as_openssl_reads(file)]);
    let mut readings = Vec::from_iter(lines.map(|line| Zeroizing::new(line.to_vec())));
    readings.dedup();
    Ok(readings)
}

/// Fails if anyone could guess a `passphrase` that was taken from `source`.
fn check_new(passphrase: &[u8], source: &[u8]) -> Result {
    let is_pem = memchr::memmem::find(passphrase, b"-----BEGIN").is_some();
    refuse_if(is_pem || KeyKind::all_of(source).is_ok(), "this is a key, and not a passphrase")?;
    refuse_if(passphrase.is_empty(), "the passphrase is empty")
}

impl Passphrase {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.variable.is_some()
    }

    /// How both its flags start.
    fn flag(&self) -> &'static str {
        if self.is_new { "--new-passphrase" } else { "--passphrase" }
    }

    fn read_file(&self, path: &Path) -> Result<Zeroizing<Vec<u8>>> {
        input::read_secret(path, "a passphrase", &format!("{}-file", self.flag()))
    }

    /// The passphrase. For a file, the [other readings](readings_of) of it follow.
    pub fn readings(&self) -> Result<Vec<Zeroizing<Vec<u8>>>> {
        let flag = self.flag();
        if let Some(path) = &self.file {
            return readings_of(&self.read_file(path)?).about(path);
        }
        let prompt = if self.is_new { "New passphrase: " } else { "Passphrase: " };
        let Some(name) = &self.variable else { return Ok(vec![ask(prompt, flag)?]) };
        // The name is not repeated: it may be the passphrase.
        let unset = "names is not set; give its name, with no $, and export it";
        let value = std::env::var_os(name)
            .ok_or_else(|| Failure::new(format!("the variable that {flag}-env {unset}")))?;
        Ok(vec![value.into_encoded_bytes().into()])
    }

    /// The passphrase to lock a key with.
    pub fn choose(&self) -> Result<Zeroizing<Vec<u8>>> {
        if let Some(path) = &self.file {
            let file = self.read_file(path)?;
            let passphrase = readings_of(&file).about(path)?.swap_remove(0);
            return check_new(&passphrase, &file).about(path).map(|()| passphrase);
        }
        let passphrase = self.readings()?.swap_remove(0);
        check_new(&passphrase, &passphrase)?;
        let differs = !self.is_given() && ask("The same again: ", self.flag())? != passphrase;
        refuse_if(differs, "the two passphrases differ").map(|()| passphrase)
    }
}
