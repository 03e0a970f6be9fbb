use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

/// A folder in which shell commands run with `sphincs` on the path. It starts with a file `m`.
pub struct Shell(TempDir);

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        shell.write("m", "message");
        shell
    }

    /// Also has a key `k` of `algorithm`.
    pub fn with_key(algorithm: &str) -> Self {
        let shell = Self::new();
        shell.ok(&format!("sphincs keygen -a {algorithm} -o k"));
        shell
    }

    pub fn command(&self, script: &str) -> Command {
        let programs =
            PathBuf::from(env!("CARGO_BIN_EXE_sphincs")).parent().unwrap().display().to_string();
        let mut command = Command::new("bash");
        command.args(["-euo", "pipefail", "-c", script]).current_dir(&self.0).stdin(Stdio::null());
        command
            .env("PATH", format!("{programs}:{}", env::var("PATH").unwrap()))
            .env_remove("SPHINCS_BACKEND");
        command
    }

    #[track_caller]
    fn run(&self, script: &str, status: i32) -> Output {
        let output = self.command(script).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{script}\n{stdout}{stderr}");
        Output { stdout, stderr }
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> Output {
        self.run(script, 0)
    }

    /// Expects this exit status, and these words on standard error.
    #[track_caller]
    pub fn fails(&self, status: i32, script: &str, words: &str) -> Output {
        let output = self.run(script, status);
        assert!(
            output.stderr.contains(words),
            "{script}\n{:?} does not say {words:?}",
            output.stderr
        );
        output
    }

    #[track_caller]
    pub fn json(&self, script: &str) -> Vec<serde_json::Value> {
        self.ok(script).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names in the folder, in order.
    pub fn listing(&self) -> String {
        self.ok("LC_ALL=C ls -A | xargs").stdout.trim().into()
    }
}

pub const FAST: &str = "slh-dsa-sha2-128f";
