//! Where a row is. A row that was written anywhere else is a copy, and may hold an old state.

use postgres::{Row, Transaction};
use sphincs::Error;

use crate::error::{database_error, io_error};

pub(crate) struct Home {
    /// The number that `initdb` gave the cluster.
    pub(crate) cluster: i64,
    /// It changes when a standby is promoted, and after point-in-time recovery.
    pub(crate) timeline: String,
    /// A table's number is unique only within its database.
    pub(crate) database: u32,
    pub(crate) table: u32,
}

// The timeline is taken from the name of the current log file. That of `pg_control_checkpoint` is
// still the old one for a while after a promotion.
const CURRENT: &str = "
    SELECT (SELECT system_identifier FROM pg_control_system()) AS cluster,
           left(pg_walfile_name(pg_current_wal_lsn()), 8) AS timeline,
           (SELECT oid FROM pg_database WHERE datname = current_database()) AS database_oid,
           oid AS table_oid,
           relpersistence = 'p' AS is_logged,
           current_setting('fsync') = 'on' AS flushes
    FROM pg_class WHERE oid = 'sphincs_keys'::regclass";

impl Home {
    /// Where `transaction` writes. It fails if a crash could undo a commit there.
    pub(crate) fn current(transaction: &mut Transaction) -> Result<Self, Error> {
        let row = transaction.query_typed_one(CURRENT, &[]).map_err(database_error)?;
        let unsafe_because =
            |cause| io_error(format!("a crash could lose the key's state: {cause}"));
        if !row.get::<_, bool>("flushes") {
            return Err(unsafe_because("PostgreSQL runs with fsync off"));
        }
        if !row.get::<_, bool>("is_logged") {
            return Err(unsafe_because("the table sphincs_keys is unlogged or temporary"));
        }
        Self::of(&row).map_err(database_error)
    }

    pub(crate) fn of(row: &Row) -> Result<Self, postgres::Error> {
        Ok(Self {
            cluster: row.try_get("cluster")?,
            timeline: row.try_get("timeline")?,
            database: row.try_get("database_oid")?,
            table: row.try_get("table_oid")?,
        })
    }

    /// Why a row that was written at this home may not sign at `current`, unless the two are the same.
    pub(crate) fn reason_to_refuse(&self, current: &Self) -> Option<&'static str> {
        if self.cluster != current.cluster {
            Some("it was written in another cluster, as after a restore or an upgrade")
        } else if self.timeline != current.timeline {
            Some("it was written on another timeline, as after a failover or a recovery")
        } else if (self.database, self.table) != (current.database, current.table) {
            Some("it was written in another table, as after the restore of a dump")
        } else {
            None
        }
    }
}
