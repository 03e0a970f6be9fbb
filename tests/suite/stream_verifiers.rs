//! The verifiers of `stream`, in software and over a chip's engine.

use std::cell::RefCell;
use std::convert::Infallible;

use sha2::{Digest, Sha256};
use sphincs::hidden::State;
use sphincs::stream::{Absorb, Error, Lms, Sha256Engine, SlhDsa, Xmss};
use sphincs::{Algorithm, Options, Prehash, Signer};

use crate::support::{
    PREHASHES, SLH_DSA_SETS, all_cores, bytes, key, name, seed, short_reads, sign_prehashed,
    vectors,
};

type Verdict = Result<(), Error>;

/// An engine with one hash in progress, which fails at the end of hash number `fails_at`.
#[derive(Default)]
struct Single {
    hash: Sha256,
    finished: usize,
    fails_at: Option<usize>,
}

impl Sha256Engine for Single {
    type State = ();

    fn start(&mut self) {
        self.hash = Sha256::new();
    }

    fn update(&mut self, (): &mut (), bytes: &[u8]) {
        self.hash.update(bytes);
    }

    fn finish(&mut self, (): ()) -> Option<[u8; 32]> {
        self.finished += 1;
        Some(self.hash.finalize_reset().into()).filter(|_| self.fails_at != Some(self.finished))
    }
}

/// An engine whose caller keeps the state.
struct Resumable;

impl Sha256Engine for Resumable {
    type State = Sha256;
    const INTERLEAVES: bool = true;

    fn start(&mut self) -> Sha256 {
        Sha256::new()
    }

    fn update(&mut self, state: &mut Sha256, bytes: &[u8]) {
        state.update(bytes);
    }

    fn finish(&mut self, state: Sha256) -> Option<[u8; 32]> {
        Some(state.finalize().into())
    }
}

/// The verdict of `$call` on `$verifier`, which must be the same in software and over both engines.
macro_rules! every_way {
    ($verifier:expr, $($call:tt)*) => {{
        let verdict: Verdict = $verifier.$($call)*;
        assert_eq!($verifier.with_engine(&mut Single::default()).$($call)*, verdict);
        assert_eq!($verifier.with_engine(&RefCell::new(Resumable)).$($call)*, verdict);
        verdict
    }};
}

fn pieces(message: &[u8]) -> impl FnMut(Absorb) -> Result<(), Infallible> {
    |absorb| {
        message.chunks(3).for_each(absorb);
        Ok(())
    }
}

fn lms(name: &str) -> Lms {
    let sets = [[Lms::SHA256_N32, Lms::SHA256_N24], [Lms::SHAKE_N32, Lms::SHAKE_N24]];
    sets[usize::from(name.contains("shake"))][usize::from(name.contains("n24"))]
}

fn xmss(name: &str) -> Xmss {
    let sets = match name.starts_with("xmssmt") {
        false => [[Xmss::SHA2_256, Xmss::SHA2_192], [Xmss::SHAKE256_256, Xmss::SHAKE256_192]],
        true => {
            [[Xmss::MT_SHA2_256, Xmss::MT_SHA2_192], [Xmss::MT_SHAKE256_256, Xmss::MT_SHAKE256_192]]
        }
    };
    sets[usize::from(name.contains("shake"))][usize::from(name.ends_with("192"))]
}

/// A source for `verify_at` that panics if it is asked for a byte twice.
fn once_each(signature: &[u8]) -> impl FnMut(usize, &mut [u8]) -> Result<usize, Infallible> {
    let mut unread = Vec::from_iter(signature.iter().copied().map(Some));
    move |offset, buffer| {
        let next = buffer.iter_mut().zip(unread.iter_mut().skip(offset)).take(7);
        Ok(next.map(|(to, byte)| *to = byte.take().expect("it is read twice")).count())
    }
}

/// The verdict of each method that suits the stateful algorithm `name`.
fn verdict(name: &str, key: &[u8], message: &[u8], signature: &[u8], most: usize) -> Verdict {
    let source = || short_reads(signature, most);
    if name.starts_with("xmss") {
        return every_way!(xmss(name), verify(key, pieces(message), source()));
    }
    let buffer = &mut [0; Lms::SHA256_N32.buffer_len(25, 1).unwrap()];
    let verdict = every_way!(lms(name), verify_at(key, pieces(message), once_each(signature)));
    assert_eq!(
        every_way!(lms(name), verify_buffered(key, buffer, pieces(message), source())),
        verdict
    );
    if name.starts_with("lms") {
        assert_eq!(every_way!(lms(name), verify(key, pieces(message), source())), verdict);
    }
    verdict
}

/// A public key, and its signature of "message" at an index past the first.
fn signed(name: &str) -> [Vec<u8>; 2] {
    let algorithm = name.parse().unwrap();
    let index = if name.starts_with("lms") { 1 } else { 33 };
    let mut state = State::new(algorithm, &seed(algorithm, 0), index, &all_cores()).unwrap();
    let signature = state.sign(b"message", &all_cores()).unwrap();
    [state.verifying_key(&all_cores()).as_bytes().to_vec(), signature.into()]
}

#[test]
fn others_stateful_signatures_get_the_right_verdicts() {
    for (i, case) in ["lms", "xmss"].map(|file| vectors(file, "verify")).concat().iter().enumerate()
    {
        let [key, message, signature] =
            ["public_key", "message", "signature"].map(|field| bytes(case, field));
        let verdict = verdict(name(case), &key, &message, &signature, 1 + i % 40);
        assert_eq!(verdict.is_ok(), case["valid"] == true, "{}: {}", name(case), case["note"]);
    }
}

#[test]
fn every_function_and_width_verifies_and_changes_are_refused() {
    for name in [
        "lms-sha256-n32-h5-w1",
        "lms-shake-n24-h5-w2",
        "hss-sha256-n24-h5-w2-h5-w1-h5-w4",
        "hss-shake-n32-h5-w2-h5-w8",
        "xmss-sha2-10-192",
        "xmss-shake256-10-256",
        "xmssmt-sha2-20-4-256",
        "xmssmt-shake256-20-4-192",
    ] {
        let [key, signature] = &signed(name);
        assert_eq!(verdict(name, key, b"message", signature, 1), Ok(()), "{name}");
        let invalid = Err(Error::InvalidSignature);
        assert_eq!(verdict(name, key, b"massage", signature, 99), invalid, "{name}");
        assert_eq!(verdict(name, key, b"message", &[signature, &[0][..]].concat(), 99), invalid);
        for len in [0, 3, 40, signature.len() / 2, signature.len() - 1] {
            assert_eq!(
                verdict(name, key, b"message", &signature[..len], 99),
                invalid,
                "{name}, {len}"
            );
        }
    }

    // Every word, which includes each count, leaf and type.
    let name = "hss-sha256-n24-h5-w4-h5-w4";
    let [key, signature] = &signed(name);
    let verify = |key: &[u8], signature: &[u8]| {
        lms(name).verify_at(key, pieces(b"message"), once_each(signature))
    };
    for (is_key, bytes) in [(true, key), (false, signature)] {
        for position in (3..bytes.len()).step_by(4) {
            let changed = &mut bytes.clone();
            changed[position] ^= 1;
            let verdict = if is_key { verify(changed, signature) } else { verify(key, changed) };
            assert!(verdict.is_err(), "byte {position}");
        }
    }
}

#[test]
fn a_key_of_another_set_or_length_is_named_as_such() {
    for (name, other) in
        [("lms-sha256-n32-h5-w4", "lms-shake-n32"), ("xmss-sha2-10-256", "xmss-shake256-256")]
    {
        let [key, signature] = &signed(name);
        assert_eq!(verdict(other, key, b"message", signature, 99), Err(Error::InvalidKey));
        for bad in [&key[..0], &key[..key.len() - 1], &[key, &[0][..]].concat(), &[0xff; 60]] {
            assert_eq!(verdict(name, bad, b"message", signature, 99), Err(Error::InvalidKey));
        }
    }
}

#[test]
fn an_upper_level_needs_a_buffer_of_exactly_its_length() {
    let [key, signature] = &signed("hss-sha256-n32-h5-w4-h5-w1");
    let set = Lms::SHA256_N32;
    let len = set.buffer_len(5, 4).unwrap();
    assert_eq!(len, 12 + 32 * (1 + 67 + 5));
    assert_eq!(set.buffer_len(6, 4), None);
    let verify = |len| {
        set.verify_buffered(key, &mut vec![0; len], pieces(b"message"), short_reads(signature, 9))
    };
    assert_eq!([verify(len), verify(len - 1)], [Ok(()), Err(Error::BufferTooShort)]);
    assert_eq!(
        set.verify(key, pieces(b"message"), short_reads(signature, 9)),
        Err(Error::BufferTooShort)
    );
}

#[test]
fn every_slh_dsa_set_verifies_pure_and_pre_hash_signatures() {
    for (i, (set, algorithm)) in SLH_DSA_SETS.into_iter().zip(Algorithm::all()).enumerate() {
        let key = key(&algorithm.to_string());
        let public = key.verifying_key();
        let public = public.as_bytes();
        let paired = format!("hash-{algorithm}").parse::<Algorithm>().unwrap().prehash().unwrap();
        let options = Options::default().context(b"boot");
        let [pure, prehashed] = &[options, options.prehash(paired)]
            .map(|options| Vec::from(key.sign_with(b"message", &options).unwrap()));
        let digest = &paired.digest(&b"message"[..]).unwrap();
        for (signature, is_pure) in [(pure, true), (prehashed, false)] {
            let source = || short_reads(signature, 1 + 5 * i);
            let verdicts = [
                every_way!(set, verify(public, b"boot", pieces(b"message"), source())),
                every_way!(set, verify_prehashed(public, b"boot", pieces(b"message"), source())),
                every_way!(set, verify_digest(public, b"boot", paired, digest, source())),
            ];
            assert_eq!(
                verdicts.map(|verdict| verdict.is_ok()),
                [is_pure, !is_pure, !is_pure],
                "{algorithm}"
            );
        }
        for bad in [&pure[..pure.len() - 1], &[pure, &[0][..]].concat()] {
            let verdict =
                every_way!(set, verify(public, b"boot", pieces(b"message"), short_reads(bad, 99)));
            assert_eq!(verdict, Err(Error::InvalidSignature), "{algorithm}");
        }
    }
}

#[test]
fn the_draft_sets_verify_and_make_no_key() {
    let cases = vectors("limited-sets", "verify");
    for (set, part) in [
        (SlhDsa::SHA2_128_24, "sha2-128"),
        (SlhDsa::SHA2_192_24, "sha2-192"),
        (SlhDsa::SHA2_256_24, "sha2-256"),
        (SlhDsa::SHAKE_128_24, "shake-128"),
        (SlhDsa::SHAKE_192_24, "shake-192"),
        (SlhDsa::SHAKE_256_24, "shake-256"),
    ] {
        let mut cases = cases.iter().filter(|case| name(case).contains(part)).peekable();
        assert!(cases.peek().is_some(), "{part}");
        for case in cases {
            let [key, context, message, signature] =
                &["public_key", "context", "message", "signature"].map(|field| bytes(case, field));
            let verdict =
                every_way!(set, verify(key, context, pieces(message), short_reads(signature, 11)));
            assert_eq!(verdict.is_ok(), case["valid"] == true, "{part}: {}", case["note"]);
        }
        assert_eq!(set.signer(&vec![0; set.seed_len()]).err(), Some(Error::WrongLength));
    }
}

#[test]
fn a_digest_must_have_its_hashs_length_and_to_sign_be_long_enough_for_the_set() {
    let verify = |hash, len| {
        SlhDsa::SHA2_192S.verify_digest(&[0; 48], b"", hash, &vec![0; len], short_reads(&[], 1))
    };
    assert_eq!(verify(Prehash::Sha2_384, 48), Err(Error::InvalidSignature));
    assert_eq!(verify(Prehash::Sha2_384, 64), Err(Error::WrongLength));
    assert_eq!(verify(Prehash::Sha2_256, 32), Err(Error::InvalidSignature));
    let signer = SlhDsa::SHA2_192F.signer(&[0; 72]).unwrap();
    let signed = signer.sign_digest(b"", None, Prehash::Sha2_256, &[0; 32], |_| Ok::<_, ()>(()));
    assert_eq!(signed, Err(Error::WrongLength));
}

#[test]
fn an_engine_that_fails_or_is_borrowed_gives_no_verdict() {
    let key = key("slh-dsa-sha2-128f");
    let slh_dsa = [key.verifying_key().as_bytes().to_vec(), key.sign(b"message").into()];
    let signed = [slh_dsa, signed("lms-sha256-n32-h5-w4"), signed("xmssmt-sha2-20-4-256")];
    for (scheme, [key, signature]) in signed.iter().enumerate() {
        let verify = |engine: &RefCell<Single>| {
            let message = pieces(b"message");
            let source = short_reads(signature, 99);
            match scheme {
                0 => SlhDsa::SHA2_128F.with_engine(engine).verify(key, b"", message, source),
                1 => Lms::SHA256_N32.with_engine(engine).verify(key, message, source),
                _ => Xmss::MT_SHA2_256.with_engine(engine).verify(key, message, source),
            }
        };
        let engine = &RefCell::default();
        assert_eq!(verify(engine), Ok(()));
        let hashes = engine.borrow().finished;
        assert!(hashes > 400, "the engine is used");
        for fails_at in [1, hashes / 2, hashes].map(Some) {
            assert_eq!(
                verify(&Single { fails_at, ..Single::default() }.into()),
                Err(Error::Engine)
            );
        }
        let _held = engine.borrow();
        assert_eq!(verify(engine), Err(Error::Engine));
    }
}

#[test]
fn a_sources_own_error_comes_back_and_one_that_claims_too_much_is_not_believed() {
    let [key, signature] = &signed("hss-sha256-n32-h5-w4-h5-w4");
    let buffer = &mut [0; 3000];
    for good_reads in [0, 1, 5, 200, 400] {
        for (fault, expected) in
            [(Err("timeout"), Error::Io("timeout")), (Ok(usize::MAX), Error::InvalidSignature)]
        {
            let mut source = short_reads(signature, 9);
            let mut reads = 0..good_reads;
            let verdict = Lms::SHA256_N32.verify_buffered(
                key,
                buffer,
                |absorb| pieces(b"message")(absorb).map_err(|_| ""),
                |bytes| reads.next().map_or(fault, |_| source(bytes).map_err(|_| "")),
            );
            assert_eq!(verdict, Err(expected), "after {good_reads}");
        }
    }
}

/// Checks each of the twelve pre-hashes with each set whose name ends in `size`, by every public way.
fn assert_every_prehash_verifies(size: char) {
    let sets = SLH_DSA_SETS.into_iter().zip(Algorithm::all());
    for (set, algorithm) in sets.filter(|(_, algorithm)| algorithm.to_string().ends_with(size)) {
        let key = key(&algorithm.to_string());
        let public = &key.verifying_key();
        for hash in PREHASHES.map(|name| name.parse().unwrap()) {
            let options = Options::default().context(b"boot").prehash(hash);
            let signature = &sign_prehashed(&key, b"message", b"boot", hash, options);
            let digest = &hash.digest(&b"message"[..]).unwrap();
            public.verify_with(b"message", signature, &options).unwrap();
            public.verify_digest(digest, signature, &options).unwrap();
            let verdicts =
                public.verify_many(&[(b"message", signature), (b"massage", signature)], &options);
            assert!(verdicts.iter().map(Result::is_ok).eq([true, false]), "{algorithm}, {hash}");
            let source = short_reads(signature.as_bytes(), 99);
            assert_eq!(set.verify_digest(public.as_bytes(), b"boot", hash, digest, source), Ok(()));
        }
    }
}

#[test]
fn every_prehash_verifies_with_every_fast_set() {
    assert_every_prehash_verifies('f');
}

#[test]
#[ignore = "72 small signatures"]
fn slow_every_prehash_verifies_with_every_small_set() {
    assert_every_prehash_verifies('s');
}
