//! Generates keys and signs with the seed marked as undefined, so that Valgrind reports any branch
//! or memory index that depends on it.
//!
//! Usage: `valgrind --error-exitcode=9 constant-time BACKEND ALGORITHM...`. The algorithm `leak` is
//! a control that indexes a table with a secret byte, and must be reported. `gravity` is a small
//! set of that scheme, and `xmss` one over each hash. `serial` signs with the hashes of small
//! devices. `pem` reads key files whose secret digits are marked, and needs
//! `--suppressions=tests/constant_time.supp`.

use std::error::Error;
use std::hint::black_box;
use std::io::Cursor;
use std::ops::Range;

use sphincs::hidden::{self, State};
use sphincs::{
    Algorithm, KeyKind, Options, Runtime, Signature, SigningKey, StatefulKey, VerifyingKey,
};
use sphincs_core::slh_dsa::{Context, Params, SecretKey, SlhDsa};
use sphincs_core::{Discard, Function, TreeCache, Workspace};
use sphincs_hashes::serial::{Hash, Sha256, Shake256};
use sphincs_hashes::slh_dsa::Serial;
use sphincs_hashes::valgrind::{classify, declassify};
use sphincs_tests::{Memory, frozen};

const MESSAGE: &[u8] = b"message";

/// A seed in which everything is secret but the part that the public key repeats.
fn seed(algorithm: Algorithm) -> Vec<u8> {
    let name = algorithm.to_string();
    let len = algorithm.seed_len();
    let mut seed: Vec<_> = (0..len).map(|i| (i * 7) as u8).collect();
    classify(&mut seed);
    if name.starts_with("sphincs-256") {
        declassify(&mut seed[32..len - 32]);
    } else if name.starts_with("hss") {
        declassify(&mut seed[..16]);
    } else if !name.contains("gravity") {
        declassify(&mut seed[len / 3 * 2..]);
    }
    seed
}

fn check(public: &VerifyingKey, signature: Signature) -> Result<(), sphincs::Error> {
    let mut bytes = Vec::from(signature);
    declassify(&mut bytes);
    public.verify_with(MESSAGE, &bytes.into(), &Options::default())
}

/// A frozen key file, in which the digits that hold nothing but the `secret` bytes are marked.
fn key_file(name: &str, secret: Range<usize>) -> Vec<u8> {
    let mut pem = frozen(name);
    let body = pem.iter().position(|&byte| byte == b'\n').expect("PEM has lines") + 1;
    for digit in 4 * secret.start.div_ceil(3)..4 * (secret.end / 3) {
        classify(&mut pem[body + digit + digit / 64..][..1]);
    }
    pem
}

fn read_key_files(runtime: &Runtime) -> Result<(), sphincs::Error> {
    for (name, secret) in
        [("slh-dsa.key", 20..52), ("sphincs-256.key", 29..61), ("gravity.key", 20..84)]
    {
        let pem = key_file(name, secret);
        assert_eq!(KeyKind::of(&pem)?, KeyKind::Secret);
        SigningKey::decode(&pem, None, runtime)?;
    }
    let store = &mut Memory(key_file("xmss-mt.key", 31..95));
    let mut key = StatefulKey::open(store, runtime)?;
    check(&key.verifying_key(), key.sign(MESSAGE)?)?;
    let store = &mut Memory(key_file("hss.key", 53..77));
    let mut key = StatefulKey::open(store, runtime)?;
    key.reserve(2)?;
    check(&key.verifying_key(), key.sign(MESSAGE)?)
}

/// Signs from `index` on, which is near the end of a tree.
fn walk(algorithm: Algorithm, index: u64, runtime: &Runtime) -> Result<(), sphincs::Error> {
    let mut state = State::new(algorithm, &seed(algorithm), index, runtime)?;
    for _ in 0..4 {
        check(&state.verifying_key(runtime), state.sign(MESSAGE, runtime)?)?;
    }
    println!("{algorithm} on {}", algorithm.backend(runtime));
    Ok(())
}

/// Signs as a small device does.
fn sign_serially(name: &str, hash: &impl Hash) -> Result<(), Box<dyn Error>> {
    let params = &Params::FAST_128;
    let seed = seed(name.parse()?);
    let secret = SecretKey::new(params, &seed)?;
    let hash = Serial::<_, _, 16>::new(hash, hash, secret.pk_seed().try_into()?);
    let scheme = SlhDsa::new(params, &hash)?;
    let signer = scheme.signer(secret)?;
    let workspace =
        &mut Workspace { scratch: &mut [[0; 32]; Workspace::SMALL], sink: &mut Discard };
    let root = signer.build(0, workspace)?;
    Ok(signer.signing(TreeCache::of_root(&root), Context::EMPTY, None).sign(MESSAGE, workspace)?)
}

fn run(name: &str, runtime: &Runtime) -> Result<(), Box<dyn Error>> {
    if name == "leak" {
        let secret = seed(Algorithm::default())[0];
        println!("{}", black_box([0u8; 256])[usize::from(secret)]);
    } else if name == "pem" {
        read_key_files(runtime)?;
    } else if name == "serial" {
        sign_serially("slh-dsa-sha2-128f", &Sha256)?;
        sign_serially("slh-dsa-shake-128f", &Shake256::NEW)?;
    } else if name == "xmss" {
        for function in Function::ALL {
            walk(hidden::small_xmss_over(function, 4, 2), 2, runtime)?;
        }
    } else if name.starts_with("hss") {
        walk(name.parse()?, 30, runtime)?;
    } else {
        let algorithm = if name == "gravity" { hidden::small_gravity() } else { name.parse()? };
        let key = hidden::uncounted(SigningKey::from_seed(algorithm, &seed(algorithm), runtime)?);
        check(&key.verifying_key(), key.sign_reader(Cursor::new(MESSAGE), &Options::default())?)?;
        // The first signature fills the cache, and the second reads it.
        let key = key.with_cache(1 << 16);
        for _ in 0..2 {
            let options = &Options::default().deterministic().redundant();
            check(&key.verifying_key(), key.sign_with(MESSAGE, options)?)?;
        }
        println!("{name} on {}", algorithm.backend(runtime));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let runtime = Runtime::default().backend(args.next().ok_or("name a back end")?.parse()?);
    args.try_for_each(|name| run(&name, &runtime))
}
