//! What an operator does with a key in PostgreSQL. `docs/recipes.md` shows it at work.
//!
//! `DATABASE_URL` names the database. `KEY_PASSPHRASE` has the key's passphrase.

use std::env;
use std::error::Error;
use std::process::ExitCode;

use postgres::{Client, NoTls};
use sphincs::{FileStore, Runtime, StatefulKey, Store, Zeroizing};
use sphincs_postgres::PostgresStore;

type Outcome<T> = Result<T, Box<dyn Error>>;

const USAGE: &str = "usage:
  postgres_key NAME status                Says where the key stands, and fails if it needs adoption
  postgres_key NAME move-in FILE          Moves all the indices of a key file into the database
  postgres_key NAME move-out COUNT FILE   Moves the key's last COUNT indices into a new key file
  postgres_key NAME adopt SKIP            Makes this the only live copy, and skips that many indices";

fn variable(name: &str) -> Outcome<Zeroizing<String>> {
    Ok(env::var(name).map_err(|_| format!("{name} must be set"))?.into())
}

fn open<S: Store>(store: S) -> Outcome<StatefulKey<S>> {
    let passphrase = variable("KEY_PASSPHRASE")?;
    Ok(StatefulKey::open_encrypted(store, passphrase.as_bytes(), &Runtime::default())?)
}

fn connect(name: &str) -> Outcome<PostgresStore> {
    Ok(PostgresStore::new(Client::connect(&variable("DATABASE_URL")?, NoTls)?, name)?)
}

fn open_file(file: &str) -> Outcome<StatefulKey<FileStore>> {
    if StatefulKey::open(FileStore::new(file), &Runtime::default()).is_ok() {
        return Err(
            "every dump would hold its seed, so first run `sphincs passphrase` on it".into()
        );
    }
    open(FileStore::new(file))
}

fn run(arguments: &[&str]) -> Outcome<()> {
    let number = |text: &str| text.parse().map_err(|error| format!("{text:?}: {error}"));
    let mut key = match *arguments {
        [name, "status"] => open(connect(name)?)?,
        [name, "move-in", file] => {
            let mut old = open_file(file).map_err(|error| format!("{file:?}: {error}"))?;
            old.split(old.remaining(), connect(name)?)?
        }
        [name, "move-out", count, file] => {
            let mut key = open(connect(name)?)?;
            key.split(number(count)?, FileStore::new(file))?;
            key
        }
        [name, "adopt", skip] => open(connect(name)?)?.into_adopted(number(skip)?)?,
        _ => return Err(USAGE.into()),
    };
    println!("next index: {}", key.indices().start);
    println!("ends before: {}", key.indices().end);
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
