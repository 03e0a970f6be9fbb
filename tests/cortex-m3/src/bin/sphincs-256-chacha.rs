#![no_std]
#![no_main]

use sphincs::stream::{Sphincs256, Sphincs256Signer};
use sphincs_firmware::{File, Meter, exercise};

const SCHEME: Sphincs256 = Sphincs256::CHACHA;

#[cortex_m_rt::entry]
fn main() -> ! {
    // The host's file stands in for a random source.
    let mut secret_key = [0; Sphincs256::SECRET_KEY_LEN];
    assert!(File::open(c"seed").read(&mut secret_key) == Ok(secret_key.len()));

    let meter = Meter::start();
    let signer = SCHEME.signer(&secret_key);
    assert!(with_public_key(&signer, |key| File::create(c"public-key").write(key)).is_ok());
    exercise(
        meter,
        |message, sink| signer.sign(message, sink),
        |message, source| with_public_key(&signer, |key| SCHEME.verify(key, message, source)),
    )
}

/// All but 32 bytes of the public key repeat the secret one, so it is laid out only while in use.
#[inline(never)]
fn with_public_key<R>(
    signer: &Sphincs256Signer,
    work: impl FnOnce(&[u8; Sphincs256::PUBLIC_KEY_LEN]) -> R,
) -> R {
    work(&signer.public_key())
}
