//! Every way of going back to an old state that the store can see.

use std::fs;

use sphincs::{ErrorKind, Runtime, StatefulKey};
use sphincs_postgres::PostgresStore;

use crate::cluster::Cluster;
use crate::support::*;

/// A key that has used the indices below 10.
fn used_key(cluster: &Cluster) -> Key {
    let mut key = generate(cluster.store());
    key.reserve(10).unwrap();
    open(cluster.store())
}

/// Uses the indices from 10 to 19, which a copy that was made before still has.
fn sign_on(key: &mut Key) {
    assert!((10..20).eq((10..20).map(|_| sign(key))));
}

/// The store must hold the old state, refuse it for that `cause`, and go on once it is adopted.
#[track_caller]
fn assert_needs_adoption(store: impl Fn() -> PostgresStore, cause: &str) {
    let mut key = open(store());
    assert_fails(key.check(), ErrorKind::Copied, cause);
    assert_fails(key.sign(b"m"), ErrorKind::Copied, cause);
    assert_fails(key.reserve(5), ErrorKind::Copied, cause);
    assert_eq!(open(store()).indices().start, 10.into());

    StatefulKey::adopt(store(), 10, &Runtime::default()).unwrap();
    assert_eq!(sign(&mut key), 20);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restored_dump_refuses_wherever_it_goes() {
    let (cluster, other) = (Cluster::new(), Cluster::new());
    let mut key = used_key(&cluster);
    let dump = &cluster.path("dump");
    cluster.run("pg_dump", &["--format=custom", "--file", dump]);
    sign_on(&mut key);

    other.run("pg_restore", &["--dbname=postgres", dump]);
    assert_needs_adoption(|| other.store(), "another cluster");

    cluster.sql("DELETE FROM sphincs_keys");
    cluster.run("pg_restore", &["--dbname=postgres", "--data-only", dump]);
    assert_needs_adoption(|| cluster.store(), "another program has written its row");

    cluster.run("pg_restore", &["--dbname=postgres", "--clean", dump]);
    assert_fails(key.sign(b"m"), ErrorKind::Copied, "another table");
    assert_needs_adoption(|| cluster.store(), "another table");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_cloned_database_refuses() {
    let cluster = Cluster::new();
    drop(used_key(&cluster));
    cluster
        .client_with("dbname=template1")
        .batch_execute("CREATE DATABASE clone TEMPLATE postgres")
        .unwrap();
    sign_on(&mut open(cluster.store()));
    let clone = || PostgresStore::new(cluster.client_with("dbname=clone"), "key").unwrap();
    assert_needs_adoption(clone, "another table");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_row_that_is_copied_or_set_back_by_hand_refuses() {
    let cluster = Cluster::new();
    let mut key = used_key(&cluster);
    cluster.sql(
        "CREATE TABLE saved AS TABLE sphincs_keys;
         UPDATE saved SET name = 'twin';
         INSERT INTO sphincs_keys TABLE saved",
    );
    sign_on(&mut key);
    let cause = "another program has written its row";
    assert_needs_adoption(|| PostgresStore::new(cluster.client(), "twin").unwrap(), cause);
    cluster.sql("UPDATE sphincs_keys SET contents = (SELECT contents FROM saved)");
    assert_needs_adoption(|| cluster.store(), cause);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn point_in_time_recovery_refuses() {
    let cluster = Cluster::with("archive_mode = on\narchive_command = 'cp %p ../%f'");
    generate(cluster.store());
    let mut recovered = cluster.base_backup(&[]);
    open(cluster.store()).reserve(10).unwrap();
    cluster.sql("SELECT pg_create_restore_point('earlier')");
    sign_on(&mut open(cluster.store()));
    let last_file: String =
        cluster.client().query_one("SELECT pg_walfile_name(pg_switch_wal())", &[]).unwrap().get(0);
    let is_archived =
        format!("SELECT (last_archived_wal >= '{last_file}') IS TRUE FROM pg_stat_archiver");
    wait_until("the archive", || cluster.holds(&is_archived));

    recovered.set(&format!("restore_command = 'cp {} %p'", cluster.path("%f")));
    recovered.set("recovery_target_name = 'earlier'\nrecovery_target_action = 'promote'");
    fs::write(recovered.path("data/recovery.signal"), "").unwrap();
    recovered.start();
    wait_until("the recovery", || recovered.holds("SELECT NOT pg_is_in_recovery()"));
    assert_needs_adoption(|| recovered.store(), "another timeline");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_lagging_standby_refuses_from_the_moment_of_its_promotion() {
    let mut primary = Cluster::new();
    generate(primary.store());
    let mut standby = primary.base_backup(&["--write-recovery-conf"]);
    standby.start();
    open(primary.store()).reserve(10).unwrap();
    wait_until("the standby", || open(standby.store()).indices().start == 10.into());
    assert_fails(open(standby.store()).sign(b"m"), ErrorKind::Io, "read-only");

    standby.kill();
    sign_on(&mut open(primary.store()));
    primary.kill();
    standby.start();
    assert!(standby.holds("SELECT pg_promote()"));
    assert_needs_adoption(|| standby.store(), "another timeline");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn upkeep_needs_no_adoption() {
    let mut cluster = Cluster::new();
    generate(cluster.store());
    let upkeep = [
        "VACUUM FREEZE",
        "VACUUM FULL",
        "CLUSTER sphincs_keys USING sphincs_keys_pkey",
        "REINDEX TABLE sphincs_keys",
        "ALTER TABLE sphincs_keys ADD note text",
    ];
    for (index, statement) in (0..).zip(upkeep) {
        cluster.sql(statement);
        assert_eq!(sign(&mut open(cluster.store())), index, "{statement}");
    }
    cluster.base_backup(&[]);
    cluster.kill();
    cluster.start();
    assert_eq!(sign(&mut open(cluster.store())), upkeep.len() as u64);
}

/// The manual lists this as what the store cannot see.
#[test]
#[ignore = "needs PostgreSQL"]
fn a_copy_of_the_disk_is_not_seen() {
    let mut cluster = Cluster::new();
    drop(used_key(&cluster));
    let mut copy = cluster.base_backup(&[]);
    sign_on(&mut open(cluster.store()));
    cluster.kill();
    copy.start();
    assert_eq!(sign(&mut open(copy.store())), 10);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_key_that_reconnects_to_a_copy_of_the_disk_refuses_it() {
    let mut cluster = Cluster::new();
    let mut key = used_key(&cluster);
    let mut copy = cluster.base_backup(&[]);
    key.reconnect(cluster.store());
    sign_on(&mut key);
    cluster.kill();
    copy.start();
    for _ in 0..2 {
        key.reconnect(copy.store());
        assert_fails(key.sign(b"m"), ErrorKind::DamagedKey, "gone backwards");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_frozen_dump_signs_once_it_is_adopted() {
    let cluster = Cluster::new();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/frozen/postgres.sql");
    cluster.sql(&std::fs::read_to_string(path).unwrap());
    let key = StatefulKey::adopt_encrypted(cluster.store(), b"frozen", 0, &Runtime::default());
    assert_eq!(sign(&mut key.unwrap()), 1);
}
