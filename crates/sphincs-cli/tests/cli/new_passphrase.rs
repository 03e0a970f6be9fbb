//! The `passphrase` command.

use crate::support::{FAST, LMS, NOBODY, STATEFUL, Shell};

const ADD: &str = "A=one sphincs passphrase -k k --new-passphrase-env A";

#[test]
fn a_passphrase_is_added_changed_and_removed() {
    for algorithm in [FAST, "gravity-s"] {
        let shell = Shell::with_key(algorithm);
        let plain = shell.read("k");
        shell.write("two", "two\r\n");
        assert_eq!(shell.ok(ADD).stdout, "k: passphrase added\n");
        shell.fails(2, "sphincs sign -k k m", "no terminal");
        shell.ok("A=one sphincs passphrase -k k --passphrase-env A --new-passphrase-file two");
        shell.fails(2, "A=one sphincs sign -k k m --passphrase-env A", "passphrase is wrong");
        shell.ok("sphincs passphrase -k k --passphrase-file two --remove");
        assert_eq!(shell.read("k"), plain);
        assert_eq!(shell.ok("stat -c %a k").stdout, "600\n");
        assert_eq!(shell.listing(), "k k.pub m two");
    }
}

#[test]
fn the_file_keeps_its_other_contents_its_link_and_its_owner() {
    let shell = Shell::with_key(FAST);
    shell.ok(r#"{ echo '# ours'; cat "$FROZEN/slh-dsa.cert.pem" k; } | sed 's/$/\r/' > real
        ln -sf real k; chmod 644 real"#);
    if shell.is_root() {
        shell.ok(&format!("chown {NOBODY} real"));
    }
    let before = shell.read("real");
    let owner = shell.ok("stat -c %u real").stdout;
    assert_eq!(
        shell.ok(&format!("{ADD} -q; grep -c ENCRYPTED real; stat -c %a real")).stdout,
        "2\n640\n"
    );
    shell.ok("A=one sphincs passphrase -k k --passphrase-env A --remove; test -L k");
    assert_eq!(shell.read("real"), before);
    assert_eq!(shell.ok("stat -c '%a %u' real").stdout, format!("600 {owner}"));
}

#[test]
fn a_piped_key_goes_to_standard_output() {
    Shell::with_key(FAST).ok("export A=one
        sphincs passphrase -k - --new-passphrase-env A < k | tee locked |
            sphincs passphrase -k - --passphrase-env A --remove | cmp - k
        grep -q ENCRYPTED locked");
}

#[test]
fn a_refusal_leaves_the_key_as_it_was() {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!(
        "sphincs keygen -a {STATEFUL} -o x; cat k k > twice; cat x k > mixed; cp k plain; {ADD}"
    ));
    let before = shell.ok("sha256sum *").stdout;
    let old = "-k k --passphrase-env A";
    for (arguments, words) in [
        ("-k k --passphrase-env B --remove", "passphrase is wrong"),
        (old, "use --new-passphrase-file or --new-passphrase-env"),
        (&format!("{old} --new-passphrase-env EMPTY"), "empty"),
        (&format!("{old} --new-passphrase-env UNSET"), "--new-passphrase-env names is not set"),
        (&format!("{old} --new-passphrase-env B --remove"), "cannot be used with"),
        ("-k plain --passphrase-env A", "has no passphrase yet"),
        ("-k - --new-passphrase-env B < x", "cannot come from a pipe"),
        ("-k k.pub --new-passphrase-env B", "no secret key"),
        ("-k twice --new-passphrase-env B", "several secret keys"),
        ("-k mixed --new-passphrase-env B", "several secret keys"),
        ("-k <(cat plain) --new-passphrase-env B", "not a regular file"),
    ] {
        shell.fails(2, &format!("A=one B=two EMPTY= sphincs passphrase {arguments}"), words);
    }
    let change = format!("A=one sphincs passphrase {old} --remove");
    shell.fails(2, &format!("ulimit -f 0; {change}"), "too large");
    shell.fails(2, &format!("ln k .other; {change}"), "hard links");
    assert_eq!(shell.ok("sha256sum *").stdout, before);
    let slip = "sphincs passphrase -k plain --new-passphrase-file hunter2";
    assert!(!shell.fails(2, slip, "the file of --new-passphrase-file").stderr.contains("hunter2"));
}

#[test]
fn a_key_that_is_replaced_meanwhile_is_not_overwritten() {
    let shell = Shell::with_key(FAST);
    // The pipe opens only once the old key has been read.
    let script = format!(
        "mkfifo new; sphincs passphrase -k k --new-passphrase-file new &
        {{ sphincs keygen -a {FAST} -o k --force; echo one; }} > new; wait $!"
    );
    shell.fails(2, &script, "replaced meanwhile");
    shell.ok("sphincs pubkey -k k | cmp - k.pub");
}

#[test]
fn of_two_changes_to_a_stateful_key_only_one_succeeds() {
    for other in ["--new-passphrase-env B", "--remove"] {
        let shell = Shell::with_key(LMS);
        // The pipe opens only once the first run has opened the key.
        let script = format!(
            "export A=one B=two; {ADD}; mkfifo new
            sphincs passphrase -k k --passphrase-env A --new-passphrase-file new &
            {{ sphincs passphrase -qk k --passphrase-env A {other}; echo three; }} > new; wait $!"
        );
        shell.fails(2, &script, "k: the passphrase was changed meanwhile");
        shell.ok("B=two sphincs sign -k k m --passphrase-env B");
    }
}

#[test]
fn a_stateful_key_gets_the_mode_that_a_stateless_one_does() {
    let shell = Shell::with_key(LMS);
    let remove = "A=one sphincs passphrase -k k --passphrase-env A --remove";
    for (change, mode) in [(ADD, "640\n"), (remove, "600\n"), (remove, "600\n")] {
        assert_eq!(shell.ok(&format!("chmod 644 k; {change} -q; stat -c %a k")).stdout, mode);
    }
}

#[test]
fn a_key_is_never_taken_for_a_new_passphrase() {
    let shell = Shell::with_key(FAST);
    shell.ok("sed '1d;$d' k | base64 -d > der; { echo ours; cat k; } > noted");
    let before = shell.read("k");
    for arguments in [
        "passphrase -k k --new-passphrase-file k",
        "passphrase -k k --new-passphrase-file - < k",
        "passphrase -k k --new-passphrase-file k.pub",
        "passphrase -k der --new-passphrase-file der",
        "passphrase -k noted --new-passphrase-file noted",
        "passphrase -k k --new-passphrase-env PUBLIC",
        "keygen -o n --encrypt --passphrase-file k",
    ] {
        let script = format!("PUBLIC=$(cat k.pub) sphincs {arguments}");
        shell.fails(2, &script, "this is a key, and not a passphrase");
    }
    assert_eq!(shell.read("k"), before);
}
