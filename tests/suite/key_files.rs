use sphincs::{ErrorKind, KeyKind, Runtime, Signer, SigningKey, VerifyingKey};
use sphincs_tests::{PASSPHRASE, frozen};

use crate::support::{assert_says, bytes, is_valid, key, name, vectors};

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
        let (public, runtime) = (key.verifying_key(), &Runtime::default());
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
    let (cut_short, public) = (&key.to_pem()[..60], key.verifying_key().to_pem());
    for file in [cut_short.to_owned(), format!("{cut_short}{public}")] {
        assert_eq!(KeyKind::of(file.as_bytes()).unwrap(), KeyKind::Secret);
        assert_eq!(SigningKey::from_pem(&file).unwrap_err().kind(), ErrorKind::MalformedKey);
    }
    assert_eq!(KeyKind::of(&public.as_bytes()[..60]).unwrap(), KeyKind::Public);
}

#[test]
fn keys_are_read_as_people_save_them() {
    for key in [FORMATS[0], FORMATS[2]].map(key) {
        let (pem, public) = (key.to_pem().to_string(), key.verifying_key().to_pem());
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{pem}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        let texts = [
            pem.replace('\n', "\r\n"),
            format!("\u{feff}{pem}"),
            format!("0 our key, für später:\n\n{pem}\nregards"),
            pem.replace('\n', "\n\t  "),
            pem.replace('\n', "")
                .as_bytes()
                .chunks(19)
                .map(String::from_utf8_lossy)
                .collect::<Vec<_>>()
                .join("\n"),
            pem.replace('\n', " "),
            format!("KEY=\"{}\"", pem.replace('\n', "\\n").replace('/', "\\/")),
            pem.trim_end().to_owned(),
            format!("{public}{pem}"),
        ];
        for saved in texts
            .map(String::into_bytes)
            .into_iter()
            .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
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
    assert_says!(SigningKey::from_pem(pem.replace("PRIVATE KEY", "CERTIFICATE")), "CERTIFICATE");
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
