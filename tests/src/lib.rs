//! Feeds arbitrary bytes to each of our parsers. The fuzz targets and the seeded properties both
//! call these functions, which panic if a parser panics or accepts what it should not.

#![cfg(not(target_family = "wasm"))]

use std::io::{self, Read};
use std::path::Component;
use std::sync::LazyLock;
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use sphincs::manifest::Manifest;
use sphincs::params::{ParameterSet, ResearchSet};
use sphincs::stream::{Absorb, Lms, SlhDsa, Sphincs256, Xmss};
use sphincs::webpki::Roots;
use sphincs::{
    Algorithm, Error, ErrorKind, KeyKind, Keyring, Options, Runtime, Signature, SigningKey,
    StatefulKey, Store, VerifyingKey, Zeroizing,
};

/// The message of the frozen signatures.
pub const MESSAGE: &[u8] = include_bytes!("../frozen/message");

/// The passphrase of the frozen encrypted keys.
pub const PASSPHRASE: &[u8] = b"frozen";

/// A file of `tests/frozen`.
pub fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/frozen/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The key in the frozen file `STEM.key.pub`.
pub fn frozen_public_key(stem: &str) -> VerifyingKey {
    VerifyingKey::from_pem(frozen(&format!("{stem}.key.pub"))).unwrap()
}

/// A [`Store`] in memory.
#[derive(Default)]
pub struct Memory(pub Vec<u8>);

impl Store for &mut Memory {
    fn create(&mut self, contents: &[u8]) -> Result<(), Error> {
        assert!(self.0.is_empty());
        self.0 = contents.to_vec();
        Ok(())
    }

    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error> {
        Ok(self.0.clone().into())
    }

    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        self.0 = change(&self.0)?.to_vec();
        Ok(())
    }
}

/// A key that is read is written so that it reads the same.
pub fn key_file(bytes: &[u8]) {
    chain(bytes);
    let kind = KeyKind::of(bytes);
    if let Ok(key) = VerifyingKey::from_pem(bytes) {
        assert_eq!(VerifyingKey::from_pem(key.to_pem()).unwrap(), key);
        assert!(kind.is_ok());
    }
    if let Ok(keys) = VerifyingKey::all_from_pem(bytes) {
        assert!(keys.contains(&VerifyingKey::from_pem(bytes).unwrap()));
        // No key is dropped without a cause. What is commented out may have a label that is not ours.
        let keyring = Keyring::from_pem(bytes).unwrap();
        let live = keys.len() + keyring.issuers();
        let count = KeyKind::all_of(bytes).unwrap().len();
        assert!((live..=live + keyring.commented_out()).contains(&count));
    }
    if let Ok(key) = SigningKey::decode(bytes, Some(PASSPHRASE), &Runtime::default()) {
        if let Ok(plain) = key.replace_in(bytes, None) {
            assert_eq!(SigningKey::from_pem(plain).unwrap().to_bytes(), key.to_bytes());
        }
        assert_eq!(SigningKey::from_der(&key.to_der()).unwrap().to_bytes(), key.to_bytes());
        assert!(kind.is_ok());
    }
}

/// A root and a chain under it, whose signer has the frozen key of SLH-DSA.
pub const ROOT_AND_CHAIN: [&str; 2] =
    [include_str!("../vectors/chain/root.pem"), include_str!("../vectors/chain/chain.pem")];

/// As roots or as a chain, no file certifies another signer, and a refusal is one line of text.
pub fn chain(bytes: &[u8]) {
    let [root, chain] = ROOT_AND_CHAIN.map(str::as_bytes);
    for (roots, chain) in [(root, bytes), (bytes, chain)] {
        match Roots::from_pem(roots).and_then(|roots| roots.verify_chain(chain, SystemTime::now()))
        {
            Ok(key) => assert_eq!(key, frozen_public_key("slh-dsa")),
            Err(refusal) => assert!(!refusal.to_string().contains(char::is_control)),
        }
    }
}

/// The binary form of a stateful key, with its check made right for whatever comes before.
pub fn resealed(binary: &[u8]) -> Vec<u8> {
    let checked = &binary[..binary.len().saturating_sub(32)];
    [checked, &Sha256::digest(checked)].concat()
}

/// How far a state file got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reached {
    /// It did not open.
    Refused,
    /// It opened, and does not lead to its root.
    Damaged,
    /// It opened, and has no index left.
    Spent,
    /// It signed validly.
    Signed,
}

fn state(bytes: &[u8]) -> Reached {
    let store = &mut Memory(bytes.to_vec());
    let runtime = &Runtime::default();
    let Ok(mut key) = StatefulKey::open_encrypted(&mut *store, PASSPHRASE, runtime) else {
        return Reached::Refused;
    };
    let public = key.verifying_key();
    let left = key.remaining();
    let indices = key.indices();
    match key.sign(MESSAGE) {
        Ok(signature) => {
            public.verify_with(MESSAGE, &signature, &Options::default()).unwrap();
            assert_eq!(store.0.len(), bytes.len());
            let after = StatefulKey::open_encrypted(store, PASSPHRASE, runtime).unwrap().indices();
            assert_eq!(after, indices.start + 1.into()..indices.end);
            Reached::Signed
        }
        Err(error) => {
            let expected = if left == 0 { ErrorKind::Exhausted } else { ErrorKind::DamagedKey };
            assert!(error.kind() == expected && store.0 == bytes, "{error}");
            if left == 0 { Reached::Spent } else { Reached::Damaged }
        }
    }
}

/// A state that opens signs validly and moves on by one, or signs nothing and stays as it is. No
/// change gets past the check by chance, so the bytes are also tried with a right one.
pub fn state_file(bytes: &[u8]) -> Reached {
    state(bytes).max(state(&resealed(bytes)))
}

/// The stems of the frozen keys, each of which has a signature.
pub const FROZEN_KEYS: [&str; 9] = [
    "slh-dsa",
    "sphincs-plus",
    "custom",
    "sphincs-256",
    "gravity",
    "xmss-mt",
    "xmss",
    "lms",
    "hss",
];

fn message(absorb: Absorb) -> io::Result<()> {
    absorb(MESSAGE);
    Ok(())
}

/// Under the frozen keys, no signature of any form is valid but the frozen one.
pub fn signature(bytes: &[u8]) {
    static KEYS: LazyLock<[(VerifyingKey, Vec<u8>); 9]> = LazyLock::new(|| {
        FROZEN_KEYS.map(|stem| (frozen_public_key(stem), frozen(&format!("{stem}.sig"))))
    });
    static BATCHED: LazyLock<Vec<u8>> = LazyLock::new(|| frozen("gravity.batch.sig"));
    let signature = Signature::from(bytes);
    let options = &Options::default();
    for (key, valid) in &*KEYS {
        assert_eq!(key.verify_with(MESSAGE, &signature, options).is_ok(), bytes == valid);
        assert!(key.inspect(&signature).is_ok() || bytes != valid);
    }
    let [slh_dsa, _, _, _, (gravity, _), xmss_mt, _, _, hss] = &*KEYS;
    let source = |mut rest| move |buffer: &mut [u8]| Read::read(&mut rest, buffer);
    let streamed = Xmss::MT_SHA2_256.verify(xmss_mt.0.as_bytes(), message, source(bytes));
    assert_eq!(streamed.is_ok(), bytes == xmss_mt.1);
    let buffer = &mut [0; 10_000];
    let streamed =
        Lms::SHA256_N24.verify_buffered(hss.0.as_bytes(), buffer, message, source(bytes));
    assert_eq!(streamed.is_ok(), bytes == hss.1);
    for (key, valid) in [slh_dsa, hss] {
        let verdicts = key.verify_many(&[(MESSAGE, &signature); 2], options);
        assert!(verdicts.iter().all(|verdict| verdict.is_ok() == (bytes == valid)));
    }
    assert_eq!(gravity.verify_batched(MESSAGE, &signature).is_ok(), bytes == *BATCHED);
    if let Ok(compact) = Signature::from_padded(gravity.algorithm(), bytes) {
        assert_eq!(compact.to_padded(gravity.algorithm()).unwrap(), bytes);
    }
}

/// A stream is reassembled only at its exact length, and a device accepts only what a host does.
pub fn tagged_stream(bytes: &[u8]) {
    static KEY: LazyLock<VerifyingKey> = LazyLock::new(|| frozen_public_key("slh-dsa"));
    if Sphincs256::reassemble(bytes, &mut [0; Sphincs256::SIGNATURE_LEN]).is_ok() {
        assert_eq!(bytes.len(), Sphincs256::STREAM_LEN);
    }
    let set = SlhDsa::SHA2_128F;
    let mut signature = vec![0; set.signature_len()];
    match set.reassemble(bytes, &mut signature) {
        Ok(()) => assert_eq!(bytes.len(), set.stream_len()),
        Err(_) => signature = bytes.to_vec(),
    }
    let mut rest = &signature[..];
    let streamed = set.verify(KEY.as_bytes(), &[], message, |buffer| rest.read(buffer));
    assert_eq!(
        streamed.is_ok(),
        KEY.verify_with(MESSAGE, &signature.into(), &Options::default()).is_ok()
    );
}

/// A name that is read is written so that it reads the same, and a refusal is one line of text.
pub fn algorithm_name(bytes: &[u8]) {
    let name = String::from_utf8_lossy(bytes);
    match name.parse::<Algorithm>() {
        Ok(algorithm) => {
            assert_eq!(algorithm.to_string().parse::<Algorithm>().unwrap(), algorithm);
            assert!(*algorithm.signature_len().start() > 0);
        }
        Err(refusal) => assert!(!refusal.to_string().contains(char::is_control)),
    }
    if let Ok(set) = name.parse::<ResearchSet>() {
        assert_eq!(set.to_string().parse::<ResearchSet>().unwrap(), set);
        assert_eq!(set.algorithm().ok(), name.parse().ok());
        assert!(set.counts().sign.f() >= 1 << 16 && set.forgery_bits().is_none_or(f64::is_finite));
    }
    if let Ok(set) = name.parse::<ParameterSet>() {
        assert_eq!(set.to_string().parse::<ParameterSet>().unwrap(), set);
        assert!(set.sign_calls() >= set.keygen_calls() && set.paper_cost() > 0);
        // After one signature, a forger must hit its key and all its leaves; more only make it easier.
        let [n, h, d, a, k, w] = set.values();
        let once: ParameterSet =
            format!("n={n},h={h},d={d},a={a},k={k},w={w},q=0").parse().unwrap();
        assert!((once.fors_bits() - f64::from(h + a * k)).abs() < 1e-6, "{once}");
        assert!(set.fors_bits() <= once.fors_bits() + 1e-6, "{set}");
    }
}

/// A list that is read names nothing outside its folder, and is written so that it reads the same.
pub fn manifest(bytes: &[u8]) {
    match Manifest::parse(bytes) {
        Ok(manifest) => {
            assert_eq!(Manifest::parse(&manifest.to_bytes()).unwrap(), manifest);
            let mut parts = manifest.names().flat_map(|name| name.as_path().components());
            assert!(parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)));
        }
        Err(refusal) => assert!(!refusal.to_string().contains(char::is_control)),
    }
}
