use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sphincs::{
    Algorithm, Backend, ErrorKind, Options, Prehash, Runtime, Signer, SigningKey, Standing,
    VerifyingKey,
};

use crate::support::{assert_says, key};

/// A message whose last byte changes whenever it is rewound.
struct Fickle(Cursor<Vec<u8>>);

impl Read for Fickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Fickle {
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
            .sign_reader(Fickle(Cursor::new(vec![0; 100_000])), &Options::default())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::MessageChanged, "{name}");
    }
}

#[test]
fn a_reader_signs_like_the_slice_that_is_left_in_it() {
    let (message, options) = (
        Vec::from_iter((0..200_000u32).map(|i| (i % 251) as u8)),
        &Options::default().deterministic(),
    );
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
    let (key, directory) = (key("slh-dsa-sha2-128f"), std::fs::File::open(".").unwrap());
    let error = key
        .verifying_key()
        .verify_reader(directory, &key.sign(b""), &Options::default())
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.as_io().unwrap().kind()),
        (ErrorKind::Io, io::ErrorKind::IsADirectory)
    );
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
        [20, 8, 60]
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
    let (shown, secret) = (format!("{key:?}"), &key.to_bytes()[..4]);
    assert!(
        !shown.contains(&hex::encode(secret))
            && !shown.contains(format!("{secret:?}").trim_end_matches(']')),
        "{shown}"
    );
}

#[test]
fn progress_reaches_its_total() {
    let left = Arc::new(AtomicU64::new(u64::MAX));
    let seen = Arc::clone(&left);
    let runtime = Runtime::default()
        .threads(2)
        .progress(move |done, total| _ = seen.fetch_min(total - done, Relaxed));
    SigningKey::generate_with(Algorithm::default(), &runtime).unwrap();
    assert_eq!(left.load(Relaxed), 0);
}
