//! Eight processes share a key, while they, their connections and the server are killed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use postgres::{Client, NoTls};
use sphincs::{Error, ErrorKind, Runtime, StatefulKey};
use sphincs_postgres::PostgresStore;

use crate::cluster::Cluster;
use crate::support::*;

const TEST: &str = "chaos::no_index_is_released_twice";

/// Signs until the connection fails, and appends each index to `released`.
fn sign_for_ever(
    client: Client,
    released: &mut File,
    random: &mut fastrand::Rng,
) -> Result<(), Error> {
    let mut key = StatefulKey::open(PostgresStore::new(client, "key")?, &Runtime::default())?;
    loop {
        if key.reserved() == 0 && random.bool() {
            key.reserve(random.u64(1..40))?;
        }
        let index = index_of(&key.sign(b"m")?, &key.verifying_key());
        released.write_all(&index.to_le_bytes()).unwrap();
    }
}

/// The test's program, when it is run again as one of the eight.
fn be_a_replica(url: &str) -> ! {
    let mut released = File::options().append(true).open(env::var("RELEASED").unwrap()).unwrap();
    let mut random = fastrand::Rng::with_seed(env::var("SEED").unwrap().parse().unwrap());
    loop {
        if let Ok(client) = Client::connect(url, NoTls) {
            let error = sign_for_ever(client, &mut released, &mut random).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Io, "{error}");
        }
        thread::sleep(Duration::from_millis(10));
    }
}

struct Replica(Child);

impl Replica {
    fn start(cluster: &Cluster, seed: u64) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture", "--exact", TEST]).stdout(Stdio::null());
        command.env("REPLICA_OF", cluster.url()).env("RELEASED", cluster.path("released"));
        Self(command.env("SEED", seed.to_string()).spawn().unwrap())
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_index_is_released_twice() {
    if let Ok(url) = env::var("REPLICA_OF") {
        be_a_replica(&url);
    }
    let mut cluster = Cluster::with("synchronous_commit = off\nwal_writer_delay = 10s");
    generate(cluster.store());
    let released = File::create(cluster.path("released")).unwrap();
    let count = || released.metadata().unwrap().len() / 8;
    let mut random = fastrand::Rng::with_seed(1);
    let mut replicas = [(); 8].map(|()| Replica::start(&cluster, random.u64(..)));

    let mut kills = [0; 3];
    while kills.iter().any(|&count| count < 20) {
        let goal = count() + random.u64(1..300);
        wait_until("more signatures", || count() >= goal);
        assert!(replicas.iter_mut().all(|replica| replica.0.try_wait().unwrap().is_none()));
        let victim = random.usize(..3);
        kills[victim] += 1;
        match victim {
            0 => replicas[random.usize(..8)] = Replica::start(&cluster, random.u64(..)),
            1 => cluster.sql(
                "SELECT pg_terminate_backend(pid) FROM (
                     SELECT pid FROM pg_stat_activity
                     WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
                     ORDER BY backend_xid IS NULL LIMIT 3
                 ) AS the_writer_and_two_others",
            ),
            _ => {
                cluster.kill();
                cluster.start();
            }
        }
    }
    drop(replicas);

    let bytes = fs::read(cluster.path("released")).unwrap();
    let mut seen = HashSet::new();
    for index in bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes) {
        assert!(seen.insert(index), "index {index} was released twice");
    }
    let next = sign(&mut open(cluster.store()));
    assert!(seen.iter().all(|&index| index < next));
    println!("{} signatures below index {next}, across {kills:?} kills", seen.len());
}
