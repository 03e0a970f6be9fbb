//! A signing service: load a PEM key once, share it between small threads, sign and verify.
//!
//! Run it with the path of a secret key file. Without one it tries fresh keys of the two SLH-DSA
//! sets with the largest signatures.

use std::error::Error;
use std::{env, fs, thread};

use sphincs::{Options, SigningKey, Zeroizing};

const STACK_SIZE: usize = 128 * 1024;

fn handle(key: &SigningKey, request: &str) -> Result<usize, sphincs::Error> {
    let options = Options::default();
    let signature = key.sign_with(request.as_bytes(), &options)?;
    key.verifying_key().verify_with(request.as_bytes(), &signature, &options)?;
    Ok(signature.as_bytes().len())
}

fn serve(pem: &[u8]) -> Result<(), Box<dyn Error>> {
    let key = &SigningKey::from_pem(pem)?.with_cache(16 << 20);
    thread::scope(|scope| {
        let spawn = |request| {
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, move || handle(key, request))
        };
        for worker in [spawn("first request")?, spawn("second request")?] {
            let len = worker.join().map_err(|_| "a worker panicked")??;
            println!("{}: signed and verified, {len} bytes", key.algorithm());
        }
        Ok(())
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(path) = env::args_os().nth(1) {
        return serve(&Zeroizing::new(fs::read(path)?));
    }
    for name in ["slh-dsa-sha2-256f", "slh-dsa-shake-256f"] {
        serve(SigningKey::generate(name.parse()?)?.to_pem().as_bytes())?;
    }
    Ok(())
}
