//! `verify --ca`, on a root, an intermediate and a signer that OpenSSL made.

use serde_json::json;

use crate::support::Shell;

/// Has `root.pem`, `chain.pem` and `expired.pem`, and their signer's key `k`, which has signed `m`.
fn shell() -> Shell {
    let shell = Shell::new();
    shell.ok(r#"cp "$FROZEN"/../vectors/chain/* .; install -m 600 "$FROZEN/slh-dsa.key" k
        sphincs pubkey -k k > k.pub; sphincs sign -k k m"#);
    shell
}

#[test]
fn a_sound_chain_verifies_without_a_warning() {
    let shell = shell();
    let output = shell.ok("sphincs verify --ca root.pem -p chain.pem m");
    assert_eq!([output.stdout, output.stderr], ["m: OK\n", ""]);
    assert!(shell.ok("sphincs verify -p chain.pem m").stderr.contains("verify --ca ROOTS"));
    let object = &shell.json("sphincs verify --ca - -p chain.pem m --json < root.pem")[0];
    assert_eq!([&object["valid"], &object["warnings"]], [&json!(true), &json!([])]);
    shell.fails(
        2,
        "sphincs verify --ca root.pem -p chain.pem m -a slh-dsa-shake-256s",
        "shake-256s",
    );
    shell.fails(1, "echo >> m; sphincs verify --ca root.pem -p chain.pem m", "does not match");
}

#[test]
fn a_chain_that_fails_fails_all_that_it_was_given_for() {
    let shell = shell();
    shell.ok("cp m n; cp m.sig n.sig; sphincs sign -k k --manifest SUMS m n");
    let listed = shell.ok("sphincs verify --ca root.pem -p chain.pem --manifest SUMS").stdout;
    assert_eq!(listed, "SUMS: OK\nm: OK\nn: OK\n");

    let cause = r#"expired.pem: certificate 1 of the chain ("CN=signer"): it expired at 2021-01-01T00:00:00Z"#;
    let verify = |rest: &str| {
        let output =
            shell.fails(1, &format!("sphincs verify --ca root.pem -p expired.pem {rest}"), cause);
        assert_eq!(output.stderr.lines().count(), 1);
        output.stdout
    };
    assert_eq!(verify("m n"), "m: FAILED\nn: FAILED\n");
    assert_eq!(verify("-p chain.pem m"), "m: FAILED\n");
    assert_eq!(verify("--manifest SUMS"), "SUMS: FAILED\n");
    let digest = format!("--prehash sha2-256 --digest {:064} -s m.sig", 0);
    assert_eq!(verify(&digest), "the digest: FAILED\n");
    let object: serde_json::Value = serde_json::from_str(&verify("m --json")).unwrap();
    assert_eq!([&object["valid"], &object["error"]], [&json!(false), &json!(cause)]);
}

#[test]
fn no_key_gets_past_the_roots_unchecked() {
    let shell = shell();
    shell.ok(
        "cat chain.pem k.pub > mixed; sphincs pubkey -k k --raw > raw; head -c 900 root.pem > cut",
    );
    for (flags, words) in [
        ("root.pem -p k.pub", "k.pub: entry 1 of the chain: this is a public key"),
        ("root.pem -p chain.pem -p k.pub", "k.pub: entry 1"),
        ("root.pem -p mixed", "mixed: entry 3"),
        ("root.pem -p raw -a slh-dsa-sha2-128f", "raw: "),
        ("root.pem --keyring chain.pem", "--ca cannot check a keyring"),
        ("root.pem -p chain.pem --keyring k.pub", "--ca cannot check a keyring"),
        ("k.pub -p chain.pem", "k.pub: entry 1 of the roots"),
        ("cut -p chain.pem", "cut: entry 1 of the roots: the key is cut short"),
        ("absent -p chain.pem", "absent: "),
        ("/dev/zero -p chain.pem", "over 16 MiB"),
        ("- -p -", "only one input"),
    ] {
        assert_eq!(shell.fails(2, &format!("sphincs verify m --ca {flags}"), words).stdout, "");
    }
}
