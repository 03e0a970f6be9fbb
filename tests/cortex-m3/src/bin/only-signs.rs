//! Is only linked, to show that a signer brings no verifier and no other set's hash.

#![no_std]
#![no_main]

use sphincs::stream::{Absorb, SlhDsa, Sphincs256};
use sphincs_firmware::{File, Meter};

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut key = [0; Sphincs256::SECRET_KEY_LEN];
    assert!(File::open(c"seed").read(&mut key) == Ok(key.len()));
    let line = File::create(c"stream");
    let message = |absorb: Absorb| File::open(c"message").feed(absorb);
    let sink = |bytes: &[u8]| line.write(bytes);

    assert!(Sphincs256::CHACHA.signer(&key).sign(message, sink).is_ok());
    let signer = SlhDsa::SHA2_128S.signer(&key[..48]);
    assert!(signer.is_ok_and(|signer| signer.sign(b"", None, message, sink).is_ok()));
    Meter::start().finish()
}
