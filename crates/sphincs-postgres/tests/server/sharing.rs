//! Replicas at work on a server that stays up.

use std::sync::{Barrier, Mutex};
use std::thread;

use fork::Fork;
use sphincs::{ErrorKind, FileStore, Record, Runtime, StatefulKey, Store};
use sphincs_postgres::PostgresStore;

use crate::cluster::Cluster;
use crate::support::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn the_store_keeps_the_rules_at_any_default_isolation() {
    let cluster = Cluster::new();
    for level in ["read committed", "repeatable read", "serializable"] {
        cluster.sql(&format!("ALTER ROLE signer SET default_transaction_isolation = '{level}'"));
        sphincs::check_store(|| PostgresStore::new(cluster.client(), level)).unwrap();
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_that_race_to_an_empty_database_get_one_key() {
    let cluster = &Cluster::new();
    let start = &Barrier::new(8);
    let replica = || {
        let client = cluster.client();
        start.wait();
        let mut key = match try_generate(PostgresStore::new(client, "key").unwrap()) {
            Err(error) if error.kind() == ErrorKind::KeyExists => open(cluster.store()),
            made => made.unwrap(),
        };
        key.reserve(10).unwrap();
        (sign(&mut key), key.verifying_key())
    };
    let mut signed = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(replica)).map(|replica| replica.join().unwrap())
    });
    signed.sort_by_key(|(index, _)| *index);
    assert!(signed.iter().all(|(_, public)| *public == signed[0].1));
    assert_eq!(signed.map(|(index, _)| index), [0, 10, 20, 30, 40, 50, 60, 70]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_name_is_only_text() {
    let cluster = Cluster::new();
    let names = ["", "key", "KEY", "k%", "$2", "ключ\n\\", "'; DROP TABLE sphincs_keys; --"];
    let store = |name| PostgresStore::new(cluster.client(), name).unwrap();
    names.into_iter().for_each(|name| store(name).create(name.as_bytes()).unwrap());
    names.into_iter().for_each(|name| assert_eq!(*store(name).load().unwrap(), name.as_bytes()));
    assert_fails(store("\x1b[2J").load(), ErrorKind::NoKey, r#"named "\u{1b}[2J""#);
    assert_fails(store("key\0").load(), ErrorKind::Io, "0x00");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_encrypted_key_moves_in_from_a_file_and_out_again() {
    let cluster = Cluster::new();
    let folder = tempfile::tempdir().unwrap();
    let record = Record::at(folder.path().join("record"));
    let file = |name| FileStore::new(folder.path().join(name)).with_record(record.clone());
    let runtime = &Runtime::default();
    let mut old = generate(file("old"));
    old.set_passphrase(Some(b"phrase")).unwrap();
    assert_eq!(sign(&mut old), 0);

    old.split(old.remaining(), cluster.store()).unwrap();
    assert_fails(old.sign(b"m"), ErrorKind::Exhausted, "spent");
    assert_fails(StatefulKey::open(cluster.store(), runtime), ErrorKind::Passphrase, "passphrase");
    let mut key = StatefulKey::open_encrypted(cluster.store(), b"phrase", runtime).unwrap();
    assert_eq!((sign(&mut key), key.verifying_key()), (1, old.verifying_key()));

    assert_eq!(sign(&mut key.split(key.remaining(), file("new")).unwrap()), 2);
    assert_fails(key.sign(b"m"), ErrorKind::Exhausted, "spent");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_signer_needs_only_to_select_and_update() {
    let cluster = Cluster::new();
    cluster.sql("CREATE ROLE replica LOGIN; REVOKE CREATE ON SCHEMA public FROM public");
    let connect = || PostgresStore::new(cluster.client_with("user=replica"), "key");
    assert_fails(connect(), ErrorKind::Io, "permission denied");
    generate(cluster.store());
    cluster.sql("GRANT SELECT, UPDATE ON sphincs_keys TO replica");
    assert_eq!(sign(&mut open(connect().unwrap())), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_forked_child_cannot_use_its_parents_connection() {
    let cluster = Cluster::new();
    let mut key = generate(cluster.store());
    key.reserve(5).unwrap();
    match fork::fork().unwrap() {
        Fork::Parent(child) => assert_eq!(fork::waitpid(child).unwrap(), 0),
        Fork::Child => {
            let is_refused = key.sign(b"m").is_err_and(|error| error.kind() == ErrorKind::Copied);
            std::process::exit(i32::from(!is_refused))
        }
    }
    key.reserve(6).unwrap();
    assert_eq!(sign(&mut key), 0);
}

struct Log(Mutex<String>);

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push_str(&record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
#[ignore = "needs PostgreSQL"]
fn neither_an_error_nor_the_clients_log_shows_the_contents() {
    static LOG: Log = Log(Mutex::new(String::new()));
    log::set_logger(&LOG).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    let cluster = Cluster::new();
    let mut store = cluster.store();
    store.create(b"seed").unwrap();
    // The server's details of this error quote the row.
    cluster.sql("ALTER TABLE sphincs_keys ADD CHECK (length(contents) < 5)");
    let error = store.update(|_| Ok(b"seed 2".to_vec().into())).unwrap_err();
    let shown = format!("{error} {error:?} {store:?} {}", LOG.0.lock().unwrap());
    assert!(shown.contains("violates check constraint") && shown.contains("synchronous_commit"));
    for form in ["seed", "73656564", "115, 101, 101, 100"] {
        assert!(!shown.contains(form), "{form}");
    }
}
