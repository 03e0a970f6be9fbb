#![no_std]
#![no_main]

use sphincs::stream::Sphincs256;
use sphincs_firmware::{File, Meter, exercise};

const SCHEME: Sphincs256 = Sphincs256::CHACHA;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The host's file stands in for a random source.
    let mut secret_key = [0; Sphincs256::SECRET_KEY_LEN];
    assert!(File::open(c"seed").read(&mut secret_key) == Ok(secret_key.len()));

    let meter = Meter::start();
    let signer = SCHEME.signer(&secret_key);
    let public_key = signer.public_key();
    assert!(File::create(c"public-key").write(&public_key).is_ok());
    exercise(meter, |message, sink| signer.sign(message, sink), |message, source| SCHEME.verify(&public_key, message, source))
}
