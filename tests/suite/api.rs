use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sphincs::signature::rand_core::{TryCryptoRng, TryRng};
use sphincs::{
    Algorithm, Backend, ErrorKind, Options, Prehash, RandomizedSigner, Runtime, Signer, SigningKey,
    Standing, VerifyingKey, hidden,
};

use crate::support::{assert_says, is_valid, key, refusal};

/// A message whose last byte changes whenever it is rewound.
struct ChangesOnRewind(Cursor<Vec<u8>>);

impl Read for ChangesOnRewind {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for ChangesOnRewind {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        if matches!(position, SeekFrom::Start(_)) {
            *self.0.get_mut().last_mut().unwrap() ^= 1;
        }
        self.0.seek(position)
    }
}

const TWO_PASS: [&str; 5] = [
    "sphincs-256-haraka",
    "slh-dsa-sha2-128f",
    "slh-dsa-sha2-192f",
    "slh-dsa-shake-128f",
    "sphincs-plus-haraka-128f-simple",
];

#[test]
fn a_message_that_changes_between_the_passes_gets_no_signature() {
    for name in TWO_PASS {
        let error = key(name)
            .sign_reader(ChangesOnRewind(Cursor::new(vec![0; 100_000])), &Options::default())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::MessageChanged, "{name}");
    }
}

#[test]
fn a_reader_signs_like_the_slice_that_is_left_in_it() {
    let message = Vec::from_iter((0..200_000u32).map(|i| (i % 251) as u8));
    let options = &Options::default().deterministic();
    for key in TWO_PASS.into_iter().chain(["gravity-s"]).map(key) {
        let mut reader = Cursor::new(&message);
        reader.set_position(7);
        let signature = key.sign_reader(reader, options).unwrap();
        assert_eq!(signature, key.sign_with(&message[7..], options).unwrap());
        key.verifying_key()
            .verify_reader((&message[7..10]).chain(&message[10..]), &signature, options)
            .unwrap();
    }
}

#[test]
fn a_failing_reader_is_not_an_invalid_signature() {
    let key = key("slh-dsa-sha2-128f");
    let directory = std::fs::File::open(".").unwrap();
    let error = key
        .verifying_key()
        .verify_reader(directory, &key.sign(b""), &Options::default())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert_eq!(error.as_io().unwrap().kind(), io::ErrorKind::IsADirectory);
}

#[test]
fn an_option_that_a_scheme_lacks_is_an_error() {
    for key in ["sphincs-256-haraka", "sphincs-plus-haraka-128f-simple", "gravity-s"].map(key) {
        assert_says!(key.sign_with(b"", &Options::default().context(b"c")), "takes no context");
        let prehash = Options::default().prehash(Prehash::Sha2_512);
        assert_says!(key.verifying_key().verify_with(b"", &key.sign(b""), &prehash), "no pre-hash");
    }
    assert_says!(key("slh-dsa-sha2-128f").batch(), "only Gravity");
    assert_says!(SigningKey::generate("xmssmt-sha2-20-4-256".parse().unwrap()), "stateful");
}

#[test]
fn names_are_forgiving_and_wrong_ones_get_a_suggestion() {
    assert_eq!("SLH_DSA_SHA2_128s".parse::<Algorithm>().unwrap(), Algorithm::default());
    assert_says!("slh-dsa-shak-192f".parse::<Algorithm>(), "did you mean slh-dsa-shake-192f?");
    assert_says!("gravity".parse::<Algorithm>(), "did you mean gravity-");
    assert_eq!(
        "XMSSMT-SHA2_20/4_256".parse::<Algorithm>().unwrap().to_string(),
        "xmssmt-sha2-20-4-256"
    );
    assert_says!("XMSSMT-SHA2_20/3_256".parse::<Algorithm>(), "did you mean xmssmt-sha2-20-");
    assert_says!("sha256".parse::<Prehash>(), "did you mean sha2-256?");
    for far in ["lms", "hss", "ed25519", "ml-dsa-65", "slh-sphincs-256-chacha", "s"] {
        let text = refusal(far.parse::<Algorithm>());
        assert!(text.starts_with("unknown algorithm") && !text.contains("did you mean"), "{text}");
    }
    assert_says!("avx3".parse::<Backend>(), "did you mean avx2?");
    assert_says!(
        if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" }.parse::<Backend>(),
        "this CPU lacks"
    );
    assert!(
        Algorithm::all()
            .all(|algorithm| algorithm.to_string().parse::<Algorithm>().unwrap() == algorithm)
    );
    let count =
        |standing| Algorithm::all().filter(|algorithm| algorithm.standing() == standing).count();
    assert_eq!(
        [Standing::Standard, Standing::Research, Standing::Superseded].map(count),
        [24 + 80 + 3 + 12 + 32, 8, 60]
    );
}

#[test]
fn a_wrong_length_names_the_algorithm_that_has_it() {
    let public = key("slh-dsa-sha2-128f").verifying_key();
    assert_says!(
        public.verify_with(b"", &vec![0; 41_000].into(), &Options::default()),
        "sphincs-256-chacha"
    );
}

#[test]
fn keys_can_be_shared_and_show_no_secret() {
    fn shareable<T: Send + Sync + Clone>() {}
    shareable::<(SigningKey, VerifyingKey)>();
    let key = key("slh-dsa-sha2-128f");
    let shown = format!("{key:?}");
    let secret = &key.to_bytes()[..4];
    assert!(
        !shown.contains(&hex::encode(secret))
            && !shown.contains(format!("{secret:?}").trim_end_matches(']')),
        "{shown}"
    );
}

#[test]
fn progress_reaches_its_total() {
    let reached = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&reached);
    let runtime = Runtime::default()
        .threads(2)
        .progress(move |done, total| _ = seen.fetch_or(done == total, Relaxed));
    SigningKey::generate_with(Algorithm::default(), &runtime).unwrap();
    assert!(reached.load(Relaxed));
}

#[test]
fn a_signature_of_the_wrong_length_is_refused_before_the_message_is_read() {
    let unreadable = || std::fs::File::open(".").unwrap();
    let short = &vec![0; 100].into();
    for stem in sphincs_tests::FROZEN_KEYS {
        let public = sphincs_tests::frozen_public_key(stem);
        assert_says!(
            public.verify_reader(unreadable(), short, &Options::default()),
            "wrong length"
        );
        if stem == "gravity" {
            assert_says!(public.verify_batched(unreadable(), short), "wrong length");
        } else if stem == "slh-dsa" {
            let prehash = Options::default().prehash(Prehash::Sha2_512);
            assert_says!(public.verify_reader(unreadable(), short, &prehash), "wrong length");
        }
    }
}

/// Counts up from a byte, or fails if it has none.
struct Counter(Option<u8>);

impl TryRng for Counter {
    type Error = io::Error;

    fn try_next_u32(&mut self) -> io::Result<u32> {
        unreachable!("signing draws bytes")
    }

    fn try_next_u64(&mut self) -> io::Result<u64> {
        unreachable!("signing draws bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        let next = self.0.as_mut().ok_or(io::ErrorKind::WouldBlock)?;
        bytes.fill_with(|| std::mem::replace(next, *next + 1));
        Ok(())
    }
}

impl TryCryptoRng for Counter {}

#[test]
fn a_callers_generator_gives_the_randomness_and_its_failure_is_an_error() {
    for (name, n) in [("slh-dsa-sha2-128f", 16), ("sphincs-plus-sha256-192f-simple", 24)] {
        let key = key(name);
        let generator = &mut Counter(Some(0));
        let signatures = [0, n].map(|first| {
            let opt_rand = Vec::from_iter(first..first + n);
            let expected = key.sign_with(b"m", &hidden::randomness(Options::default(), &opt_rand));
            let signature = key.try_sign_with_rng(generator, b"m").unwrap();
            assert!(
                signature == expected.unwrap()
                    && is_valid(&key.verifying_key(), b"m", signature.as_bytes())
            );
            signature
        });
        assert_ne!(signatures[0], signatures[1]);
        assert!(key.try_sign_with_rng(&mut Counter(None), b"m").is_err());
    }
    let unhedged = key("sphincs-256-haraka");
    assert_eq!(
        unhedged.try_sign_with_rng(&mut Counter(Some(9)), b"m").unwrap(),
        unhedged.sign(b"m")
    );
}

#[test]
fn redundant_signing_is_still_hedged_and_takes_readers() {
    let key = key("slh-dsa-sha2-128f");
    let options = &Options::default().redundant();
    let signatures = [(); 2].map(|()| key.sign_reader(Cursor::new(b"m"), options).unwrap());
    assert_ne!(signatures[0], signatures[1]);
    assert!(signatures.iter().all(|signature| is_valid(
        &key.verifying_key(),
        b"m",
        signature.as_bytes()
    )));
}
