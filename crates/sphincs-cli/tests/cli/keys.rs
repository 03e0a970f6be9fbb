use crate::support::{FAST, Shell};

#[test]
fn encrypted_keys_take_a_passphrase_from_a_file_or_the_environment() {
    for algorithm in [FAST, "gravity-s"] {
        let shell = Shell::new();
        shell.write("pass", "open sesame\r\nnot this line\n");
        shell.fails(2, "sphincs keygen -o k --encrypt", "--passphrase-file");
        shell.fails(2, "sphincs keygen -o k --passphrase-file pass", "without --encrypt");
        shell.fails(2, "P= sphincs keygen -o k --encrypt --passphrase-env P", "empty");
        shell.ok(&format!("sphincs keygen -a {algorithm} -o k --encrypt --passphrase-file pass"));
        shell.ok(
            "P='open sesame' sphincs sign -k k m --passphrase-env P; sphincs verify -p k.pub m",
        );
        shell.fails(2, "P=other sphincs sign -k k m --passphrase-env P", "passphrase is wrong");
        shell.fails(
            2,
            "sphincs sign -k k m --passphrase-env ABSENT",
            "--passphrase-env names is not set",
        );
        shell.fails(2, "sphincs sign -k k m", "no terminal");
        shell.fails(2, "head -n 3 k | sphincs inspect -", "cut short");
        assert_eq!(shell.json("sphincs inspect k --json")[0]["status"], "encrypted");
        assert_eq!(
            shell.json("sphincs inspect k --json --passphrase-file pass")[0]["algorithm"],
            algorithm
        );
    }
}

#[test]
fn a_stateless_key_need_never_touch_the_disk() {
    let shell = Shell::new();
    shell.ok(r#"key=$(sphincs keygen -o -); echo $key | sphincs sign -k - m; sphincs verify -p <(sphincs pubkey -k - <<< "$key") m"#);
    assert_eq!(shell.listing(), "m m.sig");
}

#[test]
fn one_seed_gives_one_key() {
    let shell = Shell::new();
    shell.write("seed", [7; 64]);
    shell.ok("sphincs keygen -a gravity-s --from-seed seed -o a; sphincs keygen -a gravity-s --from-seed - -o b < seed; cmp a b");
}

#[test]
fn the_wrong_file_for_a_key_is_named() {
    let shell = Shell::with_key(FAST);
    shell.fails(2, "sphincs sign -k k.pub m", "this is a public key; `sign` needs the secret one");
    shell.fails(2, "sphincs verify -p k m", "this is a secret key");
    shell.fails(2, "sphincs sign -k m m", "not a key file");
    shell.fails(2, "sphincs sign -k absent m", "absent: No such file");
    shell.fails(2, "sphincs pubkey -k k --raw > raw; sphincs verify -p raw m", "with -a");
    shell.fails(2, "sphincs verify -p m m -a gravity-s", "has 32 bytes");
    shell.fails(
        2,
        "sed '1d;$d' k.pub | base64 -d > der; echo >> der; sphincs verify -p der m",
        "der: this public key in DER has 1 extra byte",
    );
    shell.fails(2, "sphincs verify -p der m -a slh-dsa-sha2-128f", "1 extra byte");
    shell.fails(2, "truncate -s 1T huge; sphincs sign -k huge m", "16 MiB");
    shell.fails(2, "sphincs inspect /dev/zero", "16 MiB");
}

#[test]
fn a_damaged_secret_key_is_an_error_and_signs_nothing() {
    for algorithm in [FAST, "sphincs-256-haraka", "gravity-s"] {
        let shell = Shell::with_key(algorithm);
        shell.fails(2, "sed -i '3y/ABCDEFGHIJKLMabcdefghijklm/BCDEFGHIJKLMAbcdefghijklma/' k; sphincs sign -k k m", "damaged");
        shell.fails(2, "sphincs inspect k", "damaged");
        assert_eq!(shell.listing(), "k k.pub m");
    }
}

#[test]
fn inspect_shows_one_fingerprint_for_both_halves_and_no_secret() {
    let shell = Shell::with_key(FAST);
    let both = shell.json("sphincs inspect k --json; sphincs inspect k.pub --json");
    let digest = shell.ok("sed '1d;$d' k.pub | base64 -d | sha256sum").stdout;
    assert!(both.iter().all(|key| key["fingerprint"] == format!("sha256:{}", &digest[..64])));
    assert_eq!([&both[0]["kind"], &both[1]["kind"]], ["secret key", "public key"]);
    let [secret, public] =
        ["k", "k.pub"].map(|file| shell.ok(&format!("sphincs inspect {file} | tail -n +2")).stdout);
    assert_eq!(secret, public);
}

#[test]
fn small_allowances_and_custom_sets_are_announced() {
    for (algorithm, words) in [
        ("gravity-s", "only 1,024 signatures"),
        ("custom-sha2-n16-h8-d2-a8-k30-w4-q8", "non-standard"),
    ] {
        let shell = Shell::new();
        assert!(shell.ok(&format!("sphincs keygen -a {algorithm} -o k")).stderr.contains(words));
        assert!(shell.ok("sphincs inspect k.pub").stdout.contains(words));
    }
}
