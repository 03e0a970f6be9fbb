//! The ways to make a key and to sign, with SLH-DSA.

use std::convert::Infallible;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::mpsc;
use std::thread;

use sphincs::signature::rand_core::{TryCryptoRng, TryRng};
use sphincs::{
    Algorithm, ErrorKind, Options, Prehash, RandomizedSigner, Runtime, Signer, SigningKey, Verifier,
};

use crate::algorithms::{assert_fails, portable};
use crate::keys::public;
use crate::support::{MESSAGE, assert_checksum, binary, frozen};

implements! {
    Algorithm: Default;
}

fn key() -> SigningKey {
    SigningKey::from_pem(frozen("slh-dsa.key")).unwrap().with_runtime(&portable())
}

struct Nines;

impl TryRng for Nines {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(0x09090909)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(0x0909090909090909)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(9);
        Ok(())
    }
}

impl TryCryptoRng for Nines {}

/// A message that is different after every seek.
struct Changing(Cursor<[u8; 1]>);

impl Read for Changing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Changing {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.get_mut()[0] += 1;
        self.0.seek(to)
    }
}

#[test]
fn the_default_is_the_small_standard_set() {
    assert_eq!(Algorithm::default().to_string(), "slh-dsa-sha2-128s");
}

#[test]
fn new_keys_differ_and_report_progress() {
    let algorithm = key().algorithm();
    let (sender, reports) = mpsc::channel();
    let runtime = portable().progress(move |done, total| sender.send((done, total)).unwrap());
    let first = SigningKey::generate_with(algorithm, &runtime).unwrap();
    let second = SigningKey::generate(algorithm).unwrap();
    assert_ne!(first.verifying_key(), second.verifying_key());
    assert!(reports.try_iter().any(|(done, total)| done == total));
}

#[test]
fn secret_keys_have_the_standard_forms() {
    let key = key();
    let der = binary("slh-dsa.key");
    assert_eq!(key.to_pem().as_bytes(), frozen("slh-dsa.key"));
    assert_eq!(*key.to_der(), der);
    let mut bytes = key.to_bytes();
    assert_eq!(*bytes, der.last_chunk::<64>().unwrap());
    bytes[63] ^= 1;
    let damaged = SigningKey::from_bytes(key.algorithm(), &bytes, &portable());
    assert_fails(damaged, ErrorKind::DamagedKey);
}

#[test]
fn signatures_are_hedged() {
    let signature = key().try_sign(MESSAGE).unwrap();
    public("slh-dsa").verify(MESSAGE, &signature).unwrap();
    assert_ne!(signature.as_bytes(), frozen("slh-dsa.sig"));
    let signature = key().try_sign_with_rng(&mut Nines, MESSAGE).unwrap();
    assert_checksum(signature.as_bytes(), 0xc373cfab);
}

#[test]
fn a_context_binds_the_signature() {
    let options = Options::default().context(b"firmware").deterministic();
    let signature = &key().sign_with(MESSAGE, &options).unwrap();
    assert_checksum(signature.as_bytes(), 0x5b48efe4);
    public("slh-dsa").verify_with(MESSAGE, signature, &options).unwrap();
    assert!(public("slh-dsa").verify(MESSAGE, signature).is_err());
}

#[test]
fn a_reader_is_signed_from_where_it_stands() {
    let options = &Options::default().deterministic();
    let mut reader = Cursor::new([b"head", MESSAGE].concat());
    reader.set_position(4);
    assert_eq!(key().sign_reader(reader, options).unwrap().as_bytes(), frozen("slh-dsa.sig"));
    let changing = Changing(Cursor::new([0]));
    assert_fails(key().sign_reader(changing, options), ErrorKind::MessageChanged);
}

#[test]
fn each_prehash_gives_its_signature() {
    let key = key();
    for (hash, name, expected) in [
        (Prehash::Sha2_256, "sha2-256", 0xab868db9),
        (Prehash::Sha2_384, "sha2-384", 0x979ab64d),
        (Prehash::Sha2_512, "sha2-512", 0x004c89ec),
        (Prehash::Sha2_512_256, "sha2-512/256", 0x97a59e3c),
        (Prehash::Sha3_256, "sha3-256", 0xf8f10728),
        (Prehash::Sha3_384, "sha3-384", 0x73198191),
        (Prehash::Sha3_512, "sha3-512", 0xd739f104),
        (Prehash::Shake128, "shake-128", 0x59bfa7d6),
        (Prehash::Shake256, "shake-256", 0x28da9297),
    ] {
        assert_eq!(hash.to_string(), name);
        assert_eq!(name.parse::<Prehash>().unwrap(), hash);
        let options = Options::default().prehash(hash).deterministic();
        assert_checksum(key.sign_with(MESSAGE, &options).unwrap().as_bytes(), expected);
    }
}

#[test]
fn a_digest_stands_for_its_message() {
    let halves = [0x07c2e216ba29eb81bd8d6a5008b597df, 0x9d964f88d937cad6438fea941cbf5a04];
    let digest = &halves.map(u128::to_be_bytes).concat();
    let options = &Options::default().prehash(Prehash::Sha2_256);
    let signature = &key().sign_digest(digest, options).unwrap();
    public("slh-dsa").verify_digest(digest, signature, options).unwrap();
    public("slh-dsa").verify_with(MESSAGE, signature, options).unwrap();
    assert_fails(key().sign_digest(&digest[1..], options), ErrorKind::InvalidInput);
    assert_fails(options.check("slh-dsa-sha2-192f".parse().unwrap()), ErrorKind::InvalidInput);
}

#[test]
fn a_key_signs_on_a_small_stack() {
    let key = key().with_runtime(&Runtime::default());
    let signer = thread::Builder::new().stack_size(128 << 10).spawn(move || key.try_sign(MESSAGE));
    public("slh-dsa").verify(MESSAGE, &signer.unwrap().join().unwrap().unwrap()).unwrap();
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_no_byte() {
    for threads in [0, 2] {
        let key = key().with_runtime(&portable().threads(threads));
        let signature = key.sign_with(MESSAGE, &Options::default().deterministic()).unwrap();
        assert_eq!(signature.as_bytes(), frozen("slh-dsa.sig"));
    }
}
