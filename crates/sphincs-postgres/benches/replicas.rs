//! The rate of four processes that share a key in PostgreSQL, beside that of four whose keys are in
//! their own memory. Both kinds reserve 1,000 indices at a time. The target is a ratio of 0.9.
//!
//! ```sh
//! crates/sphincs-postgres/with-postgres cargo bench -p sphincs-postgres --bench replicas -- [ALGORITHM...]
//! ```

use std::error::Error;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;
use std::{env, hint};

use postgres::{Client, NoTls};
use sphincs::{Runtime, StatefulKey, Store, Zeroizing};
use sphincs_postgres::PostgresStore;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ALGORITHMS: [&str; 5] = [
    "hss-sha256-n32-h15-w4-h10-w4-h5-w4",
    "xmssmt-sha2-40-8-256",
    "hss-sha256-n32-h10-w8-h10-w8-h10-w8",
    "hss-sha256-n32-h10-w4-h10-w4-h10-w4",
    "xmssmt-sha2-40-4-256",
];
const PROCESSES: usize = 4;
const RESERVATION: u64 = 1000;
/// What each process signs in a round.
const SIGNATURES: usize = 10_000;
const ROUNDS: usize = 5;

struct Memory(Zeroizing<Vec<u8>>);

impl Store for Memory {
    fn create(&mut self, contents: &[u8]) -> Result<(), sphincs::Error> {
        self.update(|_| Ok(contents.to_vec().into()))
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, sphincs::Error> {
        Ok(self.0.clone())
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, sphincs::Error>,
    ) -> Result<(), sphincs::Error> {
        self.0 = change(&self.0)?;
        Ok(())
    }
}

fn connect(name: &str) -> Outcome<PostgresStore> {
    Ok(PostgresStore::new(Client::connect(&env::var("DATABASE_URL")?, NoTls)?, name)?)
}

/// Does a round for each byte of its input, and answers each with a line.
fn sign_rounds(mut key: StatefulKey<impl Store>) -> Outcome<()> {
    for _ in io::stdin().lock().bytes() {
        for number in 0..SIGNATURES {
            if key.reserved() == 0 {
                key.reserve(RESERVATION)?;
            }
            hint::black_box(key.sign(&number.to_be_bytes())?);
        }
        println!();
    }
    Ok(())
}

/// Processes that run this program with one of its internal flags.
struct Team(Vec<Child>);

impl Team {
    fn start(flag: &str, algorithm: &str) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args([flag, algorithm]).stdin(Stdio::piped()).stdout(Stdio::piped());
        (0..PROCESSES).map(|_| command.spawn()).collect::<Result<_, _>>().map(Self)
    }

    /// The signatures per second of all together, until the last has finished.
    fn round(&mut self) -> Outcome<f64> {
        let start = Instant::now();
        for child in &mut self.0 {
            child.stdin.as_mut().expect("it is piped").write_all(b"\n")?;
        }
        for child in &mut self.0 {
            let answer = BufReader::new(child.stdout.as_mut().expect("it is piped")).lines().next();
            answer.ok_or("a signer has failed")??;
        }
        Ok((PROCESSES * SIGNATURES) as f64 / start.elapsed().as_secs_f64())
    }
}

/// The two teams take turns. Prints the round with the median ratio.
fn compare(algorithm: &str) -> Outcome<()> {
    StatefulKey::generate(algorithm.parse()?, connect(algorithm)?, &Runtime::default())?;
    let mut in_memory = Team::start("--in-memory", algorithm)?;
    let mut shared = Team::start("--shared", algorithm)?;
    let mut round = || Ok([in_memory.round()?, shared.round()?]);
    // The first round includes the start of the processes.
    round()?;
    let mut rounds = (0..ROUNDS).map(|_| round()).collect::<Outcome<Vec<_>>>()?;
    let ratio = |[in_memory, shared]: [f64; 2]| shared / in_memory;
    rounds.sort_by(|&a, &b| ratio(a).total_cmp(&ratio(b)));
    let median @ [in_memory, shared] = rounds[ROUNDS / 2];
    let [least, most] = [rounds[0], rounds[ROUNDS - 1]].map(ratio);
    let verdict = if ratio(median) >= 0.9 { "meets" } else { "MISSES" };
    println!(
        "{algorithm}: {in_memory:.0}/s in memory, {shared:.0}/s in PostgreSQL, \
         ratio {:.2} ({least:.2} to {most:.2}), which {verdict} the target",
        ratio(median)
    );
    Ok(())
}

fn main() -> Outcome<()> {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|argument| argument != "--bench"));
    let runtime = &Runtime::default();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--shared", name] => sign_rounds(StatefulKey::open(connect(name)?, runtime)?),
        ["--in-memory", name] => {
            let store = Memory(Zeroizing::default());
            sign_rounds(StatefulKey::generate(name.parse()?, store, runtime)?)
        }
        [] => ALGORITHMS.into_iter().try_for_each(compare),
        ref named => named.iter().copied().try_for_each(compare),
    }
}
