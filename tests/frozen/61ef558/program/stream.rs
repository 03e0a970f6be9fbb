//! The `stream` module, which needs no features.

use std::convert::Infallible;
use std::fmt::{Debug, Display};
use std::io::Read;

use sphincs::stream::{Absorb, Error, SlhDsa, SlhDsaSigner, Sphincs256, Sphincs256Signer};

use crate::support::{
    MESSAGE, Plain, Unwind, assert_checksum, assert_distinct, binary, body, frozen,
};

implements! {
    Error: Plain, Display, std::error::Error;
    Error<u8>: Plain, Display, std::error::Error;
    SlhDsa: Clone, Copy, Debug, Unwind;
    SlhDsaSigner<'_>: Debug, Unwind;
    Sphincs256<'_>: Clone, Copy, Debug;
    Sphincs256Signer<'_>: Debug;
}

const _: fn(Error) -> Error<Infallible> = |error| error;
const _: for<'a> fn(Absorb<'a>) -> &'a mut dyn FnMut(&[u8]) = |absorb| absorb;
const _: fn(&SlhDsa, &[u8], &mut [u8]) -> Result<(), Error> = SlhDsa::reassemble;
const _: for<'k> fn(&SlhDsa, &'k [u8]) -> Result<SlhDsaSigner<'k>, Error> = SlhDsa::signer;
const _: fn(&[u8], &mut [u8; 41000]) -> Result<(), Error> = Sphincs256::reassemble;
const _: for<'k> fn(&Sphincs256<'k>, &'k [u8; 1088]) -> Sphincs256Signer<'k> =
    |scheme, key| scheme.signer(key);

// Firmware sizes its buffers with these.
const SET: SlhDsa = SlhDsa::SHA2_128F;
const _: () = assert!(SET.seed_len() == 48usize);
const _: () = assert!(SET.signature_len() == 17088usize);
const _: () = assert!(SET.stream_len() == 17550usize);
const _: () = assert!(Sphincs256::SECRET_KEY_LEN == 1088usize);
const _: () = assert!(Sphincs256::PUBLIC_KEY_LEN == 1056usize);
const _: () = assert!(Sphincs256::SIGNATURE_LEN == 41000usize);
const _: () = assert!(Sphincs256::STREAM_LEN == 41832usize);

/// A caller's error, which need not be `Display`, `Clone` or an `Error`.
#[derive(Debug, PartialEq)]
pub struct Broken;

pub fn message(absorb: Absorb) -> Result<(), Broken> {
    MESSAGE.chunks(5).for_each(absorb);
    Ok(())
}

pub fn sink(stream: &mut Vec<u8>) -> impl FnMut(&[u8]) -> Result<(), Broken> {
    |bytes| {
        stream.extend_from_slice(bytes);
        Ok(())
    }
}

pub fn source(mut bytes: &[u8]) -> impl FnMut(&mut [u8]) -> Result<usize, Broken> {
    move |buffer| bytes.by_ref().take(7).read(buffer).map_err(|_| Broken)
}

fn slh_dsa_seed() -> Vec<u8> {
    binary("slh-dsa.key").last_chunk::<64>().unwrap()[..48].to_vec()
}

#[test]
fn slh_dsa_sends_the_frozen_stream() {
    let seed = slh_dsa_seed();
    let signer: SlhDsaSigner = SET.signer(&seed).unwrap();
    let public: &[u8] = signer.public_key();
    assert_eq!(public, binary("slh-dsa.key.pub").last_chunk::<32>().unwrap());

    let mut stream = Vec::new();
    assert_eq!(signer.sign::<Broken>(b"", None, message, sink(&mut stream)), Ok(()));
    assert_eq!(stream, frozen("slh-dsa.stream"));
    let mut signature = [0; SET.signature_len()];
    assert_eq!(SET.reassemble(&stream, &mut signature), Ok(()));
    assert_eq!(signature[..], frozen("slh-dsa.sig"));
    assert_eq!(SET.verify::<Broken>(public, b"", message, source(&signature)), Ok(()));
}

#[test]
fn slh_dsa_takes_a_context_and_randomness() {
    let seed = slh_dsa_seed();
    let signer = SET.signer(&seed).unwrap();
    let mut stream = Vec::new();
    signer.sign(b"boot", Some(&[9; 32]), message, sink(&mut stream)).unwrap();
    assert_checksum(&stream, 0x35722c54);

    let mut signature = [0; SET.signature_len()];
    SET.reassemble(&stream, &mut signature).unwrap();
    let verify = |context| SET.verify(signer.public_key(), context, message, source(&signature));
    assert_eq!(verify(b"boot"), Ok(()));
    assert_eq!(verify(b""), Err(Error::InvalidSignature));
    assert_eq!(verify(&[0; 256]), Err(Error::WrongLength));
}

#[test]
fn each_fast_set_makes_its_key() {
    for (set, signature_len, expected) in [
        (SlhDsa::SHA2_128F, 17088, 0x196e3fa5),
        (SlhDsa::SHA2_192F, 35664, 0xfffd6b00),
        (SlhDsa::SHA2_256F, 49856, 0xc05652ca),
        (SlhDsa::SHAKE_128F, 17088, 0xd40c131d),
        (SlhDsa::SHAKE_192F, 35664, 0xaac1c00f),
        (SlhDsa::SHAKE_256F, 49856, 0xb58e1eb6),
    ] {
        assert_eq!(set.signature_len(), signature_len);
        assert_checksum(set.signer(&vec![7; set.seed_len()]).unwrap().public_key(), expected);
    }
}

/// Their keys take too long to make, so each has a file: a raw public key, then a signature.
#[test]
fn each_small_set_verifies_its_signature() {
    for (set, name) in [
        (SlhDsa::SHA2_128S, "sha2-128s"),
        (SlhDsa::SHA2_192S, "sha2-192s"),
        (SlhDsa::SHA2_256S, "sha2-256s"),
        (SlhDsa::SHAKE_128S, "shake-128s"),
        (SlhDsa::SHAKE_192S, "shake-192s"),
        (SlhDsa::SHAKE_256S, "shake-256s"),
    ] {
        let file = frozen(&format!("61ef558/signed/slh-dsa-{name}"));
        let (public, signature) = file.split_at(file.len() - set.signature_len());
        assert_eq!(set.verify(public, b"", message, source(signature)), Ok(()), "{name}");
    }
}

#[test]
fn sphincs_256_sends_the_frozen_stream() {
    let scheme: Sphincs256<'static> = Sphincs256::HARAKA;
    let secret = body("sphincs-256.key");
    let signer = scheme.signer(secret.first_chunk().unwrap());
    let public: [u8; 1056] = signer.public_key();
    assert_eq!(public[..], body("sphincs-256.key.pub"));

    let mut stream = Vec::new();
    assert_eq!(signer.sign::<Broken>(message, sink(&mut stream)), Ok(()));
    assert_eq!(stream, frozen("sphincs-256.stream"));
    let mut signature = [0; Sphincs256::SIGNATURE_LEN];
    assert_eq!(Sphincs256::reassemble(&stream, &mut signature), Ok(()));
    assert_eq!(signature[..], frozen("sphincs-256.sig"));
    assert_eq!(scheme.verify::<Broken>(&public, message, source(&signature)), Ok(()));
    let short = source(&signature[..40999]);
    assert_eq!(scheme.verify(&public, message, short), Err(Error::InvalidSignature));
}

#[test]
fn each_primitive_makes_its_key() {
    let secret = std::array::from_fn(|i| (i % 251) as u8);
    for (scheme, expected) in [
        (Sphincs256::CHACHA, 0x227f6cf6),
        (Sphincs256::HARAKA, 0x77c0652a),
        (Sphincs256::KECCAK, 0x48c1e75b),
        (Sphincs256::SHA256, 0xb7695453),
        (Sphincs256::SIMPIRA, 0x3264dd98),
    ] {
        assert_checksum(&scheme.signer(&secret).public_key(), expected);
    }
}

#[test]
fn signing_and_verifying_name_their_failures() {
    let seed = slh_dsa_seed();
    assert_eq!(SET.signer(&seed[1..]).unwrap_err(), Error::WrongLength);
    let signer = SET.signer(&seed).unwrap();
    let broken = SET.verify(signer.public_key(), b"", message, |_| Err(Broken));
    assert_eq!(broken, Err(Error::Io(Broken)));

    let mut passes = 0;
    let changing = |absorb: Absorb| {
        passes += 1;
        absorb(&[passes]);
        Ok(())
    };
    let mut stream = Vec::new();
    assert_eq!(signer.sign(b"", None, changing, sink(&mut stream)), Err(Error::MessageChanged));
    assert!(stream.is_empty());
}

#[test]
fn reassembling_names_its_failures() {
    let reassemble = |stream: &[u8]| SET.reassemble(stream, &mut [0; SET.signature_len()]);
    let mut stream = frozen("slh-dsa.stream");
    assert_eq!(SET.reassemble(&stream, &mut [0; 5]), Err(Error::WrongLength));
    assert_eq!(reassemble(&stream[..100]), Err(Error::MissingPiece));
    // The first two tags, which follow the randomizer and have a node between them.
    stream.copy_within(16..18, 34);
    assert_eq!(reassemble(&stream), Err(Error::RepeatedPiece));
    stream[16..18].fill(0xff);
    assert_eq!(reassemble(&stream), Err(Error::StrayPiece));
}

#[test]
fn every_error_has_its_own_text() {
    let errors = [
        Error::Io("the line is down"),
        Error::MessageChanged,
        Error::InvalidSignature,
        Error::Fault,
        Error::WrongLength,
        Error::MissingPiece,
        Error::RepeatedPiece,
        Error::StrayPiece,
    ];
    assert_distinct(&errors.map(|error| error.to_string()));
}
