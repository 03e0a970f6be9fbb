use std::io::{self, Read};

use sphincs::hidden::State;
use sphincs::spki::EncodePublicKey;
use sphincs::{
    Algorithm, ErrorKind, Index, Options, Runtime, Signature, StatefulKey, VerifyingKey, verify_all,
};
use sphincs_tests::Memory;

use crate::support::{assert_says, is_valid, seed};

fn at(name: &str, index: impl Into<Index>) -> State {
    let algorithm = name.parse().unwrap();
    State::new(algorithm, &seed(algorithm, name.len() as u8), index, &Runtime::default()).unwrap()
}

fn signed(name: &str, message: &[u8]) -> (VerifyingKey, Vec<u8>) {
    let runtime = &Runtime::default();
    let mut state = at(name, 3);
    (state.verifying_key(runtime), state.sign(message, runtime).unwrap().into())
}

#[test]
fn a_walk_equals_a_fresh_start_as_each_level_turns_over() {
    let runtime = &Runtime::default();
    let tall = format!("hss-sha256-n24{}", "-h10-w1".repeat(7));
    for (name, start, count) in [
        ("lms-sha256-n32-h5-w1", Index::from(0), 32),
        ("hss-shake-n24-h5-w2-h5-w4-h5-w1", Index::from(1024 - 35), 70),
        ("hss-sha256-n32-h5-w4-h10-w1", Index::from(1024 - 3), 6),
        (&tall, (Index::from(1) << 69) - 1.into(), 2),
    ] {
        let mut walker = at(name, start);
        let public = walker.verifying_key(runtime);
        for index in (0..count).map(|i| start + Index::from(i)) {
            let walked = walker.sign(b"m", runtime).unwrap();
            assert_eq!(walked, at(name, index).sign(b"m", runtime).unwrap(), "{name} at {index}");
            assert!(is_valid(&public, b"m", walked.as_bytes()));
            assert_eq!(public.inspect(&walked).unwrap().index, Some(index));
        }
    }
}

#[test]
fn a_tree_with_levels_that_are_not_retained_signs_past_them() {
    let runtime = &Runtime::default().threads(0);
    let mut state = at("lms-sha256-n24-h15-w1", 16384 - 200);
    for _ in 0..400 {
        let signature = state.sign(b"m", runtime).unwrap();
        assert!(is_valid(&state.verifying_key(runtime), b"m", signature.as_bytes()));
    }
}

#[test]
fn a_public_key_is_named_by_its_top_level_and_equals_its_secret_keys() {
    let name = "hss-sha256-n32-h5-w8-h5-w2";
    let store = &mut Memory::default();
    let key = StatefulKey::generate(name.parse().unwrap(), store, &Runtime::default()).unwrap();
    let public = key.verifying_key();
    assert_eq!(key.algorithm().to_string(), name);
    assert_eq!(public.algorithm().to_string(), "hss-sha256-n32-h5-w8-l2");
    assert_eq!(VerifyingKey::from_pem(public.to_pem()).unwrap(), public);
    assert_eq!(public.to_der(), public.to_public_key_der().unwrap().as_bytes());
    for name in [name, "hss-sha256-n32-h5-w8-l2", "hss-sha256-n32-h5-w8-h25-w1"] {
        assert_eq!(
            VerifyingKey::from_bytes(name.parse().unwrap(), public.as_bytes()).unwrap(),
            public
        );
    }
    for other in ["lms-sha256-n32-h5-w8", "hss-sha256-n32-h5-w8-l3", "hss-shake-n32-h5-w8-l2"] {
        assert_says!(
            VerifyingKey::from_bytes(other.parse().unwrap(), public.as_bytes()),
            "this is a key of hss-sha256-n32-h5-w8-l2, not of"
        );
    }
    assert_says!(
        StatefulKey::generate(public.algorithm(), &mut Memory::default(), &Runtime::default()),
        "as in hss-sha256-n32-h5-w8-h5-w8"
    );
}

#[test]
fn lower_levels_may_have_any_height_and_width() {
    let mut all = Vec::new();
    for lower in ["h5-w8", "h5-w1", "h5-w2", "h10-w2"] {
        let (key, signature) = stacked("lms-sha256-n24-h5-w4", &format!("lms-sha256-n24-{lower}"));
        let key =
            VerifyingKey::from_bytes("hss-sha256-n24-h5-w4-l2".parse().unwrap(), &key).unwrap();
        let verdicts = [b"m", b"n"].map(|message| is_valid(&key, message, signature.as_bytes()));
        assert_eq!(verdicts, [true, false], "{lower}");
        all.push((key, signature));
    }
    let signed =
        all.iter().flat_map(|(key, signature)| [b"m", b"n"].map(|m| (key, &m[..], signature)));
    let verdicts = verify_all(&Vec::from_iter(signed), &Options::default());
    assert!(verdicts.iter().map(Result::is_ok).eq([true, false].repeat(4)));
}

struct Unread;

impl Read for Unread {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the message was read");
    }
}

#[test]
fn a_wrong_form_is_named_before_the_message_is_read() {
    let (key, sound) = signed("hss-sha256-n24-h5-w8-h5-w4", b"m");
    let lower_key = 4 + 780;
    let lower = lower_key + 48;
    let with = |offset: usize, number: u32| {
        [&sound[..offset], &number.to_be_bytes(), &sound[offset + 4..]].concat()
    };
    for (signature, words) in [
        (with(0, 0), "number of levels"),
        (with(0, u32::MAX), "number of levels"),
        (with(4, 32), "index"),
        (with(lower, u32::MAX), "index"),
        (with(8, 7), "another type"),
        (with(lower_key - 5 * 24 - 4, 11), "another type"),
        (with(lower + 4, 8), "another type"),
        (with(lower_key, 25), "unknown"),
        (with(lower_key, 5), "differ in their hash"),
        (with(lower_key + 4, 0), "unknown"),
        (with(lower_key, 14), "cut short"),
        (sound[..sound.len() - 1].to_vec(), "cut short"),
        ([&sound[..], &[0]].concat(), "after its end"),
        (sound[..100].to_vec(), "wrong length"),
        (vec![0; 1 << 20], "wrong length"),
    ] {
        let refusal =
            key.verify_reader(Unread, &signature.into(), &Options::default()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::InvalidSignature);
        assert!(refusal.to_string().contains(words), "{refusal} does not say {words}");
    }
}

#[test]
fn every_byte_of_a_signature_counts() {
    let (key, sound) = signed("hss-sha256-n24-h5-w4-h5-w2", b"m");
    for position in 0..sound.len() {
        let mut altered = sound.clone();
        altered[position] ^= 1 << (position % 8);
        assert!(!is_valid(&key, b"m", &altered), "byte {position}");
    }
}

#[test]
fn a_malformed_public_key_is_refused_with_its_cause() {
    let (key, _) = signed("lms-sha256-n32-h5-w8", b"m");
    let der = key.to_der();
    let start = der.len() - 60;
    for (offset, byte, words) in [
        (3, 0, "levels"),
        (3, 9, "levels"),
        (0, 1, "levels"),
        (7, 25, "unknown"),
        (11, 8, "differ in their hash"),
    ] {
        let mut altered = der.clone();
        altered[start + offset] = byte;
        assert_says!(VerifyingKey::from_der(&altered), words);
    }
}

#[test]
fn a_bare_key_is_read_and_a_bare_signature_must_be_converted() {
    let (key, signature) = signed("lms-sha256-n32-h5-w8", b"m");
    for bytes in [key.as_bytes(), &key.as_bytes()[4..]] {
        assert_eq!(VerifyingKey::from_lms_bytes(bytes).unwrap(), key);
        assert_eq!(VerifyingKey::from_bytes(key.algorithm(), bytes).unwrap(), key);
        assert!(VerifyingKey::from_lms_bytes(&bytes[..bytes.len() - 1]).is_err());
    }
    let bare = &signature[4..];
    assert_says!(key.verify_with(b"m", &bare.into(), &Options::default()), "the four zero bytes");
    assert_eq!(Signature::from_bare_lms(key.algorithm(), bare).unwrap().as_bytes(), signature);
    assert!(Signature::from_bare_lms(key.algorithm(), &signature).is_err());
}

#[test]
fn any_valid_name_parses_and_no_other() {
    let longest = format!("hss-sha256-n32{}", "-h25-w8".repeat(8));
    for (spelling, name) in [
        ("LMS_SHA256_M24_H10/LMOTS_SHA256_N24_W4", "lms-sha256-n24-h10-w4"),
        ("lms-shake-m32-h25-w1", "lms-shake-n32-h25-w1"),
        ("hss-shake-n24-h5-w2", "lms-shake-n24-h5-w2"),
        ("hss-shake-n24-h5-w2-l1", "lms-shake-n24-h5-w2"),
        ("HSS-SHA256-N32-H10-W8-L8", "hss-sha256-n32-h10-w8-l8"),
        (&longest, &longest),
    ] {
        assert_eq!(spelling.parse::<Algorithm>().unwrap().to_string(), name);
    }
    for name in [
        "lms",
        "lms-sha256-n16-h10-w8",
        "lms-sha256-n32-h11-w8",
        "lms-sha256-n32-h10-w16",
        "lms-sha256-n32-h010-w8",
        "lms-sha256-n32-h10-w8-h5-w8",
        "lms-sha256-m32-h10-lmots-shake-n32-w8",
        "hss-sha256-n32-h10-w8-l0",
        "hss-sha256-n32-h10-w8-l9",
        "hss-sha256-n32-h10-w8-h5-w8-l2",
        &format!("{longest}-h5-w8"),
    ] {
        assert_says!(name.parse::<Algorithm>(), "LMS is named like");
    }
}

/// The raw key and a signature of `m`, of HSS whose two levels are those of these LMS sets.
fn stacked(top: &str, lower: &str) -> (Vec<u8>, Signature) {
    let (lower_key, lower_signature) = signed(lower, b"m");
    let lower_key = &lower_key.as_bytes()[4..];
    let (key, signature) = signed(top, lower_key);
    let signature = [&[0, 0, 0, 1], &signature[4..], lower_key, &lower_signature[4..]].concat();
    ([&[0, 0, 0, 2], &key.as_bytes()[4..]].concat(), signature.into())
}

/// The verdict that every way to check a `signature` of `m` must give.
fn verdict(name: &str, key: &[u8], signature: &Signature) -> Result<(), sphincs::Error> {
    let key = VerifyingKey::from_bytes(name.parse().unwrap(), key).unwrap();
    let options = &Options::default();
    let verdict = key.verify_with(b"m", signature, options);
    assert_eq!(key.verify_many(&[(b"m", signature)], options)[0].is_ok(), verdict.is_ok());
    assert_eq!(key.inspect(signature).is_ok(), verdict.is_ok());
    verdict
}

#[test]
fn a_key_that_is_named_with_every_level_takes_no_other_levels() {
    let (key, signature) = &stacked("lms-sha256-n32-h5-w4", "lms-sha256-n32-h5-w2");
    verdict("hss-sha256-n32-h5-w4-l2", key, signature).unwrap();
    verdict("hss-sha256-n32-h5-w4-h5-w2", key, signature).unwrap();
    assert_says!(
        verdict("hss-sha256-n32-h5-w4-h10-w8", key, signature),
        "a signature of hss-sha256-n32-h5-w4-h5-w2, not of hss-sha256-n32-h5-w4-h10-w8"
    );
    // These two sets have signatures of one length.
    let (key, signature) = signed("hss-sha256-n24-h5-w4-h5-w4-h5-w2", b"m");
    let swapped = "hss-sha256-n24-h5-w4-h5-w2-h5-w4";
    assert_says!(verdict(swapped, key.as_bytes(), &signature.into()), "not of");
}

#[test]
fn levels_of_different_hashes_are_refused_as_on_a_device() {
    for lower in ["lms-shake-n32-h5-w4", "lms-sha256-n24-h5-w2", "lms-sha256-n32-h5-w2"] {
        let (key, signature) = &stacked("lms-sha256-n32-h5-w4", lower);
        let message = |absorb: sphincs::stream::Absorb| {
            absorb(b"m");
            Ok(())
        };
        let source = |offset: usize, buffer: &mut [u8]| {
            signature.as_bytes().get(offset..).unwrap_or_default().read(buffer)
        };
        let on_device = sphincs::stream::Lms::SHA256_N32.verify_at(key, message, source);
        let on_host = verdict("hss-sha256-n32-h5-w4-l2", key, signature);
        assert_eq!([on_device.is_ok(), on_host.is_ok()], [lower.contains("sha256-n32"); 2]);
    }
}
