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
    let facts = shell.json(&format!("sphincs inspect {key}.pub --json"));
    format!("{file}: OK, signed by {}\n", facts[0]["fingerprint"].as_str().unwrap())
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
