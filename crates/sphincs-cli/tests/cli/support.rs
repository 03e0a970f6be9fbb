use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use sphincs::{FileStore, Record};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sphincs");
pub const NOBODY: u32 = 65534;

/// A folder in which shell commands run with `sphincs` on the path. It starts with a file `m`.
pub struct Shell {
    folder: TempDir,
    /// Its `XDG_STATE_HOME`, which has the record.
    state: TempDir,
    /// The user whom commands run as, and a copy of the program that this user can reach.
    user: Option<(u32, TempDir)>,
}

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        let [folder, state] = [(); 2].map(|()| TempDir::new().unwrap());
        let shell = Self { folder, state, user: None };
        shell.write("m", "message");
        shell
    }

    /// Also has a key `k` of `algorithm`.
    pub fn with_key(algorithm: &str) -> Self {
        let shell = Self::new();
        shell.ok(&format!("sphincs keygen -a {algorithm} -o k"));
        shell
    }

    /// Has a copy of a frozen XMSS^MT key of format 1 as `k`, which has signed 30 times.
    pub fn with_format_1_key() -> Self {
        let shell = Self::new();
        shell.ok(r#"cp "$FROZEN/xmss-mt.key" k; cp "$FROZEN/xmss-mt.key.pub" k.pub; chmod 600 k"#);
        shell
    }

    pub fn is_root(&self) -> bool {
        self.user.is_none() && fs::metadata(&self.folder).unwrap().uid() == 0
    }

    /// The same folder, for a user to whom permissions and limits apply.
    pub fn unprivileged(self) -> Self {
        if !self.is_root() {
            return self;
        }
        let programs = TempDir::new().unwrap();
        let place = programs.path().display();
        self.ok(&format!(
            "cp {PROGRAM:?} {place}; chmod -R 755 {place}; chown -R {NOBODY}:{NOBODY} . $XDG_STATE_HOME"
        ));
        Self { user: Some((NOBODY, programs)), ..self }
    }

    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command
            .args(["-euo", "pipefail", "-c", script])
            .current_dir(&self.folder)
            .stdin(Stdio::null());
        command.env("XDG_STATE_HOME", self.state.path());
        command.env("FROZEN", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/frozen"));
        let programs = match &self.user {
            Some((user, programs)) => {
                command.uid(*user).gid(*user);
                programs.path().display()
            }
            None => Path::new(PROGRAM).parent().unwrap().display(),
        };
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

    /// Expects a guard to refuse with these words, and to say what to do.
    #[track_caller]
    pub fn refuses(&self, script: &str, words: &str) {
        let said = self.fails(2, script, words).stderr;
        assert!(said.contains("`sphincs adopt`") && said.contains("A script must never"), "{said}");
    }

    #[track_caller]
    pub fn json(&self, script: &str) -> Vec<serde_json::Value> {
        self.ok(script).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The library's store for the key `name`, with the command's record.
    pub fn store(&self, name: impl AsRef<Path>) -> FileStore {
        let record = Record::at(self.state.path().join("sphincs"));
        FileStore::new(self.folder.path().join(name)).with_record(record)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Verifies the signatures of `m` in the folder `out` under the stateful key `k`, and returns
    /// their indices, none of which may repeat or be free to use again.
    pub fn used_indices(&self) -> BTreeSet<u64> {
        let left = self.json("sphincs inspect k --json")[0]["signatures_left"].as_u64().unwrap();
        let public = sphincs::VerifyingKey::from_pem(self.read("k.pub")).unwrap();
        let mut indices = BTreeSet::new();
        for name in self.ok("ls -A out").stdout.lines() {
            let signature = self.read(&format!("out/{name}"));
            let index = index(&signature);
            public.verify_with(b"message", &signature.into(), &Default::default()).unwrap();
            assert!(indices.insert(index) && index < (1 << 20) - left, "index {index}");
        }
        indices
    }

    /// The names in the folder, in order.
    pub fn listing(&self) -> String {
        self.ok("LC_ALL=C ls -A | xargs").stdout.trim().into()
    }
}

pub const FAST: &str = "slh-dsa-sha2-128f";
pub const LMS: &str = "lms-sha256-n32-h5-w4";
pub const STATEFUL: &str = "xmssmt-sha2-20-4-256";

/// The index of a signature of [`STATEFUL`].
pub fn index(signature: &[u8]) -> u64 {
    signature[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte))
}
