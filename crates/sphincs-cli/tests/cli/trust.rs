//! Several trusted keys, and certificates in place of keys.

use crate::support::{FAST, STATEFUL, Shell};

/// Has the keys `a`, `b` and `x`, which is stateful, and `ring` with all three.
fn three_keys() -> Shell {
    let shell = Shell::new();
    shell.ok(&format!(
        "sphincs keygen -a {FAST} -o a; sphincs keygen -a {FAST} -o b; sphincs keygen -a {STATEFUL} -o x
        cat a.pub x.pub b.pub > ring"
    ));
    shell
}

fn line(shell: &Shell, file: &str, key: &str) -> String {
    format!("{file}: OK, signed by {}\n", fingerprints(shell, &format!("{key}.pub"))[0])
}

#[test]
fn each_good_line_names_the_key_that_signed() {
    let shell = three_keys();
    shell.ok("head -c 300000 /dev/zero > large; cp m n; cp m o
        sphincs sign -k b m large; sphincs sign -k x n; sphincs sign -k a o");
    let lines = [("m", "b"), ("n", "x"), ("large", "b"), ("o", "a")];
    let expected = lines.map(|(file, key)| line(&shell, file, key)).concat();
    for keys in ["--keyring ring", "-p a.pub -p b.pub -p x.pub", "-p b.pub --keyring ring"] {
        assert_eq!(shell.ok(&format!("sphincs verify {keys} m n large o")).stdout, expected);
    }
    let piped = shell.ok("cat large | TMPDIR=/absent sphincs verify --keyring ring - -s large.sig");
    assert_eq!(piped.stdout, line(&shell, "-", "b"));
    assert_eq!(shell.ok("sphincs verify -p b.pub m").stdout, "m: OK\n");
}

#[test]
fn a_failure_says_how_many_keys_were_tried_and_mentions_those_that_were_not() {
    let shell = three_keys();
    shell.ok("sphincs sign -k b m");
    shell.fails(
        1,
        "sphincs verify -p ring m",
        "ring holds 3 keys, and -p takes only one: --keyring",
    );
    shell.fails(
        1,
        "sphincs verify -p x.pub -p a.pub -p a.pub m",
        "m: the signature is not valid under any of the 2 keys",
    );
    shell.fails(1, "sphincs verify --keyring ring m -s m", "m: none of the 3 keys fits");
    shell.fails(
        2,
        "cat ring b > mixed; sphincs verify --keyring mixed m",
        "mixed: key 4 of the file: this is a secret key",
    );
    shell.fails(
        2,
        &format!("sphincs verify --keyring ring -a {FAST} m"),
        "ring: this is a key of xmssmt",
    );
    shell.fails(2, "sphincs verify --keyring - -p - m < ring", "only one input");
}

#[test]
fn a_key_that_lacks_an_option_never_verifies_without_it() {
    let shell = three_keys();
    shell.ok("sphincs sign -k b m --context v2; sphincs verify --keyring ring m --context v2");
    shell.fails(
        1,
        "sphincs sign -k x m; sphincs verify --keyring ring m --context v2",
        "none of the 2 keys",
    );
    shell.fails(2, "sphincs verify --keyring x.pub m --context v2", "takes no context");
}

#[test]
fn gravity_forms_find_their_key_among_others() {
    let shell = Shell::with_key("gravity-s");
    let keys = r#"-p "$FROZEN/slh-dsa.key.pub" -p k.pub -p "$FROZEN/gravity.key.pub""#;
    for form in ["batch", "padded"] {
        shell.ok(&format!(
            r#"cat "$FROZEN/message" | sphincs verify {keys} - --{form} -s "$FROZEN/gravity.{form}.sig""#
        ));
    }
}

#[test]
fn a_certificate_serves_as_its_key_and_says_what_was_not_checked() {
    let shell = Shell::new();
    shell.ok(r#"cp "$FROZEN/slh-dsa.cert.pem" pem; sed '1d;$d' pem | base64 -d > der
        sphincs sign -k "$FROZEN/slh-dsa.key" m"#);
    for keys in ["-p pem", "-p der", "--keyring pem", "--keyring der"] {
        assert!(
            shell.ok(&format!("sphincs verify -q {keys} m")).stderr.contains("chain and dates")
        );
    }
    shell.ok(r#"sphincs pubkey -k der | cmp - "$FROZEN/slh-dsa.key.pub""#);
    let facts = &shell.json("sphincs inspect pem --json")[0];
    assert!(
        facts["kind"] == "certificate" && facts["warnings"].to_string().contains("chain and dates")
    );
    shell.fails(2, "sphincs sign -k pem m", "this is a certificate; `sign` needs the secret key");
    shell.fails(2, r#"sphincs sign -k "$FROZEN/slh-dsa.key" m -o der"#, "will not be replaced");
}

#[test]
fn spki_is_the_standard_form_where_there_is_one() {
    let shell = Shell::with_format_1_key();
    shell.ok(r#"sphincs pubkey -k k --spki | tee spki | cmp - "$FROZEN/xmss-mt.spki.pem"
        sphincs sign -k k m; sphincs verify -p spki m; sphincs pubkey -k spki | cmp - k.pub
        sphincs pubkey -k "$FROZEN/slh-dsa.key" --spki | cmp - "$FROZEN/slh-dsa.key.pub""#);
    shell.fails(
        2,
        r#"sphincs pubkey -k "$FROZEN/gravity.key" --spki"#,
        "no standard gives gravity-s",
    );
}

fn fingerprints(shell: &Shell, file: &str) -> Vec<String> {
    let keys = shell.json(&format!("sphincs inspect {file} --json"));
    keys.iter().map(|key| key["fingerprint"].as_str().unwrap().into()).collect()
}

#[test]
fn inspect_shows_exactly_the_keys_that_verify_trusts() {
    let shell = three_keys();
    let [a, x, b] = ["a", "x", "b"].map(|key| fingerprints(&shell, key).remove(0));
    assert_eq!(fingerprints(&shell, "ring"), [&*a, &x, &b]);
    assert_eq!(shell.ok("sphincs inspect ring | grep -c ^fingerprint").stdout, "3\n");
    shell.ok("sphincs sign -k a m");
    for revoked in ["sed '1s/^/#/' a.pub", "echo \\# revoked: $(cat a.pub)", "sed 's/^/# /' a.pub"]
    {
        shell.ok(&format!("{{ {revoked}; cat x.pub b.pub; }} > ring"));
        assert_eq!(fingerprints(&shell, "ring"), [&*x, &b]);
        shell.fails(1, "sphincs verify --keyring ring m", "in ring, 1 key is commented out");
        shell.fails(1, "sphincs verify -p ring m", "ring holds 2 keys");
    }
    shell.ok("{ cat a.pub; sed 's/-----/—–/g' b.pub; } > ring");
    for command in ["inspect ring", "verify --keyring ring m"] {
        shell.fails(2, &format!("sphincs {command}"), "ring: key 2 of the file: its BEGIN line");
    }
}

#[test]
fn inspect_shows_a_raw_key_that_is_named() {
    let shell = three_keys();
    shell.ok("sphincs pubkey -k a --raw > raw");
    for file in ["raw", "a", "a.pub"] {
        assert_eq!(fingerprints(&shell, &format!("{file} -a {FAST}")), fingerprints(&shell, "a"));
    }
    shell.fails(2, "sphincs inspect raw", "name its algorithm with -a");
    for file in ["a", "ring"] {
        shell.fails(2, &format!("sphincs inspect {file} -a gravity-s"), "not of gravity-s");
    }
}

#[test]
fn a_wrong_key_is_named_by_the_fingerprint_that_keygen_printed() {
    let shell = three_keys();
    let made = shell.ok(&format!("sphincs keygen -a {FAST} -o k")).stderr;
    let [k, a, x] = ["k", "a", "x"].map(|key| fingerprints(&shell, key).remove(0));
    assert!(made.contains(&k), "{made}");
    shell.fails(1, "sphincs sign -k b m; sphincs verify -p k.pub m", "another key may have signed");
    shell.fails(1, "sphincs verify -p k.pub m", &format!("tried {k}\n"));
    shell.fails(1, "sphincs verify -p x.pub m", &format!("tried {x}\n"));
    shell.fails(1, "sphincs verify -p a.pub -p x.pub m", &format!("tried {a}, {x}\n"));
}

#[test]
fn a_pinned_set_of_hss_means_every_level() {
    let shell = Shell::with_key("hss-sha256-n32-h5-w4-h5-w2");
    shell.ok("cp m n; sphincs sign -k k m n; sphincs pubkey -k k --raw > raw");
    for arguments in [
        "verify -p k.pub m",
        "verify -p raw m n",
        "verify --keyring k.pub m",
        "inspect m.sig -p raw",
    ] {
        let pinned = format!("sphincs {arguments} -a hss-sha256-n32-h5-w4");
        shell.ok(&format!("{pinned}-h5-w2; {pinned}-l2"));
        shell.fails(1, &format!("{pinned}-h10-w8"), "not of hss-sha256-n32-h5-w4-h10-w8");
    }
}
