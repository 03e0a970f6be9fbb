//! Keys are renamed, linked and replaced, and signers killed, all at once.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sphincs::{FileStore, Options, Runtime, StatefulKey, VerifyingKey};

use crate::support::{FAST, STATEFUL, Shell, index};

/// The names that keys move between. Three of them always hold one.
const NAMES: [&str; 6] = ["a", "a.next", "b", "b.next", "sub/a", "sub/c"];
const SIGNERS: usize = 4;

struct Race {
    shell: Shell,
    random: fastrand::Rng,
    /// Each key, and where it is now.
    keys: Vec<(VerifyingKey, PathBuf)>,
    signers: Vec<Child>,
    runs: usize,
}

impl Race {
    /// Starts with a new key and two of format 1.
    fn new(seed: u64) -> Self {
        let shell = Shell::new();
        shell.ok(&format!(
            r#"mkdir keys keys/sub out; sphincs keygen -a {STATEFUL} -o a; mv a keys
               cp "$FROZEN/xmss-mt.key" keys/a.next; cp "$FROZEN/xmss-mt-tall.key" keys/b"#
        ));
        let paths = NAMES[..3].iter().map(|name| shell.path("keys").join(name));
        let keys = paths.map(|path| (open(&shell, &path).verifying_key(), path)).collect();
        Self { shell, random: fastrand::Rng::with_seed(seed), keys, signers: Vec::new(), runs: 0 }
    }

    fn free_name(&mut self) -> PathBuf {
        let paths = NAMES.map(|name| self.shell.path("keys").join(name));
        let free = paths.into_iter().filter(|path| self.keys.iter().all(|key| key.1 != *path));
        self.random.choice(Vec::from_iter(free)).unwrap()
    }

    fn start_signer(&mut self, key: usize) {
        self.runs += 1;
        let files =
            Vec::from_iter((0..self.random.usize(1..12)).map(|i| format!("out/{}-{i}", self.runs)));
        files.iter().for_each(|file| self.shell.write(file, file));
        let mut path = self.keys[key].1.clone();
        if self.random.u8(..4) == 0 {
            let link = self.shell.path(&format!("link-{}", self.runs));
            std::os::unix::fs::symlink(&path, &link).unwrap();
            path = link;
        }
        let mut signer =
            self.shell.command(&format!("exec sphincs sign -qk {path:?} {}", files.join(" ")));
        self.signers.push(signer.stderr(Stdio::null()).spawn().unwrap());
    }

    fn pause(&mut self) {
        std::thread::sleep(Duration::from_micros(self.random.u64(..4000)));
    }

    fn step(&mut self) {
        let key = self.random.usize(..self.keys.len());
        let from = self.keys[key].1.clone();
        let to = self.free_name();
        self.signers.retain_mut(|signer| signer.try_wait().unwrap().is_none());
        match self.random.u8(..20) {
            0 => {
                fs::rename(&from, &to).unwrap();
                self.keys[key].1 = to;
            }
            1 => {
                fs::hard_link(&from, &to).unwrap();
                self.pause();
                fs::remove_file(&from).unwrap();
                self.keys[key].1 = to;
            }
            // Another key takes its place.
            2 => {
                let other = (key + 1) % self.keys.len();
                fs::rename(&from, &to).unwrap();
                fs::rename(&self.keys[other].1, &from).unwrap();
                self.keys[key].1 = to;
                self.keys[other].1 = from;
            }
            3 | 4 if !self.signers.is_empty() => {
                let signal = [Signal::SIGKILL, Signal::SIGTERM][self.random.usize(..2)];
                let signer = &self.signers[self.random.usize(..self.signers.len())];
                kill(Pid::from_raw(signer.id() as i32), signal).unwrap();
            }
            _ if self.signers.len() < SIGNERS => self.start_signer(key),
            _ => {}
        }
        self.pause();
    }

    /// Every signature that was released, with its message.
    fn released(&self) -> Vec<(Vec<u8>, Vec<u8>)> {
        let names = self.shell.ok("ls out").stdout;
        let signed = names.lines().filter_map(|name| name.strip_suffix(".sig"));
        signed
            .map(|name| (format!("out/{name}").into(), self.shell.read(&format!("out/{name}.sig"))))
            .collect()
    }
}

fn open(shell: &Shell, path: &Path) -> StatefulKey<FileStore> {
    StatefulKey::open(shell.store(path), &Runtime::default()).unwrap()
}

#[test]
fn no_index_repeats_every_signature_is_valid_and_every_key_is_still_there() {
    for seed in 0..3 {
        let mut race = Race::new(seed);
        // However slow the machine is, it goes on until there is much to check.
        for round in 0.. {
            (0..200).for_each(|_| race.step());
            if round >= 2 && race.released().len() >= 100 {
                break;
            }
            assert!(round < 200, "hardly anything gets signed");
        }
        race.signers.iter_mut().for_each(|signer| _ = signer.wait().unwrap());

        let mut keys = Vec::from_iter(race.keys.iter().map(|(_, path)| open(&race.shell, path)));
        assert!(
            keys.iter()
                .map(StatefulKey::verifying_key)
                .eq(race.keys.iter().map(|key| key.0.clone()))
        );
        let last = keys.iter_mut().map(|key| (b"last".to_vec(), key.sign(b"last").unwrap().into()));
        let signatures = [race.released(), last.collect()].concat();

        let mut used = HashSet::new();
        for (message, signature) in signatures {
            let is_its = |key: &StatefulKey<_>| {
                key.verifying_key()
                    .verify_with(&message, &signature[..].into(), &Options::default())
                    .is_ok()
            };
            let key = keys.iter().position(is_its).expect("a released signature is valid");
            let index = index(&signature);
            assert!(
                used.insert((key, index)) && index < (1 << 20) - keys[key].remaining(),
                "seed {seed}"
            );
        }
        // Elsewhere than on Linux, SIGKILL can leave a signature's temporary file.
        let hidden = if cfg!(target_os = "linux") { "find out -name '.*'" } else { "" };
        let files = race.shell.ok(&format!("find keys -type f -size +0; {hidden}")).stdout;
        let expected = HashSet::<PathBuf>::from_iter(race.keys.iter().map(|key| key.1.clone()));
        assert_eq!(HashSet::from_iter(files.lines().map(|file| race.shell.path(file))), expected);
    }
}

#[test]
fn racing_keygens_leave_the_two_halves_of_one_key() {
    let shell = Shell::new();
    shell.ok(&format!(
        "for round in $(seq 25); do
             test $((round % 3)) != 0 || rm k k.pub
             printf '%s\\n' {FAST} {FAST} {STATEFUL} {FAST} {FAST} {FAST} | xargs -P 6 -n 1 sphincs keygen -qo k --force -a
             sphincs pubkey -k k | cmp - k.pub
         done"
    ));
    assert_eq!(shell.listing(), "k k.pub m");
}

#[test]
fn a_signer_does_not_put_back_a_key_that_keygen_has_replaced() {
    for _ in 0..5 {
        let shell = Shell::with_format_1_key();
        shell.ok(&format!(
            "sphincs sign -qk k $(yes m | head -n 50) & sphincs keygen -qa {STATEFUL} -o k --force; wait
             sphincs pubkey -k k | cmp - k.pub"
        ));
    }
}
