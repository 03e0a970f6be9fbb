//! Nothing is released unless the state after it is sure to last.

use std::thread;

use sphincs::{ErrorKind, Store};
use sphincs_postgres::PostgresStore;

use crate::cluster::Cluster;
use crate::support::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn an_update_outlives_a_crash_though_commits_are_asynchronous() {
    let mut cluster = Cluster::with("synchronous_commit = off\nwal_writer_delay = 10s");
    cluster.sql("CREATE TABLE control (); CHECKPOINT");
    // The log's writer wakes at a commit if it has been idle, so a control row is not always lost.
    wait_until("the loss of an asynchronous commit", || {
        let mut key = try_generate(cluster.store()).unwrap_or_else(|_| open(cluster.store()));
        cluster.sql("TRUNCATE control");
        let index = sign(&mut key);
        cluster.sql("INSERT INTO control DEFAULT VALUES");
        cluster.kill();
        cluster.start();
        assert_eq!(sign(&mut open(cluster.store())), index + 1);
        cluster.holds("SELECT count(*) = 0 FROM control")
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_whose_outcome_is_unknown_releases_nothing() {
    let mut cluster = Cluster::new();
    let mut key = generate(cluster.store());
    // A commit is stored, and then waits for this standby, which never comes.
    cluster.set("synchronous_standby_names = 'absent'");
    cluster.kill();
    cluster.start();
    assert_fails(key.sign(b"m"), ErrorKind::Io, "PostgreSQL");

    let mut key = open(cluster.store());
    let reserved = thread::scope(|scope| {
        let reserving = scope.spawn(|| key.reserve(100));
        let end_waiter = "SELECT count(pg_terminate_backend(pid)) > 0 FROM pg_stat_activity \
                          WHERE wait_event = 'SyncRep'";
        wait_until("the commit to wait", || cluster.holds(end_waiter));
        reserving.join().unwrap()
    });
    assert_fails(reserved, ErrorKind::Io, "may or may not be stored");
    assert_eq!(key.reserved(), 0);
    assert_fails(key.sign(b"m"), ErrorKind::Io, "PostgreSQL");
    wait_until("the commit to show", || open(cluster.store()).indices().start == 100.into());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_update_that_the_server_drops_releases_nothing() {
    let cluster = Cluster::new();
    let mut key = generate(cluster.store());
    cluster.sql(
        "CREATE FUNCTION nothing() RETURNS trigger AS 'BEGIN RETURN NULL; END' LANGUAGE plpgsql;
         CREATE TRIGGER ignore BEFORE UPDATE ON sphincs_keys FOR EACH ROW EXECUTE FUNCTION nothing()",
    );
    assert_fails(key.sign(b"m"), ErrorKind::Io, "ignored the update");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_or_a_table_that_can_lose_commits_is_refused() {
    let mut cluster = Cluster::new();
    generate(cluster.store());
    let mut client = cluster.client();
    client.batch_execute("CREATE TEMPORARY TABLE sphincs_keys (LIKE sphincs_keys)").unwrap();
    let created = PostgresStore::new(client, "key").unwrap().create(b"key");
    assert_fails(created, ErrorKind::Io, "unlogged or temporary");

    cluster.sql("ALTER TABLE sphincs_keys SET UNLOGGED");
    assert_fails(open(cluster.store()).sign(b"m"), ErrorKind::Io, "unlogged or temporary");
    cluster.sql("ALTER TABLE sphincs_keys SET LOGGED");

    cluster.kill();
    cluster.set("fsync = off");
    cluster.start();
    assert_fails(open(cluster.store()).sign(b"m"), ErrorKind::Io, "fsync off");
}
