//! The table `sphincs_keys`, which has a row for each key. `docs/formats.md` specifies it.

use std::fmt;

use bytes::BytesMut;
use postgres::types::{IsNull, ToSql, Type, accepts, to_sql_checked};
use postgres::{Client, Error, Transaction};
use sphincs::Zeroizing;

use crate::home::Home;

const CREATE: &str = "
    CREATE TABLE sphincs_keys (
        name text PRIMARY KEY,
        contents bytea NOT NULL,
        cluster bigint NOT NULL,
        timeline text NOT NULL,
        database_oid oid NOT NULL,
        table_oid oid NOT NULL,
        written_by xid NOT NULL
    )";

pub(crate) const INSERT: &str = "
    INSERT INTO sphincs_keys (name, contents, cluster, timeline, database_oid, table_oid, written_by)
    VALUES ($1, $2, $3, $4, $5, $6, pg_current_xact_id()::xid)
    ON CONFLICT (name) DO NOTHING";

pub(crate) const UPDATE: &str = "
    UPDATE sphincs_keys
    SET contents = $2, cluster = $3, timeline = $4, database_oid = $5, table_oid = $6,
        written_by = pg_current_xact_id()::xid
    WHERE name = $1";

const LOAD: &str = "SELECT contents FROM sphincs_keys WHERE name = $1";

// `xmin` is PostgreSQL's own note of the transaction that wrote a row.
const LOCK: &str =
    "SELECT *, written_by = xmin AS is_untouched FROM sphincs_keys WHERE name = $1 FOR UPDATE";

/// A row that no one else can change until the transaction ends.
pub(crate) struct LockedRow {
    pub(crate) contents: Zeroizing<Vec<u8>>,
    pub(crate) written_at: Home,
    /// Whether a store was the last to write it, and not a restore or a statement of someone else's.
    pub(crate) is_untouched: bool,
}

/// Makes the table, unless it is there. So only the first user needs the right to create one.
pub(crate) fn create_if_missing(client: &mut Client) -> Result<(), Error> {
    let exists = |client: &mut Client| -> Result<bool, Error> {
        client.query_typed_one("SELECT to_regclass('sphincs_keys') IS NOT NULL", &[])?.try_get(0)
    };
    if exists(client)? {
        return Ok(());
    }
    let created = client.batch_execute(CREATE);
    // Another replica may have been quicker.
    if exists(client)? { Ok(()) } else { created }
}

pub(crate) fn load(client: &mut Client, name: &str) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
    let row = client.query_typed_opt(LOAD, &[(&name, Type::TEXT)])?;
    row.map(|row| row.try_get(0).map(Zeroizing::new)).transpose()
}

/// Waits for the row of `name`, and reads it.
pub(crate) fn lock(transaction: &mut Transaction, name: &str) -> Result<Option<LockedRow>, Error> {
    let Some(row) = transaction.query_typed_opt(LOCK, &[(&name, Type::TEXT)])? else {
        return Ok(None);
    };
    Ok(Some(LockedRow {
        contents: Zeroizing::new(row.try_get("contents")?),
        written_at: Home::of(&row)?,
        is_untouched: row.try_get("is_untouched")?,
    }))
}

/// Runs [`INSERT`] or [`UPDATE`], and tells whether it wrote the row.
pub(crate) fn write(
    transaction: &mut Transaction,
    statement: &str,
    name: &str,
    contents: &[u8],
    home: &Home,
) -> Result<bool, Error> {
    let values: [(&(dyn ToSql + Sync), Type); 6] = [
        (&name, Type::TEXT),
        (&Secret(contents), Type::BYTEA),
        (&home.cluster, Type::INT8),
        (&home.timeline, Type::TEXT),
        (&home.database, Type::OID),
        (&home.table, Type::OID),
    ];
    Ok(transaction.execute_typed(statement, &values)? == 1)
}

/// Bytes that stay out of the client's debug log, which may show a statement's values.
struct Secret<'a>(&'a [u8]);

impl fmt::Debug for Secret<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("<secret>")
    }
}

impl ToSql for Secret<'_> {
    fn to_sql(
        &self,
        kind: &Type,
        output: &mut BytesMut,
    ) -> Result<IsNull, Box<dyn std::error::Error + Send + Sync>> {
        self.0.to_sql(kind, output)
    }

    accepts!(BYTEA);
    to_sql_checked!();
}
