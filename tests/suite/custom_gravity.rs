//! Gravity-SPHINCS with other parameters than its authors' three sets.

use sphincs::params::{ParameterSet, ResearchSet};
use sphincs::{
    Algorithm, ErrorKind, Options, Runtime, Signature, Signer, SigningKey, Standing, VerifyingKey,
};

use crate::support::{
    all_cores, assert_says, assert_set_is_refused, is_valid, key, refusal, runtimes, sha256,
};

/// Sets, with the SHA-256 of the padded signature of `message` under the seed 0, 1, …, 63.
///
/// The authors' C, compiled for each set, gives the same bytes and public key. With `d` = 0 it refuses
/// its own signatures, and its verifier accepts ours.
const ANSWERS: [(&str, &str); 11] = [
    ("k24-h5-d2-c1-q0", "e9f3bac567caaca571d3d503b57aa30b689c0d4d31bf5767f5860d9ef474693c"),
    ("k32-h4-d3-c3-q12", "5168ec3bc4e55ce3d02c9fc57fc39d24c77a52d702d15f7bfcdaba17ee3f68ba"),
    ("k33-h1-d1-c0-q1", "c132c9be288860406bd2bc18ae799905949c1507d711dd7532b7944aa8887038"),
    ("k40-h1-d64-c0-q64", "34197e5bd57af92bddb95d4e5506eeca92dc1bfd93d26ef2584acf90db068f00"),
    ("k28-h7-d2-c2-q16", "56c852d76ebf7300defa07d6f7c59c73d414cd440397f52df731341dc57f18c3"),
    ("k20-h3-d5-c4-q0", "c5b9f62a9e334698458e085010a6f804db84eed191b767e63f383688861e0982"),
    ("k100-h2-d2-c0-q4", "b9207a974e372a9dac37dc9209da0b02fc9e5773e8dcb37a455e86ddab64aebf"),
    ("k1000-h6-d1-c1-q4", "edd878fab2b99045220ccf03aa2a8b99db369d164d8a382c62fe34f165a29e9e"),
    ("k20000-h2-d1-c1-q0", "e7439fb9c53a0aaf421b10e65e94392b8d8ac19003eb878144f4337d196fc4ea"),
    ("k24-h5-d0-c3-q1", "582cbf25da9e354e334ebfdcd69e8cc93032b0246d824a82f62d1ca78ac1e85b"),
    ("k32-h9-d0-c0-q0", "56d8df15b287f6332676db7dba2c3e43c02a992138d73e1773b78a51c0510dcd"),
];

fn parse(set: &str) -> Result<Algorithm, sphincs::Error> {
    format!("custom-gravity-{set}").parse()
}

fn forgery_bits(name: &str) -> f64 {
    name.parse::<ResearchSet>().unwrap().forgery_bits().unwrap()
}

#[test]
fn signatures_are_those_of_the_authors_code_on_every_back_end() {
    for (set, expected) in ANSWERS {
        let algorithm = parse(set).unwrap();
        for runtime in runtimes(algorithm).into_iter().chain([all_cores()]) {
            let key = SigningKey::from_seed(algorithm, &Vec::from_iter(0..64), &runtime).unwrap();
            let signature = key.sign(b"message");
            let padded = signature.to_padded(algorithm).unwrap();
            assert_eq!(sha256(&padded), expected, "{set}");
            assert_eq!(padded.len(), algorithm.padded_len().unwrap());
            assert_eq!(Signature::from_padded(algorithm, &padded).unwrap(), signature);
            assert!(is_valid(&key.verifying_key(), b"message", signature.as_bytes()), "{set}");
        }
    }
}

#[test]
fn each_part_of_a_signature_counts_alone_and_among_many() {
    for set in ANSWERS.map(|row| row.0).into_iter().chain(["k65500-h1-d1-c0-q0"]) {
        let key = key(&format!("custom-gravity-{set}"));
        let good = Vec::from(key.sign(b"m"));
        let places = (0..8).map(|eighth| eighth * good.len() / 8).chain([good.len() - 1]);
        let damaged = places.map(|place| {
            let mut signature = good.clone();
            signature[place] ^= 1;
            signature
        });
        let all = Vec::from_iter(damaged.chain([good.clone()]).map(Signature::from));
        let expected = Vec::from_iter(all.iter().map(|signature| signature.as_bytes() == good));

        let public = &key.verifying_key();
        let alone = all.iter().map(|signature| is_valid(public, b"m", signature.as_bytes()));
        assert_eq!(Vec::from_iter(alone), expected, "{set}");
        let pairs = Vec::from_iter(all.iter().map(|signature| (&b"m"[..], signature)));
        let together = public.verify_many(&pairs, &Options::default());
        assert_eq!(Vec::from_iter(together.iter().map(Result::is_ok)), expected, "{set}");
    }
}

#[test]
fn files_caches_and_batches_work_with_any_set() {
    for set in ["k33-h1-d1-c0-q1", "k100-h2-d3-c1-q4", "k24-h5-d0-c3-q1", "k32-h9-d0-c0-q0"] {
        let name = format!("custom-gravity-{set}");
        let made = key(&name);
        let loaded = SigningKey::from_pem(made.to_pem()).unwrap().with_cache(1 << 20);
        let loaded = sphincs::hidden::uncounted(loaded);
        let public = VerifyingKey::from_pem(made.verifying_key().to_pem()).unwrap();
        assert_eq!(public.algorithm().to_string(), name);
        assert_eq!(loaded.algorithm().standing(), Standing::NonStandard);
        for options in [Options::default(), Options::default(), Options::default().redundant()] {
            assert_eq!(loaded.sign_with(b"m", &options).unwrap(), made.sign(b"m"), "{set}");
        }

        let mut batch = loaded.batch().unwrap();
        (0..3).for_each(|message| _ = batch.push(&[message][..]).unwrap());
        public.verify_batched(&[2][..], &batch.sign().unwrap().signature(2).unwrap()).unwrap();
    }
}

#[test]
fn a_key_without_layers_signs_nothing_under_anothers_tree() {
    let name = "custom-gravity-k24-h5-d0-c3-q1";
    let mut der = key(name).to_der();
    let seed = 11 + name.len();
    der[seed] ^= 1;
    let (checked, check) = der.split_at_mut(seed + 96);
    check[..32].copy_from_slice(&hex::decode(sha256(checked)).unwrap());
    let refusal = SigningKey::from_der(&der).unwrap().sign_with(b"m", &Options::default());
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::DamagedKey);
}

#[test]
fn the_named_sets_can_be_spelt_out() {
    for (set, name) in [
        ("k24-h5-d1-c10-q10", "gravity-s"),
        ("K32_h5_d7_c15_q50", "gravity-m"),
        ("k28-h5-d10-c14-q64", "gravity-l"),
    ] {
        let algorithm = parse(set).unwrap();
        assert_eq!(algorithm, name.parse().unwrap());
        assert_eq!(algorithm.to_string(), name);
        assert_eq!(algorithm.standing(), Standing::Research);
    }
    assert_says!("custom-gravity-k32-h4-d3-c3-q12".parse::<ParameterSet>(), "not an SLH-DSA");
}

/// The expected bits are from the same sum in 120-digit arithmetic.
#[test]
fn forgery_takes_what_the_authors_bound_gives() {
    for (name, bits) in [
        ("gravity-s", 252.6071),
        ("gravity-m", 267.0819),
        ("gravity-l", 242.7516),
        ("custom-gravity-k32-h9-d0-c0-q3", 258.9066),
        ("custom-gravity-k100-h2-d2-c0-q4", 603.6501),
    ] {
        assert!((forgery_bits(name) - bits).abs() < 1e-3, "{name}: {}", forgery_bits(name));
    }
}

#[test]
fn sets_at_each_limit_are_accepted() {
    for set in [
        "k28-h5-d10-c10-q60",
        "k28-h4-d13-c12-q64",
        "k24-h5-d1-c10-q9",
        "k24-h3-d1-c18-q10",
        "k24-h21-d1-c0-q10",
        "k24-h20-d3-c0-q10",
        "k24-h4294967295-d0-c14-q9",
    ] {
        assert_eq!(parse(set).unwrap().to_string(), format!("custom-gravity-{set}"));
    }
}

#[test]
fn bad_sets_are_refused_also_from_a_key_file() {
    for (set, cause) in [
        ("k27-h5-d10-c14-q64", "weaker than the authors' sets"),
        ("k22-h5-d1-c10-q10", "weaker than the authors' sets"),
        ("k24-h5-d1-c10-q12", "weaker than the authors' sets"),
        ("k24-h5-d1-c10-q64", "keeps 0.00 bits"),
        ("k65536-h5-d1-c10-q0", "keeps 15.00 bits"),
        ("k28-h5-d10-c15-q10", "c + dh must be at most 64"),
        ("k28-h2147483648-d2-c0-q0", "c + dh must be at most 64"),
        ("k28-h1-d256-c0-q0", "c + dh must be at most 64"),
        ("k24-h1-d1-c19-q10", "would pass 16 MiB"),
        ("k24-h5-d1-c17-q10", "making a key takes"),
        ("k24-h5-d0-c15-q10", "making a key takes"),
        ("k24-h21-d2-c0-q10", "a signature takes"),
        ("k24-h64-d1-c0-q10", "too large"),
        ("k0-h5-d1-c10-q10", "k must be from 1"),
        ("k65537-h5-d1-c10-q10", "k must be from 1"),
        ("k24-h0-d1-c10-q10", "h must be at least 1"),
        ("k24-h5-d1-c10-q65", "q must be at most 64"),
        ("k24-h5-d1-c10", "written like custom-gravity-"),
        ("k24-h5-d1-c10-q10-robust", "written like custom-gravity-"),
        ("h5-k24-d1-c10-q10", "written like custom-gravity-"),
    ] {
        assert_set_is_refused(&format!("custom-gravity-{set}"), cause);
    }
}

#[test]
fn a_refused_set_can_still_be_examined() {
    let set: ResearchSet = "custom-gravity-k24-h5-d1-c25-q10".parse().unwrap();
    assert_eq!(set.counts().keygen.f(), 1005 << 30);
    assert!(set.predict(&Runtime::default()).keygen > set.predict(&Runtime::default()).sign);
    assert!(refusal(set.algorithm()).contains("too large"));
}
