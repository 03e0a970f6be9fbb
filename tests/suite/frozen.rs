//! Files of every format, as releases wrote them. They are never regenerated: every later
//! release must still open and use them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sphincs::stream::{SlhDsa, Sphincs256};
use sphincs::{
    ErrorKind, FileStore, KeyKind, Options, Record, Runtime, Signature, SigningKey, StatefulKey,
};
use sphincs_tests::{FROZEN_KEYS, MESSAGE, Memory, PASSPHRASE, frozen, frozen_public_key};

use crate::support::{binary, file_store, is_valid};

#[test]
fn public_keys_verify_their_signatures() {
    let others = ["custom-gravity", "gravity-no-layers", "draft", "xmss-mt-shake"];
    for stem in FROZEN_KEYS.into_iter().chain(others) {
        assert!(
            is_valid(&frozen_public_key(stem), MESSAGE, &frozen(&format!("{stem}.sig"))),
            "{stem}"
        );
    }
    let gravity = frozen_public_key("gravity");
    gravity.verify_batched(MESSAGE, &frozen("gravity.batch.sig").into()).unwrap();
    let compact =
        Signature::from_padded(gravity.algorithm(), &frozen("gravity.padded.sig")).unwrap();
    assert_eq!(compact.as_bytes(), frozen("gravity.sig"));
}

#[test]
fn secret_keys_make_the_same_signatures() {
    let plain = FROZEN_KEYS[..5].iter().map(|stem| (*stem, "key"));
    for (stem, form) in plain.chain([
        ("slh-dsa", "encrypted.key"),
        ("slh-dsa", "encrypted.der"),
        ("sphincs-256", "encrypted.key"),
        ("custom-gravity", "encrypted.key"),
        ("gravity-no-layers", "key"),
    ]) {
        let key = SigningKey::decode(
            &frozen(&format!("{stem}.{form}")),
            Some(PASSPHRASE),
            &Runtime::default(),
        )
        .unwrap();
        let signature = key.sign_with(MESSAGE, &Options::default().deterministic()).unwrap();
        assert_eq!(signature.as_bytes(), frozen(&format!("{stem}.sig")), "{stem}.{form}");
    }
}

#[test]
fn states_go_on_across_a_tree_boundary() {
    for (stem, form, used, more) in [
        ("xmss-mt", "key", 30, 40),
        ("xmss-mt", "v2.key", 31, 40),
        ("xmss-mt-tall", "key", 1000, 60),
        ("xmss-mt-shake", "key", 1, 32),
    ] {
        let mut store = Memory(frozen(&format!("{stem}.{form}")));
        let mut key = StatefulKey::open(&mut store, &Runtime::default()).unwrap();
        assert_eq!(key.remaining(), (1 << 20) - used);
        assert!((0..more).all(|_| is_valid(
            &frozen_public_key(stem),
            MESSAGE,
            key.sign(MESSAGE).unwrap().as_bytes()
        )));
    }
}

#[test]
fn states_of_format_3_go_on_to_their_ends() {
    for (stem, form, indices) in [
        ("xmss-mt", "split.key", 30..40),
        ("xmss", "key", 1000..1024),
        ("lms", "key", 1..24),
        ("lms", "encrypted.key", 24..32),
        ("hss", "key", 30..70),
        ("hss", "encrypted.key", 30..70),
        ("lms", "spent.key", 24..24),
    ] {
        let mut store = Memory(frozen(&format!("{stem}.{form}")));
        let mut key =
            StatefulKey::open_encrypted(&mut store, PASSPHRASE, &Runtime::default()).unwrap();
        assert_eq!(key.indices(), indices.start.into()..indices.end.into());
        for _ in indices {
            assert!(is_valid(
                &frozen_public_key(stem),
                MESSAGE,
                key.sign(MESSAGE).unwrap().as_bytes()
            ));
        }
    }
}

#[test]
fn a_key_that_holds_its_tree_makes_the_same_signature() {
    let key = SigningKey::from_pem(frozen("custom-tall.key")).unwrap();
    let signature = key.sign_with(MESSAGE, &Options::default().deterministic()).unwrap();
    assert_eq!(signature.as_bytes(), frozen("custom-tall.sig"));
    assert_eq!(key.to_pem().as_bytes(), frozen("custom-tall.key"));
}

#[test]
fn keys_are_written_again_as_they_are() {
    for stem in ["draft", "custom-gravity", "gravity-no-layers"] {
        let file = frozen(&format!("{stem}.key"));
        let key = SigningKey::from_pem(&file).unwrap();
        assert_eq!(key.to_pem().as_bytes(), file, "{stem}");
        assert_eq!(key.verifying_key().to_pem().as_bytes(), frozen(&format!("{stem}.key.pub")));
    }
}

/// Its signer was killed with the journal whole, and the key itself half written.
#[test]
fn a_state_that_was_being_stored_goes_on_from_its_journal() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("key");
    fs::write(&file, frozen("xmss-mt.interrupted.key")).unwrap();
    let mut key = StatefulKey::open(file_store(&file), &Runtime::default()).unwrap();
    let signature = key.sign(MESSAGE).unwrap();
    assert!(
        signature.as_bytes()[..3] == [0, 0, 32]
            && is_valid(&frozen_public_key("xmss-mt"), MESSAGE, signature.as_bytes())
    );
    // The journal is gone, and the binding's line has come.
    assert_eq!(fs::read(&file).unwrap().len(), frozen("xmss-mt.v2.key").len() + 65);
}

/// The paths in a `folder` of `tests/frozen`.
fn listing(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("frozen").join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn every_stateful_key_opens_in_a_file_and_signs_there_once_a_bound_one_is_adopted() {
    let runtime = &Runtime::default();
    let mut formats = BTreeSet::new();
    for frozen_path in listing("").filter(|path| path.extension() == Some("key".as_ref())) {
        let contents = fs::read(&frozen_path).unwrap();
        if !KeyKind::of(&contents).unwrap().is_stateful() {
            continue;
        }
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("key");
        fs::write(&path, &contents).unwrap();
        let start = binary(String::from_iter(String::from_utf8_lossy(&contents).lines().nth(1)));
        let (version, kind) = (start[8], char::from(start[9]));
        formats.insert(format!("{kind}{version}"));

        let mut key = StatefulKey::open_encrypted(file_store(&path), PASSPHRASE, runtime).unwrap();
        if version == 4 {
            assert_eq!(key.sign(MESSAGE).unwrap_err().kind(), ErrorKind::Copied);
            key = StatefulKey::adopt_encrypted(file_store(&path), PASSPHRASE, 0, runtime).unwrap();
        }
        if key.remaining() > 0 {
            let name = frozen_path.file_name().unwrap().to_str().unwrap();
            let public = frozen_public_key(name.split('.').next().unwrap());
            assert!(is_valid(&public, MESSAGE, key.sign(MESSAGE).unwrap().as_bytes()));
        }
    }
    assert_eq!(Vec::from_iter(formats), ["e3", "e4", "x1", "x2", "x3", "x4"]);
}

/// It is from two signatures of `gravity.key`, and from the making of `lms.bound.key` and its spare.
/// `xmss.key` was emptied by a split.
#[test]
fn a_record_still_guards_its_keys() {
    let directory = tempfile::tempdir().unwrap();
    for file in listing("record") {
        fs::copy(&file, directory.path().join(file.file_name().unwrap())).unwrap();
    }
    let record = Record::at(&directory);
    let gravity = SigningKey::from_pem(frozen("gravity.key")).unwrap();
    assert_eq!(gravity.with_record(record.clone()).remaining(), Some(1022));

    for (name, usable) in [("lms.key", 3..20), ("xmss.key", 1000..1000)] {
        let path = directory.path().join(name);
        fs::write(&path, frozen(name)).unwrap();
        let store = FileStore::new(path).with_record(record.clone());
        let key = StatefulKey::adopt(store, 0, &Runtime::default()).unwrap();
        assert_eq!(key.indices(), usable.start.into()..usable.end.into());
    }
}

#[test]
fn streams_reassemble() {
    let mut signature = [0; Sphincs256::SIGNATURE_LEN];
    Sphincs256::reassemble(&frozen("sphincs-256.stream"), &mut signature).unwrap();
    assert_eq!(signature[..], frozen("sphincs-256.sig"));
    let signature = &mut signature[..SlhDsa::SHA2_128F.signature_len()];
    SlhDsa::SHA2_128F.reassemble(&frozen("slh-dsa.stream"), signature).unwrap();
    assert_eq!(*signature, frozen("slh-dsa.sig"));
}
