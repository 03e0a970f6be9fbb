//! Batches and the padded form.

use std::fmt::Debug;

use sphincs::{Algorithm, Batch, ErrorKind, Signature, SignedBatch, SigningKey, VerifyingKey};

use crate::algorithms::assert_fails;
use crate::keys::{Result, Unseekable, public};
use crate::support::{MESSAGE, Unwind, assert_checksum, frozen};

implements! {
    Batch<'_>: Debug;
    SignedBatch: Debug, Unwind;
}

const _: fn(&SigningKey) -> Result<Batch<'_>> = SigningKey::batch;
const _: fn(&mut Batch<'static>, Unseekable) -> Result<usize> = Batch::push;
const _: fn(Batch<'static>) -> Result<SignedBatch> = Batch::sign;
const _: fn(&SignedBatch, usize) -> Option<Signature> = SignedBatch::signature;
const _: fn(&VerifyingKey, Unseekable, &Signature) -> Result = VerifyingKey::verify_batched;
const _: fn(&Signature, Algorithm) -> Result<Vec<u8>> = Signature::to_padded;
const _: fn(Algorithm, &[u8]) -> Result<Signature> = Signature::from_padded;

#[test]
fn the_frozen_batch_signature_verifies() {
    let key = public("gravity");
    let signature = &frozen("gravity.batch.sig").into();
    key.verify_batched(MESSAGE, signature).unwrap();
    assert_fails(key.verify_batched(&b"other"[..], signature), ErrorKind::InvalidSignature);
}

#[test]
fn each_message_of_a_batch_verifies_alone() {
    let key = SigningKey::from_pem(frozen("gravity.key")).unwrap();
    assert_fails(key.batch().unwrap().sign(), ErrorKind::InvalidInput);
    let messages = [b"one", MESSAGE, b"three"];
    let mut batch = key.batch().unwrap();
    assert_eq!(messages.map(|message| batch.push(message).unwrap()), [0, 1, 2]);
    let signed = batch.sign().unwrap();
    for (position, message) in messages.into_iter().enumerate() {
        public("gravity").verify_batched(message, &signed.signature(position).unwrap()).unwrap();
    }
    assert_checksum(signed.signature(2).unwrap().as_bytes(), 0x851d40a6);
    assert_eq!(signed.signature(3), None);
}

#[test]
fn the_padded_form_converts_both_ways() {
    let algorithm = public("gravity").algorithm();
    let compact = Signature::from(frozen("gravity.sig"));
    let padded = frozen("gravity.padded.sig");
    assert_eq!(compact.to_padded(algorithm).unwrap(), padded);
    assert_eq!(Signature::from_padded(algorithm, &padded).unwrap(), compact);
    assert_fails(Signature::from_padded(algorithm, &padded[1..]), ErrorKind::InvalidSignature);
}
