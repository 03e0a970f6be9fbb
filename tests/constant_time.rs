//! Generates keys and signs with the seed marked as undefined, so that Valgrind reports any branch
//! or memory index that depends on it.
//!
//! Usage: `valgrind --error-exitcode=9 constant-time BACKEND ALGORITHM...`. The algorithm `leak` is
//! a control that indexes a table with a secret byte, and must be reported. `gravity` and `xmss`
//! are small sets of those schemes.

use std::error::Error;
use std::hint::black_box;
use std::io::Cursor;

use sphincs::hidden::{self, XmssState};
use sphincs::{Algorithm, Options, Runtime, Signature, SigningKey, VerifyingKey};
use sphincs_hashes::valgrind::{classify, declassify};

const MESSAGE: &[u8] = b"message";

/// A seed in which everything is secret but the part that the public key repeats.
fn seed(algorithm: Algorithm) -> Vec<u8> {
    let (name, len) = (algorithm.to_string(), algorithm.seed_len());
    let mut seed: Vec<_> = (0..len).map(|i| (i * 7) as u8).collect();
    classify(&mut seed);
    if name.starts_with("sphincs-256") {
        declassify(&mut seed[32..len - 32]);
    } else if !name.starts_with("gravity") {
        declassify(&mut seed[len / 3 * 2..]);
    }
    seed
}

fn check(public: &VerifyingKey, signature: Signature) -> Result<(), sphincs::Error> {
    let mut bytes = Vec::from(signature);
    declassify(&mut bytes);
    public.verify_with(MESSAGE, &bytes.into(), &Options::default())
}

fn run(name: &str, runtime: &Runtime) -> Result<(), Box<dyn Error>> {
    if name == "leak" {
        let secret = seed(Algorithm::default())[0];
        println!("{}", black_box([0u8; 256])[usize::from(secret)]);
    } else if name == "xmss" {
        // Small enough to cross into a second tree.
        let algorithm = hidden::small_xmss(4, 2);
        let mut state = XmssState::new(algorithm, &seed(algorithm), 0, runtime)?;
        for _ in 0..6 {
            check(&state.verifying_key(runtime), state.sign(&mut &*MESSAGE, runtime)?)?;
        }
    } else {
        let algorithm = if name == "gravity" { hidden::small_gravity() } else { name.parse()? };
        let key = SigningKey::from_seed(algorithm, &seed(algorithm), runtime)?;
        check(&key.verifying_key(), key.sign_reader(Cursor::new(MESSAGE), &Options::default())?)?;
        println!("{name} on {}", algorithm.backend(runtime));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let runtime = Runtime::default().backend(args.next().ok_or("name a back end")?.parse()?);
    args.try_for_each(|name| run(&name, &runtime))
}
