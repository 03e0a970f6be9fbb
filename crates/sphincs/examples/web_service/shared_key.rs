//! A stateful key in PostgreSQL, which any number of replicas share.

use std::env;
use std::error::Error;

use postgres::{Client, NoTls};
use sphincs::{ErrorKind, Options, Runtime, Signing, StatefulKey, Store, VerifyingKey, Zeroizing};
use sphincs_postgres::PostgresStore;

/// It makes 2^30 signatures. Its lowest trees are small, so replicas repeat little of each other's work.
const ALGORITHM: &str = "hss-sha256-n32-h15-w4-h10-w4-h5-w4";
const RESERVATION: u64 = 1000;

pub type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

fn variable(name: &str) -> Outcome<Zeroizing<String>> {
    Ok(env::var(name).map_err(|_| format!("{name} must be set"))?.into())
}

fn connect(name: &str) -> Outcome<PostgresStore> {
    Ok(PostgresStore::new(Client::connect(&variable("DATABASE_URL")?, NoTls)?, name)?)
}

/// All its calls block.
pub struct SharedKey {
    name: String,
    key: StatefulKey<PostgresStore>,
}

impl SharedKey {
    /// Fails if the key may not sign, so that a restored database is noticed at start-up.
    pub fn open(name: &str) -> Outcome<Self> {
        let (passphrase, runtime) = (variable("KEY_PASSPHRASE")?, &Runtime::default());
        let mut key = StatefulKey::open_encrypted(connect(name)?, passphrase.as_bytes(), runtime)?;
        key.check()?;
        Ok(Self { name: name.into(), key })
    }

    /// Replicas may race here. One of them creates the key, and the others open that one.
    pub fn open_or_create(name: &str) -> Outcome<Self> {
        let mut store = connect(name)?;
        if store.load().is_err_and(|error| error.kind() == ErrorKind::NoKey) {
            let (passphrase, runtime) = (variable("KEY_PASSPHRASE")?, &Runtime::default());
            let algorithm = ALGORITHM.parse()?;
            match StatefulKey::generate_encrypted(algorithm, passphrase.as_bytes(), store, runtime)
            {
                Err(error) if error.kind() != ErrorKind::KeyExists => return Err(error.into()),
                _ => {}
            }
        }
        Self::open(name)
    }

    pub fn verifying_key(&self) -> VerifyingKey {
        self.key.verifying_key()
    }

    /// Starts a signature at the next index.
    pub fn signer(&mut self) -> Outcome<Signing> {
        if self.key.reserved() == 0 {
            match self.reserve() {
                Err(error) if error.kind() == ErrorKind::Io => {
                    self.key.reconnect(connect(&self.name)?);
                    self.reserve()?;
                }
                reserved => reserved?,
            }
        }
        Ok(self.key.signer(&Options::default())?)
    }

    fn reserve(&mut self) -> Result<(), sphincs::Error> {
        self.key.reserve(self.key.remaining().min(RESERVATION))
    }
}
