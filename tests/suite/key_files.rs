use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::Encode;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Pbkdf2Params};
use sphincs::{ErrorKind, KeyKind, Runtime, Signer, SigningKey, StatefulKey, VerifyingKey};
use sphincs_tests::{Memory, PASSPHRASE, frozen};

use crate::support::{
    as_people_save, assert_says, binary, bytes, file_store, is_valid, key, name, refusal, vectors,
};

const FORMATS: [&str; 4] =
    ["slh-dsa-sha2-128f", "sphincs-plus-haraka-128f-simple", "sphincs-256-haraka", "gravity-s"];

#[test]
fn slh_dsa_files_are_those_that_openssl_writes() {
    for case in vectors("slh-dsa", "key_files") {
        let key = SigningKey::from_seed(
            name(&case).parse().unwrap(),
            &bytes(&case, "seed"),
            &Runtime::default(),
        )
        .unwrap();
        assert_eq!(*key.to_der(), bytes(&case, "pkcs8_der"));
        assert_eq!(key.verifying_key().to_der(), bytes(&case, "spki_der"));
    }
}

#[test]
fn every_form_of_a_key_reads_back_and_signs() {
    for key in FORMATS.map(key) {
        let public = key.verifying_key();
        let runtime = &Runtime::default();
        let encrypted = key.to_encrypted_pem(b"secret").unwrap();
        for read in [
            SigningKey::from_pem(key.to_pem()),
            SigningKey::from_der(&key.to_der()),
            SigningKey::from_bytes(key.algorithm(), &key.to_bytes(), runtime),
            SigningKey::decode(encrypted.as_bytes(), Some(b"secret"), runtime),
        ] {
            assert!(is_valid(&public, b"m", read.unwrap().sign(b"m").as_bytes()));
        }
        assert_eq!(VerifyingKey::from_pem(public.to_pem()).unwrap(), public);
        assert_eq!(VerifyingKey::from_der(&public.to_der()).unwrap(), public);
        assert_eq!(KeyKind::of(encrypted.as_bytes()).unwrap(), KeyKind::Encrypted);
        assert_says!(SigningKey::from_pem(&encrypted), "needs its passphrase");
        assert_says!(
            SigningKey::decode(encrypted.as_bytes(), Some(b"wrong"), runtime),
            "passphrase is wrong"
        );
    }
}

#[test]
fn a_kind_is_told_from_the_label_alone() {
    let key = key(FORMATS[0]);
    let cut_short = &key.to_pem()[..60];
    let public = key.verifying_key().to_pem();
    for file in [cut_short.to_owned(), format!("{cut_short}{public}")] {
        assert_eq!(KeyKind::of(file.as_bytes()).unwrap(), KeyKind::Secret);
        assert_eq!(SigningKey::from_pem(&file).unwrap_err().kind(), ErrorKind::MalformedKey);
    }
    assert_eq!(KeyKind::of(&public.as_bytes()[..60]).unwrap(), KeyKind::Public);
}

#[test]
fn keys_are_read_as_people_save_them() {
    for key in [FORMATS[0], FORMATS[2]].map(key) {
        let pem = key.to_pem().to_string();
        let public = key.verifying_key().to_pem();
        for saved in as_people_save(&pem).into_iter().chain([format!("{public}{pem}").into_bytes()])
        {
            assert_eq!(SigningKey::from_pem(&saved).unwrap().to_bytes(), key.to_bytes());
        }
        assert_eq!(VerifyingKey::from_pem(format!("{pem}{public}")).unwrap(), key.verifying_key());
    }
}

#[test]
fn anything_else_gets_its_cause_named() {
    let key = key(FORMATS[0]);
    let pem = key.to_pem().to_string();
    assert_says!(SigningKey::from_pem(key.verifying_key().to_pem()), "this is a public key");
    assert_says!(VerifyingKey::from_pem(&pem), "this is a secret key");
    assert_says!(SigningKey::from_pem(frozen("xmss-mt.key")), "stateful");
    assert_says!(SigningKey::from_pem(""), "empty");
    assert_says!(SigningKey::from_pem("hello"), "not a key file");
    assert_says!(SigningKey::from_pem(&pem[..80]), "cut short");
    assert_says!(SigningKey::from_pem(&pem[20..]), "BEGIN line");
    assert_says!(SigningKey::from_pem(pem.replace("\nM", "\n*")), "not base64");
    assert_says!(SigningKey::from_pem(pem.replace("PRIVATE KEY", "X509 CRL")), "X509CRL");
    let ed25519 = hex::decode(format!("302a300506032b6570032100{}", "00".repeat(32))).unwrap();
    assert_says!(VerifyingKey::from_der(&ed25519), "its algorithm is 1.3.101.112");
}

#[test]
fn damage_anywhere_in_our_own_secret_files_is_caught() {
    for key in FORMATS[1..].iter().map(|name| key(name)) {
        let der = key.to_der();
        for position in (0..der.len()).filter(|position| *position < 200 || position % 97 == 0) {
            let mut damaged = der.clone();
            damaged[position] ^= 1;
            assert!(
                SigningKey::from_der(&damaged).is_err(),
                "{}, byte {position}",
                key.algorithm()
            );
            assert!(SigningKey::from_der(&der[..position]).is_err());
        }
    }
}

#[test]
fn a_later_format_version_is_named() {
    let mut der = key(FORMATS[1]).to_der();
    der[8] = 2;
    assert_says!(SigningKey::from_der(&der), "format version 2");
    der[8] = 3;
    assert_says!(SigningKey::from_der(&der), "format version 3");
}

#[test]
fn new_keys_are_encrypted_at_owasps_least_cost() {
    let stateless = key("slh-dsa-sha2-128f").to_encrypted_pem(PASSPHRASE).unwrap().into_bytes();
    let stateful = &mut Memory(frozen("lms.key"));
    let mut key = StatefulKey::open(&mut *stateful, &Runtime::default()).unwrap();
    key.set_passphrase(Some(PASSPHRASE)).unwrap();
    // N = 2^14, r = 8 and p = 5, in DER.
    let cost = [2, 2, 0x40, 0, 2, 1, 8, 2, 1, 5];
    for file in [&stateless, &stateful.0] {
        assert!(binary(file).windows(cost.len()).any(|bytes| bytes == cost));
    }
}

#[test]
fn a_passphrase_cost_above_the_limit_is_refused_before_any_work() {
    let der = frozen("slh-dsa.encrypted.der");
    let cost = der
        .windows(10)
        .position(|bytes| bytes == [2, 2, 0x40, 0, 2, 1, 8, 2, 1, 1])
        .expect("N = 2^14, r = 8, p = 1");
    let mut costly = der.clone();
    costly[cost + 9] = 127;
    for passphrase in [None, Some(PASSPHRASE)] {
        let error = SigningKey::decode(&costly, passphrase, &Runtime::default()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::MalformedKey
                && error.to_string().contains("cost is too high"),
            "{error}"
        );
    }
}

#[test]
fn der_that_is_no_key_gets_its_cause_named() {
    let key = key(FORMATS[0]);
    let der = key.to_der().to_vec();
    assert_says!(
        SigningKey::from_der(&[&der[..], b"\n"].concat()),
        "secret key in DER has 1 extra byte after"
    );
    assert_says!(SigningKey::from_der(&der[..50]), "cut short");
    let twice = key.verifying_key().to_der().repeat(2);
    assert_says!(VerifyingKey::from_der(&twice), "public key in DER has 50 extra bytes");
    // The outline of a certificate: two sequences and a bit string.
    assert_says!(
        VerifyingKey::from_der(b"\x30\x08\x30\x00\x30\x00\x03\x02\x00\x01"),
        "DER of another kind"
    );
    assert_says!(
        VerifyingKey::from_der(b"0 is how this text starts, and how DER does"),
        "neither PEM nor DER"
    );
}

#[test]
fn a_begin_line_without_its_end_repeats_nothing_of_the_key() {
    let pem = key(FORMATS[0]).to_pem().replacen("KEY-----", "KEY", 1);
    let error = SigningKey::from_pem(&pem).unwrap_err();
    assert_eq!(error.to_string(), "the key's BEGIN line is missing or damaged");
}

#[test]
fn what_other_programs_encrypt_opens_or_gets_its_cause_named() {
    let plain = SigningKey::from_pem(frozen("slh-dsa.key")).unwrap();
    for case in vectors("encrypted-keys", "files") {
        let der = bytes(&case, "der");
        let decode = |passphrase| SigningKey::decode(&der, Some(passphrase), &Runtime::default());
        assert_eq!(KeyKind::of(&der).unwrap(), KeyKind::Encrypted);
        if let Some(refusal) = case["refusal"].as_str() {
            assert_says!(decode(PASSPHRASE), refusal);
        } else {
            assert_eq!(
                decode(PASSPHRASE).unwrap().to_bytes(),
                plain.to_bytes(),
                "{}",
                case["made_by"]
            );
            assert_eq!(decode(b"wrong").unwrap_err().kind(), ErrorKind::Passphrase);
        }
    }
}

#[test]
fn aes_gcm_as_the_pkcs8_crate_writes_it_opens() {
    let key = key(FORMATS[0]);
    let kdf = Kdf::Pbkdf2(Pbkdf2Params::hmac_sha256(10, b"eight or more").unwrap());
    let nonce = *b"twelve bytes";
    for encryption in [EncryptionScheme::Aes128Gcm { nonce }, EncryptionScheme::Aes256Gcm { nonce }]
    {
        let parameters = Parameters { kdf: kdf.clone(), encryption };
        let data = parameters.encrypt(PASSPHRASE, &key.to_der()).unwrap();
        let encrypted_data = OctetStringRef::new(&data).unwrap();
        let info =
            EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data };
        let der = info.to_der().unwrap();
        let decode = |passphrase| SigningKey::decode(&der, Some(passphrase), &Runtime::default());
        assert_eq!(decode(PASSPHRASE).unwrap().to_bytes(), key.to_bytes());
        assert_says!(decode(b"wrong"), "passphrase is wrong");
    }
}

#[test]
fn a_passphrase_is_added_and_removed_and_the_rest_of_the_file_stays() {
    let key = key(FORMATS[0]);
    let bundle = format!("{}{}", key.verifying_key().to_pem(), *key.to_pem());
    let saved = as_people_save(&bundle);
    for (i, file) in saved.into_iter().chain([key.to_der().to_vec()]).enumerate() {
        let locked = key.replace_in(&file, Some(b"new")).unwrap();
        assert_eq!(KeyKind::of(&locked).unwrap(), KeyKind::Encrypted);
        let opened = SigningKey::decode(&locked, Some(b"new"), &Runtime::default()).unwrap();
        assert_eq!(opened.to_bytes(), key.to_bytes());
        let plain = key.replace_in(&locked, None).unwrap();
        assert_eq!(SigningKey::from_pem(&plain).unwrap().to_bytes(), key.to_bytes());
        // Lines of another length, and escaped slashes, are the two habits that are not kept.
        assert!(*plain == file || [4, 6].contains(&i), "form {i}");
    }
    assert_says!(key.replace_in(key.to_pem().repeat(2).as_bytes(), None), "several secret keys");
    assert_says!(key.replace_in(&frozen("xmss-mt.key"), None), "no stateless secret key");
}

#[test]
fn a_keyring_gives_every_key_or_says_which_is_wrong() {
    let files = ["slh-dsa.key.pub", "slh-dsa.cert.pem", "gravity.key.pub", "xmss-mt.spki.pem"];
    let texts = files.map(|name| String::from_utf8(frozen(name)).unwrap());
    let keys = texts.each_ref().map(|text| text.parse::<VerifyingKey>().unwrap());
    let ring = texts.join("# the next one\n");
    for saved in as_people_save(&ring) {
        assert_eq!(VerifyingKey::all_from_pem(&saved).unwrap(), keys);
        assert_eq!(KeyKind::all_of(&saved).unwrap().len(), 4);
    }
    let read = |text: String| VerifyingKey::all_from_pem(text);
    assert_says!(
        read(ring.replace("-----BEGIN CERTIFICATE-----", "")),
        "key 2 of the file: its BEGIN"
    );
    assert_says!(read(ring[5..].into()), "key 1 of the file: its BEGIN");
    assert_says!(read(format!("{ring}{}", &texts[0][10..])), "key 5 of the file: its BEGIN");
    assert_says!(read(ring[..ring.len() - 40].into()), "key 4 of the file: the key is cut short");
    assert_says!(
        read(ring.replace("SPHINCS PUBLIC", "RSA PUBLIC")),
        "key 3 of the file: this is PEM"
    );
    assert_says!(read(ring + &key(FORMATS[0]).to_pem()), "key 5 of the file: this is a secret key");
    assert_says!(read(String::new()), "empty");
}

#[test]
fn a_sound_file_is_never_called_damaged() {
    let runtime = &Runtime::default();
    let text = |name| String::from_utf8(frozen(name)).unwrap();
    let encrypted = &frozen("slh-dsa.encrypted.key");
    let with_type = |name, offset_from_end, value| {
        let mut der = binary(frozen(name));
        let offset = der.len() - offset_from_end;
        der[offset] = value;
        VerifyingKey::from_der(&der).map(drop)
    };
    let stale = |new: &str| {
        let directory = tempfile::tempdir().unwrap();
        let path = &directory.path().join("key");
        std::fs::write(path, frozen("lms.encrypted.key")).unwrap();
        let mut key = StatefulKey::open_encrypted(file_store(path), PASSPHRASE, runtime)?;
        key.sign(b"m").unwrap();
        std::fs::write(path, frozen(new)).unwrap();
        std::fs::remove_dir_all(path.with_file_name("record")).unwrap();
        key.sign(b"m").map(drop)
    };
    let shake = "slh-dsa-shake-128f".parse().unwrap();
    let lms_len = VerifyingKey::from_pem(frozen("lms.key.pub")).unwrap().as_bytes().len();
    for (result, words) in [
        (SigningKey::decode(encrypted, Some(b"wrong"), runtime).map(drop), "passphrase is wrong"),
        (
            SigningKey::from_bytes(shake, &key(FORMATS[0]).to_bytes(), runtime).map(drop),
            "not a secret key of",
        ),
        (
            text("slh-dsa.encrypted.key").replace("ENCRYPTED ", "").parse::<SigningKey>().map(drop),
            "labelled",
        ),
        (
            text("slh-dsa.cert.pem")
                .replace("CERTIFICATE", "PUBLIC KEY")
                .parse::<VerifyingKey>()
                .map(drop),
            "labelled",
        ),
        (
            text("gravity.key.pub").replace("PUBLIC", "SECRET").parse::<SigningKey>().map(drop),
            "label of another",
        ),
        (
            text("slh-dsa.key.pub")
                .replacen("\n", "\nComment: ours\n", 1)
                .parse::<VerifyingKey>()
                .map(drop),
            "not base64",
        ),
        // Sets that a later standard may add.
        (with_type("lms.key.pub", lms_len - 7, 99), "unknown"),
        (with_type("xmss-mt.spki.pem", 65, 99), "that we know"),
        (stale("hss.encrypted.key"), "replaced by another"),
        (stale("lms.encrypted.key"), "gone backwards"),
    ] {
        let said = refusal(result);
        assert!(said.contains(words) && !said.contains("damaged"), "{said}");
    }
}
