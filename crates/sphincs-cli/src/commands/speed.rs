use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;
use sphincs::hidden::{self, XmssState};
use sphincs::{Algorithm, Error, Options, Runtime, Signature, SigningKey, Standing, VerifyingKey};

use crate::args::Global;
use crate::console;
use crate::failure::Result;

/// Time key generation, signing and verifying on this machine
#[derive(Args)]
#[command(after_help = "\
Times are medians over varying 32-byte messages. SIGN keeps nothing between signatures, and
CACHED reuses a loaded key's top tree. For XMSS^MT both are the mean of 1,024 signatures in a row,
with the state in memory.

Example:
  sphincs speed -a slh-dsa-sha2-128s -a sphincs-256-haraka --threads 1")]
pub struct Speed {
    /// An algorithm to time; may be repeated [default: 23 that cover every family]
    #[arg(short, long)]
    algorithm: Vec<Algorithm>,

    /// Print a JSON object per line, in microseconds
    #[arg(long)]
    json: bool,
}

/// Key generation, signing, signing with a kept top tree, and verifying.
type Times = [Duration; 4];

type Outcome<T> = std::result::Result<T, Error>;

/// Calls `operation` with 0, 1, 2 and so on for `millis`, and returns its median time.
fn median(millis: u64, mut operation: impl FnMut(usize) -> Outcome<()>) -> Outcome<Duration> {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || began.elapsed() < Duration::from_millis(millis) {
        let start = Instant::now();
        operation(times.len())?;
        times.push(start.elapsed());
    }
    times.sort_unstable();
    Ok(times[times.len() / 2])
}

fn message(number: usize) -> [u8; 32] {
    std::array::from_fn(|i| (number as u64).to_le_bytes()[i % 8])
}

fn time_keygen<K>(mut generate: impl FnMut() -> Outcome<K>) -> Outcome<(K, Duration)> {
    let mut key = None;
    let time = median(400, |_| generate().map(|made| key = Some(made)))?;
    Ok((key.expect("an operation is timed at least once"), time))
}

fn time_verify(key: &VerifyingKey, signatures: &[Signature]) -> Outcome<Duration> {
    median(300, |i| {
        key.verify_with(
            &message(i % signatures.len()),
            &signatures[i % signatures.len()],
            &Options::default(),
        )
    })
}

fn stateless(algorithm: Algorithm, runtime: &Runtime) -> Outcome<Times> {
    let (key, keygen) = time_keygen(|| SigningKey::generate_with(algorithm, runtime))?;
    let (options, mut signatures) = (&Options::default(), Vec::new());
    let sign = median(700, |i| {
        let signature = hidden::sign_uncached(&key, &message(i), options)?;
        signatures.extend((i < 16).then_some(signature));
        Ok(())
    })?;
    let cached = median(600, |i| key.sign_with(&message(i), options).map(drop))?;
    Ok([keygen, sign, cached, time_verify(&key.verifying_key(), &signatures)?])
}

fn stateful(algorithm: Algorithm, runtime: &Runtime) -> Outcome<Times> {
    const COUNT: u32 = 1024;
    // This key signs nothing that leaves the process.
    let seed = vec![1; algorithm.seed_len()];
    let (mut state, keygen) = time_keygen(|| XmssState::new(algorithm, &seed, 0, runtime))?;
    let start = Instant::now();
    let signatures: Vec<_> = (0..COUNT as usize)
        .map(|i| state.sign(&mut &message(i)[..], runtime))
        .collect::<Outcome<_>>()?;
    let sign = start.elapsed() / COUNT;
    Ok([keygen, sign, sign, time_verify(&state.verifying_key(runtime), &signatures)?])
}

fn is_timed_by_default(algorithm: &Algorithm) -> bool {
    const CHOSEN: [&str; 3] = [
        "xmssmt-sha2-20-2-256",
        "sphincs-plus-shake256-128f-a1-robust",
        "sphincs-plus-shake256-192s-a1-robust",
    ];
    let is_one_of_many = algorithm.is_stateful() || algorithm.standing() == Standing::Superseded;
    !is_one_of_many || CHOSEN.contains(&algorithm.to_string().as_str())
}

pub fn run(args: &Speed, global: &Global) -> Result {
    let (runtime, threads) = &global.runtime_and_threads()?;
    let algorithms = if args.algorithm.is_empty() {
        Algorithm::all().filter(is_timed_by_default).collect()
    } else {
        args.algorithm.clone()
    };
    let width = algorithms.iter().map(|algorithm| algorithm.to_string().len()).max().unwrap_or(0);
    let row = |name: &str, backend: &str, threads: &str, times: [String; 4]| {
        console::line(&format!(
            "{name:width$}  {backend:11}  {threads:>7}{}",
            times.map(|time| format!("{time:>10}")).concat()
        ))
    };
    if !args.json {
        row(
            "ALGORITHM",
            "BACK END",
            "THREADS",
            ["KEYGEN", "SIGN", "CACHED", "VERIFY"].map(String::from),
        )?;
    }
    for algorithm in algorithms {
        let times = if algorithm.is_stateful() {
            stateful(algorithm, runtime)
        } else {
            stateless(algorithm, runtime)
        }?;
        let (name, backend) = (algorithm.to_string(), algorithm.backend(runtime).to_string());
        if args.json {
            let [keygen, sign, cached, verify] =
                times.map(|time| (time.as_secs_f64() * 1e8).round() / 100.0);
            let object = json!({
                "algorithm": name, "backend": backend, "threads": threads,
                "keygen_us": keygen, "sign_us": sign, "sign_cached_us": cached, "verify_us": verify,
            });
            console::line(&object.to_string())?;
        } else {
            row(&name, &backend, &threads.to_string(), times.map(console::duration))?;
        }
    }
    Ok(())
}
