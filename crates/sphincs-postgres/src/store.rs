use std::fmt;
use std::ops::Range;

use postgres::{Client, IsolationLevel, Transaction};
use sphincs::{Error, ErrorKind, Index, Store, Zeroizing};
use sphincs_hashes::process::Process;

use crate::error::{database_error, io_error};
use crate::home::Home;
use crate::table::{self, LockedRow};

/// A [`Store`] that is one row of the table `sphincs_keys`, and refuses to sign from a copy of that row.
///
/// An update locks the row, so other replicas wait their turn. It is durable when it returns, whatever
/// `synchronous_commit` the connection has.
///
/// A lost connection gives [`Io`](ErrorKind::Io), and the store does not connect again. Give a new
/// store to [`reconnect`](sphincs::StatefulKey::reconnect). Every call blocks, so in an async program make it on a thread that
/// may block, and drop the store there too.
pub struct PostgresStore {
    client: Client,
    name: String,
    /// A forked child would share its parent's session, which a row's lock does not keep out.
    process: Process,
}

/// A transaction that holds the lock of a key's row. If it is dropped, nothing changes.
struct Turn<'a> {
    transaction: Transaction<'a>,
    name: &'a str,
    row: LockedRow,
    home: Home,
}

impl PostgresStore {
    /// The store of the key `name`, which need not exist yet. If the `client`'s search path has no
    /// table `sphincs_keys`, this makes one.
    pub fn new(mut client: Client, name: &str) -> Result<Self, Error> {
        table::create_if_missing(&mut client).map_err(database_error)?;
        Ok(Self { client, name: name.into(), process: Process::current() })
    }

    fn check_not_forked(&self) -> Result<(), Error> {
        let text = "a forked process needs a connection of its own to the key's database";
        if self.process.is_current() { Ok(()) } else { Err(Error::new(ErrorKind::Copied, text)) }
    }

    fn wait_for_turn(&mut self) -> Result<Turn<'_>, Error> {
        self.check_not_forked()?;
        let Self { client, name, .. } = self;
        let mut transaction = begin(client).map_err(database_error)?;
        let row = table::lock(&mut transaction, name).map_err(database_error)?;
        let row = row.ok_or_else(|| no_key(name))?;
        let home = Home::current(&mut transaction)?;
        Ok(Turn { transaction, name, row, home })
    }
}

impl Turn<'_> {
    fn check_not_copied(&self) -> Result<(), Error> {
        let cause = match self.row.written_at.reason_to_refuse(&self.home) {
            Some(cause) => cause,
            None if self.row.is_untouched => return Ok(()),
            None => "another program has written its row, as a restore does",
        };
        let text = format!(
            "the key {:?} may hold an old state: {cause}. Stop every other copy, and adopt this one \
             with a skip past all the indices that they may have taken",
            self.name
        );
        Err(Error::new(ErrorKind::Copied, text))
    }

    fn store(mut self, contents: &[u8]) -> Result<(), Error> {
        let written =
            table::write(&mut self.transaction, table::UPDATE, self.name, contents, &self.home);
        if !written.map_err(database_error)? {
            return Err(io_error(format!(
                "PostgreSQL ignored the update of the key {:?}",
                self.name
            )));
        }
        commit(self.transaction)
    }
}

fn no_key(name: &str) -> Error {
    Error::new(ErrorKind::NoKey, format!("the database has no key named {name:?}"))
}

/// Starts a transaction whose commit waits for the disk, and for any synchronous standby's.
fn begin(client: &mut Client) -> Result<Transaction<'_>, postgres::Error> {
    // At a stricter level, a replica that has waited for the lock would fail.
    let builder = client.build_transaction().isolation_level(IsolationLevel::ReadCommitted);
    let mut transaction = builder.start()?;
    transaction.batch_execute("SET LOCAL synchronous_commit = on")?;
    Ok(transaction)
}

/// After an error the commit may still have taken effect. The key releases nothing then, so at worst
/// some indices are skipped.
fn commit(transaction: Transaction) -> Result<(), Error> {
    transaction.commit().map_err(|error| {
        io_error(format!("the key's state may or may not be stored: {}", database_error(error)))
    })
}

impl Store for PostgresStore {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        self.check_not_forked()?;
        let mut transaction = begin(&mut self.client).map_err(database_error)?;
        let home = Home::current(&mut transaction)?;
        let written = table::write(&mut transaction, table::INSERT, &self.name, contents, &home);
        if !written.map_err(database_error)? {
            let text = format!("the database already has a key named {:?}", self.name);
            return Err(Error::new(ErrorKind::KeyExists, text));
        }
        commit(transaction)
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        self.check_not_forked()?;
        let contents = table::load(&mut self.client, &self.name).map_err(database_error)?;
        contents.ok_or_else(|| no_key(&self.name))
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let turn = self.wait_for_turn()?;
        turn.check_not_copied()?;
        let contents = change(&turn.row.contents)?;
        turn.store(&contents)
    }

    fn check(&mut self) -> Result<(), Error> {
        self.wait_for_turn()?.check_not_copied()
    }

    /// The store has no memory but its row. So it knows of no later signature, and of no later split.
    fn adopt(
        &mut self,
        change: impl FnOnce(&[u8], Range<Index>) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        let turn = self.wait_for_turn()?;
        let contents = change(&turn.row.contents, sphincs::every_index())?;
        turn.store(&contents)
    }
}

impl fmt::Debug for PostgresStore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("PostgresStore").field("name", &self.name).finish_non_exhaustive()
    }
}
