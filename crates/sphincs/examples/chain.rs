//! Checks a file's signature with a certificate chain, as a service that receives both would.
//!
//! ```sh
//! cargo run -r -p sphincs --features webpki --example chain -- roots.pem chain.pem app.tar
//! ```

use std::error::Error;
use std::time::SystemTime;
use std::{env, fs};

use sphincs::webpki::Roots;
use sphincs::{Options, Signature};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, roots, chain, file] = &Vec::from_iter(env::args())[..] else {
        return Err("give the roots, the chain and a signed file".into());
    };
    // A service reads its roots once, and shares them between threads.
    let roots = Roots::from_pem(fs::read(roots)?)?;

    let key = roots.verify_chain(fs::read(chain)?, SystemTime::now())?;
    let signature = Signature::from(fs::read(format!("{file}.sig"))?);
    key.verify_reader(fs::File::open(file)?, &signature, &Options::default())?;
    println!("{file}: OK");
    Ok(())
}
