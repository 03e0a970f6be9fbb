#![no_std]
#![no_main]

use sphincs::stream::SlhDsa;
use sphincs_firmware::{File, Meter, exercise};

const SET: SlhDsa = SlhDsa::SHA2_128F;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The host's file stands in for a random source.
    let mut seed = [0; SET.seed_len()];
    assert!(File::open(c"seed").read(&mut seed) == Ok(seed.len()));

    let meter = Meter::start();
    let Ok(signer) = SET.signer(&seed) else { panic!() };
    assert!(File::create(c"public-key").write(signer.public_key()).is_ok());
    exercise(
        meter,
        |message, sink| signer.sign(b"", None, message, sink),
        |message, source| SET.verify(signer.public_key(), b"", message, source),
    )
}
