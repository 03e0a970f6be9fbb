//! A stateful key in PostgreSQL, which any number of replicas share.

use std::env;
use std::error::Error;

use postgres::{Client, NoTls};
use sphincs::{ErrorKind, Options, Runtime, Signing, StatefulKey, VerifyingKey, Zeroizing};
use sphincs_postgres::PostgresStore;

/// It makes 2^30 signatures. Its lowest trees are small, so replicas repeat little of each other's work.
const ALGORITHM: &str = "hss-sha256-n32-h15-w4-h10-w4-h5-w4";
const RESERVATION: u64 = 1000;

pub type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Where the key is, and what opens it.
pub struct Place {
    url: String,
    name: String,
    passphrase: Zeroizing<String>,
}

impl Place {
    pub fn from_environment(name: &str) -> Outcome<Self> {
        let variable = |name| env::var(name).map_err(|_| format!("{name} must be set"));
        let passphrase = variable("KEY_PASSPHRASE")?.into();
        Ok(Self { url: variable("DATABASE_URL")?, name: name.into(), passphrase })
    }

    fn connect(&self) -> Outcome<PostgresStore> {
        Ok(PostgresStore::new(Client::connect(&self.url, NoTls)?, &self.name)?)
    }

    fn open(&self) -> Outcome<StatefulKey<PostgresStore>> {
        let passphrase = self.passphrase.as_bytes();
        Ok(StatefulKey::open_encrypted(self.connect()?, passphrase, &Runtime::default())?)
    }

    /// Replicas may race here. One of them creates the key, and the others open that one.
    fn open_or_create(&self) -> Outcome<StatefulKey<PostgresStore>> {
        let (passphrase, runtime) = (self.passphrase.as_bytes(), &Runtime::default());
        match StatefulKey::open_encrypted(self.connect()?, passphrase, runtime) {
            Err(error) if error.kind() == ErrorKind::NoKey => {}
            opened => return Ok(opened?),
        }
        match StatefulKey::generate_encrypted(
            ALGORITHM.parse()?,
            passphrase,
            self.connect()?,
            runtime,
        ) {
            Err(error) if error.kind() == ErrorKind::KeyExists => self.open(),
            created => Ok(created?),
        }
    }
}

/// All its calls block.
pub struct SharedKey {
    place: Place,
    pub public: VerifyingKey,
    /// It is `None` after a failure.
    key: Option<StatefulKey<PostgresStore>>,
}

impl SharedKey {
    /// Fails if the key may not sign, so that a restored database is noticed at start-up.
    pub fn new(place: Place) -> Outcome<Self> {
        let mut key = place.open_or_create()?;
        key.check()?;
        Ok(Self { place, public: key.verifying_key(), key: Some(key) })
    }

    /// Starts a signature at the next index. After a failure, the next call connects again.
    pub fn signer(&mut self) -> Outcome<Signing> {
        let mut key = self.key.take().map_or_else(|| self.place.open(), Ok)?;
        if key.verifying_key() != self.public {
            return Err("the database now has another key under this name".into());
        }
        if key.reserved() == 0 {
            key.reserve(key.remaining().min(RESERVATION))?;
        }
        let signing = key.signer(&Options::default())?;
        self.key = Some(key);
        Ok(signing)
    }
}
