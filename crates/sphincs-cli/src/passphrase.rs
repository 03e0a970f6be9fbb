//! Where a passphrase comes from.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::Zeroizing;

use crate::failure::{Failure, Result};
use crate::{console, input};

#[derive(Args)]
#[group(multiple = false)]
pub struct Passphrase {
    /// Take the passphrase from the first line of FILE, instead of asking
    #[arg(long = "passphrase-file", id = "passphrase_file", value_name = "FILE")]
    pub file: Option<PathBuf>,

    /// Take the passphrase from the environment variable NAME, instead of asking
    #[arg(long = "passphrase-env", id = "passphrase_env", value_name = "NAME")]
    variable: Option<OsString>,
}

fn ask(prompt: &str) -> Result<Zeroizing<Vec<u8>>> {
    let missing = || {
        Failure::new(
            "a passphrase is needed and there is no terminal: use --passphrase-file or --passphrase-env",
        )
    };
    if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
        return Err(missing());
    }
    Ok(rpassword::prompt_password(prompt).map_err(|_| missing())?.into_bytes().into())
}

impl Passphrase {
    pub fn is_given(&self) -> bool {
        self.file.is_some() || self.variable.is_some()
    }

    /// The passphrase of an existing key.
    pub fn get(&self) -> Result<Zeroizing<Vec<u8>>> {
        if let Some(path) = &self.file {
            let contents = input::read(path, "a passphrase")?;
            let line = contents.split(|&byte| byte == b'\n').next().unwrap_or_default();
            return Ok(line.strip_suffix(b"\r").unwrap_or(line).to_vec().into());
        }
        let Some(name) = &self.variable else { return ask("Passphrase: ") };
        let unset = || {
            Failure::new(format!(
                "the environment variable {} is not set",
                console::name(Path::new(name))
            ))
        };
        Ok(std::env::var_os(name).ok_or_else(unset)?.into_encoded_bytes().into())
    }

    /// The passphrase for a new key.
    pub fn choose(&self) -> Result<Zeroizing<Vec<u8>>> {
        let passphrase = self.get()?;
        if passphrase.is_empty() {
            return Err(Failure::new("the passphrase is empty"));
        }
        if !self.is_given() && ask("The same again: ")? != passphrase {
            return Err(Failure::new("the two passphrases differ"));
        }
        Ok(passphrase)
    }
}
