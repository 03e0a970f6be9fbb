//! What an operator does with a key in PostgreSQL. `docs/recipes.md` shows it at work.
//!
//! `DATABASE_URL` names the database. `KEY_PASSPHRASE` has the key's passphrase, if it has one.

use std::env;
use std::error::Error;
use std::process::ExitCode;

use postgres::{Client, NoTls};
use sphincs::{FileStore, Runtime, StatefulKey, Store, Zeroizing};
use sphincs_postgres::PostgresStore;

const USAGE: &str = "usage:
  postgres_key NAME status          Says where the key stands, and fails if it may not sign
  postgres_key NAME move-in FILE    Moves all the signatures of a key file into the database
  postgres_key NAME adopt SKIP      Makes this the only live copy, and skips that many indices";

fn open<S: Store>(store: S) -> Result<StatefulKey<S>, sphincs::Error> {
    match env::var("KEY_PASSPHRASE").map(Zeroizing::new) {
        Ok(passphrase) => {
            StatefulKey::open_encrypted(store, passphrase.as_bytes(), &Runtime::default())
        }
        Err(_) => StatefulKey::open(store, &Runtime::default()),
    }
}

fn connect(name: &str) -> Result<PostgresStore, Box<dyn Error>> {
    let url = env::var("DATABASE_URL").map_err(|error| format!("DATABASE_URL: {error}"))?;
    Ok(PostgresStore::new(Client::connect(&url, NoTls)?, name)?)
}

fn run(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let mut key = match *arguments {
        [name, "status"] => open(connect(name)?)?,
        [name, "move-in", file] => {
            let mut old =
                open(FileStore::new(file)).map_err(|error| format!("{file:?}: {error}"))?;
            old.split(old.remaining(), connect(name)?)?
        }
        [name, "adopt", skip] => {
            let skip = skip.parse().map_err(|error| format!("SKIP: {error}"))?;
            open(connect(name)?)?.into_adopted(skip)?
        }
        _ => return Err(USAGE.into()),
    };
    println!("next index: {}", key.indices().start);
    println!("signatures left: {}", key.remaining());
    Ok(key.check()?)
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args().skip(1));
    let Err(error) = run(&Vec::from_iter(arguments.iter().map(String::as_str))) else {
        return ExitCode::SUCCESS;
    };
    let cause = error.source().map(|cause| format!(": {cause}"));
    eprintln!("{error}{}", cause.unwrap_or_default());
    ExitCode::FAILURE
}
