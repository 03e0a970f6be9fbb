//! A model of one machine, on which a careless user does things to one key in a seeded order.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use fork::Fork;
use sphincs::{Options, Runtime, StatefulKey, VerifyingKey};

use crate::support::Shell;

/// The key's algorithm, and one that gives its seed the same one-time keys.
const ALGORITHMS: [&str; 2] = ["hss-sha256-n24-h5-w2-h5-w2", "lms-sha256-n24-h5-w2"];
const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
const STEPS: usize = 50;

struct Machine {
    shell: Shell,
    random: fastrand::Rng,
    /// The file that last signed or was adopted. Half of all steps take it, so that many succeed.
    favourite: &'static str,
    /// Every signature goes to a file of its own in `out`, named by this count.
    attempts: usize,
    /// How often each thing that the model is there to try has happened.
    seen: BTreeMap<&'static str, usize>,
}

fn keygen(algorithm: &str, key: &str) -> String {
    format!("sphincs keygen -a {algorithm} -o {key} --from-seed seed --seed-never-used --force")
}

impl Machine {
    /// Starts with a key `a` that has signed once, and two more that were made from its seed. If it
    /// `is_released`, it had no binding before that, and nor has its copy `d`.
    fn new(seed: u64, is_released: bool) -> Self {
        let shell = Shell::new();
        shell.write("seed", [seed as u8; 40]);
        let [key, twin, other] =
            [(0, "a"), (0, "b"), (1, "c")].map(|(i, name)| keygen(ALGORITHMS[i], name));
        shell.ok(&format!("mkdir out; {key}; {twin}; {other}; cp a.pub public"));
        if is_released {
            shell.ok("sed -i 2d a; cp a d");
        }
        shell.ok("sphincs sign -k a m -o out/first");
        Self {
            shell,
            random: fastrand::Rng::with_seed(seed),
            favourite: "a",
            attempts: 0,
            seen: BTreeMap::new(),
        }
    }

    fn saw(&mut self, event: &'static str) {
        *self.seen.entry(event).or_default() += 1;
    }

    fn any_key(&mut self) -> &'static str {
        let names = NAMES.into_iter().chain([self.favourite; NAMES.len()]);
        let keys = names.filter(|name| self.shell.path(name).exists());
        self.random.choice(Vec::from_iter(keys)).unwrap()
    }

    fn inspect(&self, key: &str) -> serde_json::Value {
        self.shell.json(&format!("sphincs inspect {key} --json")).remove(0)
    }

    fn output(&mut self) -> String {
        self.attempts += 1;
        format!("out/{}", self.attempts)
    }

    fn start(&self, script: &str) -> Child {
        self.shell.command(script).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn start_signer(&mut self, key: &str) -> Child {
        let output = self.output();
        self.start(&format!("exec sphincs sign -k {key} m -o {output}"))
    }

    /// Runs a command on `key`, which must stay as it is if the command refuses.
    fn succeeds(&mut self, key: &str, script: &str) -> bool {
        let contents = || fs::read(self.shell.path(key)).ok();
        let before = contents();
        let status = self.start(script).wait().unwrap();
        assert!(status.success() || (status.code() == Some(2) && contents() == before), "{script}");
        status.success()
    }

    /// Signs with `key`, which must succeed exactly if `inspect` says that it may.
    fn sign(&mut self, key: &'static str) -> bool {
        let may_sign = self.inspect(key)["may_sign"] == true;
        let output = self.output();
        assert_eq!(self.succeeds(key, &format!("sphincs sign -k {key} m -o {output}")), may_sign);
        self.saw(if may_sign { "a signature" } else { "a refusal" });
        self.favourite = if may_sign { key } else { self.favourite };
        may_sign
    }

    fn adopt(&mut self, key: &'static str) {
        let skip = self.random.u8(..3);
        if self.succeeds(key, &format!("sphincs adopt -k {key} --skip {skip}")) {
            self.saw("an adoption");
            assert!(self.sign(key) || self.inspect(key)["signatures_left"] == 0);
        }
    }

    fn split(&mut self, key: &str, other: &'static str) {
        let left = self.inspect(key)["signatures_left"].as_u64();
        let take = self.random.choice([1, 40, 40, 100, 100, left.unwrap().max(1)]).unwrap();
        let script = format!("sphincs split -k {key} --take {take} -o new; mv new {other}");
        if self.succeeds(key, &script) {
            self.saw("a split");
            assert!(self.sign(other));
        }
    }

    fn kill(&mut self, key: &str) {
        let mut victim = match self.random.u8(..4) {
            0 => self.start(&format!("exec sphincs adopt -k {key}")),
            1 => self.start(&format!("exec sphincs split -k {key} --take 9 -o new")),
            _ => self.start_signer(key),
        };
        std::thread::sleep(Duration::from_micros(self.random.u64(..12_000)));
        victim.kill().and_then(|()| victim.wait()).unwrap();
        let _ = fs::rename(self.shell.path("new"), self.shell.path("e"));
    }

    /// Signers of any keys run at once, while `meanwhile` is done.
    fn race(&mut self, meanwhile: &str) {
        let keys = [(); 5].map(|()| self.any_key());
        let signers = keys.map(|key| self.start_signer(key));
        self.start(meanwhile).wait().unwrap();
        signers.into_iter().for_each(|mut signer| _ = signer.wait().unwrap());
    }

    /// A service reserves, begins a signature and forks. Both processes then sign all that they can.
    fn fork(&mut self, key: &str) {
        let mut key = StatefulKey::open(self.shell.store(key), &Runtime::default()).unwrap();
        let Ok(mut begun) = key.reserve(3).and_then(|()| key.signer(&Options::default())) else {
            return;
        };
        begun.update(b"message");
        let output = self.output();
        let forked = fork::fork().unwrap();
        let signatures = [begun.finish(), key.sign(b"message"), key.sign(b"message")];
        for (number, signature) in signatures.into_iter().flatten().enumerate() {
            self.shell.write(&format!("{output}-{}-{number}", std::process::id()), signature);
        }
        match forked {
            Fork::Child => std::process::exit(0),
            Fork::Parent(child) => assert_eq!(fork::waitpid(child).unwrap(), 0),
        }
        self.saw("a fork");
    }

    fn step(&mut self) {
        let key = self.any_key();
        let others = Vec::from_iter(NAMES.into_iter().filter(|&name| name != key));
        let other = self.random.choice(others).unwrap();
        let habit = |script: String| _ = self.shell.ok(&script);
        match self.random.u8(..20) {
            // If the other name is taken, these two write into its file.
            0 => habit(format!("cp {key} {other}")),
            1 => habit(format!("cp -a {key} {other}")),
            2 => habit(format!("mv {key} {other}")),
            3 => habit(format!("tar cf {key}.tar {key}")),
            4 => habit(format!("test ! -e {key}.tar || tar xf {key}.tar")),
            5 => habit(format!("test ! -e {key}.tar || tar xOf {key}.tar > {key}")),
            6 => {
                let algorithm = self.random.choice(ALGORITHMS).unwrap();
                assert!(!self.succeeds("again", &keygen(algorithm, "again")));
            }
            7..10 => self.adopt(key),
            10 | 11 => self.split(key, other),
            12 | 13 => self.kill(key),
            14 => self.race(&format!("sphincs adopt -k {key}")),
            15 => self.race(&format!("cp {key} new; mv new {other}")),
            16 | 17 => self.fork(key),
            _ => _ = self.sign(key),
        }
    }

    /// Every signature that was released is of the one key, and has an index of its own.
    fn check(&self) {
        let public = VerifyingKey::from_pem(self.shell.read("public")).unwrap();
        let mut used = HashSet::new();
        for name in self.shell.ok("ls out").stdout.lines() {
            let signature = self.shell.read(&format!("out/{name}")).into();
            public.verify_with(b"message", &signature, &Options::default()).unwrap();
            let index = public.inspect(&signature).unwrap().index.unwrap();
            assert!(used.insert(index), "index {index} was released twice");
        }
    }
}

#[test]
fn no_mix_of_copies_restores_splits_adoptions_forks_kills_and_races_releases_an_index_twice() {
    let mut seen = BTreeMap::new();
    for seed in 0..20 {
        println!("seed {seed}");
        let mut machine = Machine { seen, ..Machine::new(seed, seed % 2 == 1) };
        (0..STEPS).for_each(|_| machine.step());
        machine.check();
        seen = machine.seen;
    }
    println!("{seen:?}");
    assert!(seen.len() == 5 && seen.values().all(|&count| count >= 20), "{seen:?}");
}
