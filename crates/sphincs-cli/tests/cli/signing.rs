use crate::support::{FAST, STATEFUL, Shell};

#[test]
fn every_family_signs_and_verifies_files_empty_ones_and_pipes() {
    let custom = "custom-sha2-n16-h8-d2-a8-k30-w4-q8";
    for algorithm in [
        FAST,
        "sphincs-256-haraka",
        "sphincs-plus-haraka-128f-simple",
        custom,
        "gravity-s",
        "xmssmt-sha2-20-4-256",
    ] {
        let shell = Shell::with_key(algorithm);
        shell.ok(": > empty; sphincs sign -k k m empty --deterministic");
        assert_eq!(shell.ok("sphincs verify -p k.pub m empty").stdout, "m: OK\nempty: OK\n");
        shell.ok("cat m | sphincs sign -k k - --redundant | sphincs verify -p k.pub m -s -");
        shell.ok("cat m | sphincs sign -k k - | sphincs verify -p k.pub m -s -");
        shell.ok("sphincs sign -k k <(cat m) -o piped; cat m | sphincs verify -p k.pub - -s piped");
        shell.fails(1, "sphincs verify -p k.pub empty -s m.sig", "does not match");
        shell.ok(&format!("sphincs pubkey -k k | cmp - k.pub; sphincs pubkey -k k --raw > raw; sphincs verify -p raw -a {algorithm} m"));
    }
}

#[test]
fn the_default_is_slh_dsa_and_keygen_says_what_comes_next() {
    let shell = Shell::new();
    assert!(
        shell
            .ok("sphincs keygen -o 'my key'")
            .stderr
            .contains("sphincs verify -p 'my key.pub' FILE")
    );
    assert_eq!(shell.json("sphincs inspect 'my key' --json")[0]["algorithm"], "slh-dsa-sha2-128s");
    assert_eq!(shell.ok("ls -l 'my key' | cut -c1-10").stdout, "-rw-------\n");
    let quiet =
        shell.ok("sphincs -q keygen -o k; sphincs sign -qk k m; sphincs verify -qp k.pub m");
    assert_eq!(quiet.stdout + &quiet.stderr, "");
}

#[test]
fn a_failed_verify_says_what_it_can() {
    let shell = Shell::with_key(FAST);
    shell.ok("sphincs sign -k k m --context v2 --prehash SHA2_512; sphincs verify -p k.pub m --context-hex 7632 --prehash sha2-512");
    shell.fails(1, "sphincs verify -p k.pub m --context v3", "context \"v3\" and no pre-hash");
    shell.fails(
        1,
        "head -c 7856 m.sig > short; sphincs verify -p k.pub m -s short",
        "the length for slh-dsa-sha2-128s",
    );
    shell.fails(
        1,
        "sphincs verify -p k.pub m -s short",
        "short: the signature has the wrong length",
    );
    shell.fails(1, "timeout 60 sphincs verify -p k.pub /dev/zero -s short", "wrong length");
    shell.fails(1, ": > none; sphincs verify -p k.pub m -s none", "wrong length: 0 bytes");
    shell.fails(1, "truncate -s 1T huge; sphincs verify -p k.pub m -s huge", "16 MiB");
    shell.fails(1, "sphincs keygen -qo other -a slh-dsa-sha2-128f; sphincs sign -k k m; sphincs verify -p other.pub m", "does not match");
    shell.fails(2, "sphincs verify -p k.pub m -s absent", "absent: No such file");
    shell.fails(2, "sphincs verify -p k.pub . -s m.sig", "directory");
}

#[test]
fn signatures_are_also_read_as_text() {
    let shell = Shell::with_key(FAST);
    shell.ok("sphincs sign -k k m");
    for encode in [
        "base64",
        "base64 -w0 | tr -d = | tr +/ -_",
        "base64 | sed 's/$/\\r/' | iconv -t UTF-16",
        "od -An -vtx1",
    ] {
        shell.ok(&format!("cat m.sig | {encode} > text; sphincs verify -p k.pub m -s text"));
    }
}

#[test]
fn one_failure_does_not_stop_the_other_files() {
    let shell = Shell::with_key(FAST);
    let signed = shell.fails(2, "cp m n; sphincs sign -k k m absent n", "absent: No such file");
    assert_eq!(signed.stdout, "m: signed, m.sig\nn: signed, n.sig\n");
    assert_eq!(
        shell.fails(1, "echo >> m; sphincs verify -p k.pub m n", "m: ").stdout,
        "m: FAILED\nn: OK\n"
    );
    shell.fails(2, "sphincs verify -p k.pub absent m n", "absent");
}

#[test]
fn wrong_usage_is_status_2() {
    let shell = Shell::with_key("sphincs-256-haraka");
    for (script, words) in [
        ("sphincs sign -k k m --context c", "takes no context"),
        ("sphincs sign -k k m --batch", "only Gravity"),
        ("sphincs verify -p k.pub m -s m --batch", "k.pub: sphincs-256-haraka has no batch"),
        ("sphincs sign -k k m m -o s", "single file"),
        ("sphincs sign -k - -", "only one input"),
        ("sphincs verify -p k.pub -", "needs -s"),
        ("sphincs verify -p k.pub m -a gravity-s", "not of gravity-s"),
        ("sphincs keygen -o n -a slh-dsa-sha2-128", "did you mean"),
        (
            "sphincs keygen -o n --from-seed m",
            "m: a seed for slh-dsa-sha2-128s has 48 bytes, not 7",
        ),
        ("sphincs keygen -o n --threads 0", "--threads"),
        ("SPHINCS_BACKEND=turbo sphincs sign -k k m", "unknown back end"),
        (
            "sphincs keygen -qo n -a slh-dsa-sha2-256f; sphincs sign -k n m --prehash sha2-256",
            "too short",
        ),
    ] {
        shell.fails(2, script, words);
    }
    assert_eq!(shell.listing(), "k k.pub m n n.pub");
}

#[test]
fn threads_and_back_ends_change_no_byte() {
    let shell = Shell::with_key(FAST);
    shell.ok("sphincs sign -k k m --deterministic --threads 3; sphincs sign -k k m --deterministic --threads 1 --backend portable -o - | cmp - m.sig");
}

#[test]
fn a_batch_gives_each_file_a_signature_that_verifies_alone() {
    let shell = Shell::with_key("gravity-s");
    shell.fails(2, "echo 1 > a; echo 2 > b; sphincs sign -k k --batch a absent b m", "absent");
    shell.ok("sphincs verify -p k.pub --batch b; sphincs verify -p k.pub --batch m a");
    shell.fails(1, "sphincs verify -p k.pub --batch a -s b.sig", "does not match");
    shell.fails(1, "sphincs verify -p k.pub a", "needs --batch");
    shell.ok("cp a.sig once; sphincs sign -k k --batch --redundant a b m; cmp a.sig once");
    shell.fails(
        1,
        "truncate -s -1 a.sig; sphincs verify -p k.pub --batch a",
        "a.sig: the signature has the wrong length",
    );
}

#[test]
fn the_padded_form_is_read_only_when_asked_for() {
    let shell = Shell::with_key("gravity-s");
    shell.ok("sphincs sign -k k m");
    shell.write(
        "padded",
        sphincs::Signature::from(shell.read("m.sig"))
            .to_padded("gravity-s".parse().unwrap())
            .unwrap(),
    );
    shell.ok("sphincs verify -p k.pub m -s padded --padded");
    shell.fails(1, "sphincs verify -p k.pub m -s padded", "needs --padded");
    shell.fails(1, "sphincs verify -p k.pub m --padded", "wrong length");
}

#[test]
fn the_padded_form_is_written_as_the_authors_have_it() {
    let shell = Shell::with_key("custom-gravity-k33-h2-d2-c1-q4");
    shell.ok(r#"sphincs sign -k "$FROZEN/gravity.key" --padded "$FROZEN/message" -o - | cmp - "$FROZEN/gravity.padded.sig""#);
    shell.ok("mkdir d; for i in 1 2 3 4 5 6; do echo $i > d/$i; done; sphincs sign -k k --padded --threads 2 d/*");
    shell.ok("sphincs verify -p k.pub --padded d/*; sphincs inspect d/1.sig -p k.pub");
    shell.ok("for again in 1 2; do sphincs sign -k k --padded --manifest SUMS d -o d/all; done");
    shell.ok("sphincs verify -p k.pub --padded --manifest SUMS -s d/all");
    shell.fails(2, "sphincs sign -k k --padded --batch m", "cannot be used with");
    let huge = "sphincs keygen -qo huge -a custom-gravity-k40000-h1-d1-c0-q0";
    shell.fails(2, &format!("{huge}; sphincs sign -k huge --padded m"), "over 16 MiB");
    shell.ok("sphincs sign -k huge m; sphincs verify -p huge.pub m");
}

#[test]
fn a_stateful_key_spends_no_index_on_a_form_that_it_lacks() {
    let shell = Shell::with_key(STATEFUL);
    shell.fails(2, "cp k before; sphincs sign -k k --padded m", "has no padded form");
    shell.ok("cmp k before; test ! -e m.sig");
}

#[test]
fn a_files_name_cannot_forge_a_line() {
    let shell = Shell::with_key(FAST);
    let output = shell.fails(
        1,
        r"cp m $'a: OK\n\e[2Kb'; sphincs verify -p k.pub -s m -- a*",
        "wrong length",
    );
    assert_eq!(output.stdout, "a: OK\\n\\u{1b}[2Kb: FAILED\n");
    assert!(!output.stderr.contains('\x1b'));
}

#[test]
fn a_glob_may_bring_the_signatures_along() {
    let shell = Shell::with_key(FAST);
    shell.ok("mkdir d; cp m d/a; cp m d/b; cp m d/lone.sig; sphincs sign -k k d/*; sphincs sign -k k d/*");
    assert_eq!(shell.ok("ls d | xargs").stdout, "a a.sig b b.sig lone.sig lone.sig.sig\n");
    assert_eq!(
        shell.ok("sphincs verify -p k.pub d/*").stdout,
        "d/a: OK\nd/b: OK\nd/lone.sig: OK\n"
    );
}

#[test]
fn an_algorithm_may_be_spelt_as_in_its_standard() {
    let shell = Shell::with_key("XMSSMT-SHA2_20/4_256");
    assert_eq!(shell.json("sphincs inspect k --json")[0]["algorithm"], "xmssmt-sha2-20-4-256");
    let output = shell.fails(2, "sphincs keygen -o n -a lms", "unknown algorithm \"lms\"");
    assert!(!output.stderr.contains("did you mean"));
}
