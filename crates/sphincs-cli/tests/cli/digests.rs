//! `--digest`, and keys that are bound to a pre-hash.

use crate::support::{FAST, STATEFUL, Shell};

const DIGEST: &str = "--digest $(sha256sum m | cut -c-64)";

#[test]
fn a_digest_stands_for_its_file() {
    let shell = Shell::with_key(FAST);
    let options = "--prehash sha2-256 --context v2";
    shell.ok(&format!(
        "sphincs sign -k k m {options} --deterministic
        sphincs sign -k k {DIGEST} {options} --deterministic | cmp - m.sig"
    ));
    let verify = format!("sphincs verify -p k.pub {DIGEST} {options} -s m.sig");
    assert_eq!(shell.ok(&verify).stdout, "the digest: OK\n");
    shell.fails(1, &format!("echo more >> m; {verify}"), "does not match");
}

#[test]
fn a_digest_that_cannot_be_used_is_refused() {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!("sphincs sign -k k m; sphincs keygen -a {STATEFUL} -o x"));
    for command in ["sign -k k -o out", "verify -p k.pub -s m.sig"] {
        let fails = |rest: &str, words| shell.fails(2, &format!("sphincs {command} {rest}"), words);
        fails(DIGEST, "--prehash");
        fails(&format!("{DIGEST} --prehash sha2-512"), "has 64 bytes, not 32");
        fails(&format!("{DIGEST} --prehash sha2-256 m"), "cannot be used with");
        fails("--digest xyz --prehash sha2-256", "hex digits");
    }
    shell.fails(2, &format!("sphincs sign -k x {DIGEST}"), "needs an SLH-DSA key");
    shell.fails(2, &format!("sphincs verify -p k.pub {DIGEST} --prehash sha2-256"), "needs -s SIG");
    assert!(!shell.path("out").exists());
}

#[test]
fn a_bound_key_needs_no_flag_and_takes_no_other_hash() {
    let shell = Shell::with_key("hash-slh-dsa-sha2-128f");
    shell.ok(&format!(
        "cat m | TMPDIR=/absent sphincs sign -k k - -o m.sig; sphincs verify -p k.pub {DIGEST} -s m.sig
        sphincs sign -k k {DIGEST} -o m.sig; sphincs verify -p k.pub m --prehash sha2-256
        sphincs pubkey -k k --raw | sphincs verify -p - -a {FAST} m --prehash sha2-256"
    ));
    shell.fails(2, "sphincs sign -k k m --prehash sha2-512", "bound to the pre-hash sha2-256");
    assert_eq!(shell.json("sphincs inspect k.pub --json")[0]["prehash"], "sha2-256");
}
