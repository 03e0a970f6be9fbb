//! A private PostgreSQL cluster, which listens only on a socket in its own folder.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use postgres::{Client, NoTls};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use sphincs_postgres::PostgresStore;
use tempfile::TempDir;

use crate::support::wait_until;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Cluster {
    folder: TempDir,
    server: Option<Child>,
}

impl Cluster {
    /// A new cluster that is running.
    pub fn new() -> Self {
        Self::with("")
    }

    /// Likewise, with more `settings`.
    pub fn with(settings: &str) -> Self {
        let mut cluster = Self::empty();
        cluster.run(
            "initdb",
            &["--no-sync", "--auth=trust", "-Usigner", "--encoding=UTF8", "--locale=C"],
        );
        cluster.set(settings);
        cluster.start();
        cluster
    }

    fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        if geteuid().is_root() {
            chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        Self { folder, server: None }
    }

    /// A copy by `pg_basebackup` with these `flags`, which has not been started.
    pub fn base_backup(&self, flags: &[&str]) -> Self {
        let copy = Self::empty();
        let from_here = ["--checkpoint=fast", "--no-sync", "--pgdata=data", "-h", &self.path("")];
        copy.run("pg_basebackup", &[&from_here, flags].concat());
        copy
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().into()
    }

    /// Adds `settings`, which count from the next start.
    pub fn set(&self, settings: &str) {
        let mut file =
            File::options().append(true).open(self.path("data/postgresql.conf")).unwrap();
        writeln!(file, "{settings}").unwrap();
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command.env("PGDATA", self.path("data")).env("PGHOST", self.path(""));
        command.env("PGUSER", "signer").env("PGDATABASE", "postgres");
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Runs `program` as the cluster's owner, in its folder and with its address.
    #[track_caller]
    pub fn run(&self, program: &str, arguments: &[&str]) {
        let output = self.command(program).args(arguments).output().expect(program);
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn start(&mut self) {
        let mut command = self.command("postgres");
        command.args(["-c", "listen_addresses=", "-c", "shared_buffers=8MB", "-k", &self.path("")]);
        let log = self.path("log");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log).unwrap());
        self.server = Some(command.spawn().unwrap());
        wait_until("the server to start", || {
            let has_ended = self.server.as_mut().unwrap().try_wait().unwrap().is_some();
            assert!(!has_ended, "{}", fs::read_to_string(&log).unwrap());
            Client::connect(&self.url(), NoTls).is_ok()
        });
    }

    /// Kills all of the server's processes at once. What they have not yet written is lost.
    pub fn kill(&mut self) {
        let Some(mut server) = self.server.take() else { return };
        let _ = kill_process(Pid::from_child(&server), Signal::STOP);
        wait_until("the server to die", || {
            let processes = self.processes();
            for &process in &processes {
                let _ = kill_process(process, Signal::KILL);
            }
            processes.is_empty()
        });
        server.wait().unwrap();
    }

    /// The server's processes, which are those that work in its data folder.
    fn processes(&self) -> Vec<Pid> {
        let data = fs::canonicalize(self.path("data")).unwrap();
        let of_server = |path: PathBuf| {
            let id = path.file_name()?.to_str()?.parse().ok()?;
            Pid::from_raw(id).filter(|_| path.join("cwd").read_link().is_ok_and(|cwd| cwd == data))
        };
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| of_server(entry.path()))
            .collect()
    }

    pub fn url(&self) -> String {
        format!("host={} user=signer dbname=postgres", self.path(""))
    }

    pub fn client(&self) -> Client {
        self.client_with("")
    }

    /// A client with other `parameters`, such as a `dbname`.
    pub fn client_with(&self, parameters: &str) -> Client {
        Client::connect(&format!("{} {parameters}", self.url()), NoTls).unwrap()
    }

    #[track_caller]
    pub fn sql(&self, statements: &str) {
        self.client().batch_execute(statements).unwrap();
    }

    /// The answer of a `query` for one boolean.
    pub fn holds(&self, query: &str) -> bool {
        self.client().query_one(query, &[]).unwrap().get(0)
    }

    /// The store of the key that most tests use.
    pub fn store(&self) -> PostgresStore {
        PostgresStore::new(self.client(), "key").unwrap()
    }
}

impl Drop for Cluster {
    /// An orderly end, which frees the shared memory.
    fn drop(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ = kill_process(Pid::from_child(&server), Signal::QUIT);
            let _ = server.wait();
        }
    }
}
