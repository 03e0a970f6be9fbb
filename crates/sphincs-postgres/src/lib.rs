//! Keeps a stateful key of [`sphincs`] in PostgreSQL 13 or later, so that replicas can share it.
//!
//! ```no_run
//! use sphincs::{Runtime, StatefulKey};
//! use sphincs_postgres::PostgresStore;
//!
//! let client = postgres::Client::connect("host=/run/postgresql user=signer", postgres::NoTls)?;
//! let store = PostgresStore::new(client, "release-key")?;
//! let mut key = StatefulKey::open_encrypted(store, b"its passphrase", &Runtime::default())?;
//! for message in ["one", "two"] {
//!     if key.reserved() == 0 {
//!         key.reserve(key.remaining().min(1000))?;
//!     }
//!     println!("{}", key.sign(message.as_bytes())?);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! After a restore or a failover, the key fails with [`Copied`](sphincs::ErrorKind::Copied) until a
//! person [adopts](sphincs::StatefulKey::adopt) it. **A snapshot of the server's disk cannot be told from
//! the original**, and repeats indices if it is started. `docs/postgres.md` lists all such cases.

#![forbid(unsafe_code)]

mod error;
mod home;
mod store;
mod table;

pub use postgres;

pub use self::store::PostgresStore;
