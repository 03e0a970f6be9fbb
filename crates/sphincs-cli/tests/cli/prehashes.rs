//! Pre-hashes that only verify, and one that many keys share.

use serde_json::Value;
use sphincs::{Algorithm, VerifyingKey};

use crate::support::{FAST, Shell};

/// In the order of NIST's object identifiers.
const PREHASHES: &str = "sha2-256 sha2-384 sha2-512 sha2-224 sha2-512/224 sha2-512/256 \
                         sha3-224 sha3-256 sha3-384 sha3-512 shake-128 shake-256";

/// Signs as another program may, by algorithm 23 of FIPS 205, with each set whose name ends in `size`.
fn assert_every_prehash_verifies(size: char) {
    let shell = Shell::new();
    for algorithm in Algorithm::all().take(12).filter(|set| set.to_string().ends_with(size)) {
        let key = sphincs::SigningKey::generate(algorithm).unwrap();
        shell.write("k.pub", key.verifying_key().to_pem());
        for (arc, hash) in (1..).zip(PREHASHES.split(' ')) {
            let digest = hash.parse::<sphincs::Prehash>().unwrap().digest(&b"message"[..]).unwrap();
            let encoded =
                [&[1, 0, 6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc], &digest[..]].concat();
            let internal = sphincs::hidden::internal_interface(Default::default());
            shell.write("m.sig", key.sign_with(&encoded, &internal).unwrap());
            let verify = format!("sphincs verify -p k.pub --prehash {hash} -s m.sig");
            let said = shell.ok(&format!("{verify} m; {verify} --digest {}", hex::encode(&digest)));
            let is_short = digest.len() < algorithm.public_key_len();
            assert_eq!(said.stderr.contains("is weaker than"), is_short, "{algorithm}, {hash}");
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

#[test]
#[ignore = "needs NIST's vectors"]
fn slow_each_verdict_on_a_prehash_is_nists() {
    let folder = std::env::var("SPHINCS_ACVP").expect("SPHINCS_ACVP must name NIST's vectors");
    let file = std::fs::read(format!("{folder}/sigVer.json")).unwrap();
    let file: Value = serde_json::from_slice(&file).unwrap();
    let cases = file["tests"].as_array().unwrap().iter();
    let cases = Vec::from_iter(cases.filter(|case| case["interface"] == "preHash"));
    assert!(!cases.is_empty());
    let shell = Shell::new();
    for case in cases {
        let text = |field: &str| case[field].as_str().unwrap();
        for field in ["pk", "message", "signature"] {
            shell.write(field, hex::decode(text(field)).unwrap());
        }
        let verify = format!(
            "sphincs verify -p pk -a {} message -s signature --prehash {} --context-hex '{}'",
            text("parameterSet"),
            text("hashAlg"),
            text("context")
        );
        shell.fails((case["testPassed"] == false).into(), &verify, "");
    }
}

#[test]
fn a_keyring_computes_a_prehash_once() {
    let shell = Shell::with_key(FAST);
    let other =
        |i: u16| VerifyingKey::from_bytes(FAST.parse().unwrap(), &i.to_be_bytes().repeat(16));
    shell.write("ring", String::from_iter((0..2000).map(|i| other(i).unwrap().to_pem())));
    // Once for each key would be a terabyte.
    shell
        .ok("cat k.pub >> ring; truncate -s 512M large; sphincs sign -k k large --prehash sha2-256
              ulimit -t 60; sphincs verify --keyring ring large --prehash sha2-256");
}
