//! `sign --manifest` and `verify --manifest`.

use crate::support::{FAST, STATEFUL, Shell};

pub const SIGN: &str = "sphincs sign -k k --manifest S";
pub const VERIFY: &str = "sphincs verify -p k.pub --manifest S";

/// Has a key, and the files `d/a`, `d/b` and `d/e/c` in a signed list `S`.
fn signed() -> Shell {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!("mkdir -p d/e; echo a > d/a; echo b > d/b; echo c > d/e/c; {SIGN} d"));
    shell
}

#[test]
fn the_list_is_what_sha256sum_or_sha512sum_writes() {
    for (algorithm, tool) in
        [(FAST, "sha256sum"), ("slh-dsa-shake-192f", "sha512sum"), (STATEFUL, "sha512sum")]
    {
        let shell = Shell::with_key(algorithm);
        let output = shell.ok(&format!(
            "mkdir -p d/e d/empty; echo 1 > d/e/x; echo 2 > d/e.x; touch d/.hidden; ln -s ../m d/link
            {SIGN} m ./d/ d//e/x
            {tool} d/.hidden d/e.x d/e/x d/link m | cmp - S
            {VERIFY}; sphincs verify -p k.pub S"
        ));
        let files = "d/.hidden: OK\nd/e.x: OK\nd/e/x: OK\nd/link: OK\nm: OK\n";
        assert_eq!(output.stdout, format!("S: signed, S.sig\nS: OK\n{files}S: OK\n"));
    }
}

#[test]
fn any_name_is_read_by_sha256sum_and_printed_as_one_line() {
    let shell = Shell::with_key(FAST);
    let hex = "ab".repeat(32);
    let output = shell.ok(&format!(
        r#"mkdir d; cd d
        for name in - ' a' '*b' 'c ' '#d' 'e\n' $'f\ng' $'h\r' $'\xff\xfe' $'\e[2J' ü 'SHA256 (x) = y' {hex}; do
            echo "$name" > "./$name"
        done
        sphincs sign -q -k ../k --manifest ../S .
        test "$(sha256sum --strict -c ../S < /dev/null | grep -ac ': OK$')" = 13
        sphincs verify -p ../k.pub --manifest ../S"#
    ));
    assert!(output.stdout.lines().count() == 14 && !output.stdout.contains(['\r', '\x1b']));
    shell.fails(1, &format!("cd d; rm {hex}; sphincs verify -p ../k.pub --manifest ../S"), &hex);
}

#[test]
fn a_file_that_is_changed_missing_renamed_or_not_listed_is_status_1() {
    for (change, files, words) in [
        ("echo more >> d/a", "", "d/a: the file is not the one that was signed"),
        ("mv d/a t; mv d/b d/a; mv t d/b", "d/b", "d/b: the file is not the one"),
        ("rm d/a", "", "d/a: the file is missing"),
        ("rm -r d/e", "d/e", "d/e/c: the file is missing"),
        ("rm -r d/e; touch d/e", "", "d/e/c: the file is missing"),
        ("rm d/a; mkfifo d/a", "", "d/a: this is not a regular file"),
        ("ln -sf /dev/zero d/a", "d", "d/a: this is not a regular file"),
        ("mv d/a d/z", "d/z", "d/z: the file is not listed"),
        ("touch d/e/new", ".", "d/e/new: the file is not listed"),
        ("touch d/a.sig d/a.sig.sig", "d", "d/a.sig.sig: the file is not listed"),
        ("true", "absent", "absent: the file is not listed"),
        ("true", "$PWD/d/a", "is absolute"),
    ] {
        let output = signed().fails(1, &format!("{change}; {VERIFY} {files}"), words);
        assert!(output.stdout.contains(": FAILED"), "{change}");
    }
}

#[test]
fn the_wrong_current_folder_is_pointed_out() {
    let script = "cd d; sphincs verify -p ../k.pub --manifest ../S";
    signed().fails(1, script, "d/a: the file is missing; paths start from the current folder");
}

#[test]
fn only_the_files_that_are_asked_for_are_checked() {
    let output =
        signed().ok(&format!("rm d/b; touch d/a.sig; {VERIFY} ./d/a d/a.sig d/e/ S S.sig"));
    assert_eq!(output.stdout, "S: OK\nd/a: OK\nd/e/c: OK\n");
}

#[test]
fn nothing_of_a_list_is_used_before_its_signature_holds() {
    let shell = signed();
    let output =
        shell.fails(1, &format!("sha256sum m >> S; {VERIFY}"), "S: the signature does not match");
    assert_eq!(output.stdout, "S: FAILED\n");
    shell.fails(2, &format!("truncate -s 1T S; {VERIFY}"), "over 256 MiB");
}

#[test]
fn a_path_that_leaves_the_folder_is_neither_signed_nor_followed() {
    let shell = signed();
    for (path, words) in [("$PWD/m", "is absolute"), ("d/../m", "climbs with .."), ("-", "no name")]
    {
        shell.fails(2, &format!("{SIGN} d {path}"), words);
    }
    for path in ["$PWD/b", "../m"] {
        let script = format!("cd d; sha256sum a {path} > S; sphincs sign -q -k ../k S");
        let verify = "sphincs verify -p ../k.pub --manifest S";
        let output =
            shell.fails(2, &format!("{script}; {verify}"), "S: line 2: a manifest cannot list");
        assert_eq!(output.stdout, "S: FAILED\n");
    }
}

#[test]
fn a_list_from_elsewhere_verifies_once_it_is_signed() {
    let shell = signed();
    for list in ["sha256sum -b ./d/a", "sha512sum --tag d/a", r"sha256sum d/a | sed 's/$/\r/'"] {
        let output = shell.ok(&format!("{list} > S; sphincs sign -q -k k S; {VERIFY}"));
        assert_eq!(output.stdout, "S: OK\nd/a: OK\n");
    }
    shell.fails(2, &format!("sphincs sign -k k m -o S.sig; cp m S; {VERIFY}"), "line 1");
    shell.fails(2, &format!(": > S; sphincs sign -k k S; {VERIFY}"), "no files");
}

#[test]
fn the_list_its_signature_and_the_secrets_are_left_out() {
    let shell = Shell::with_key(STATEFUL);
    for files in [".", ".", "*"] {
        let output = shell.ok(&format!("ln -sf k link; {SIGN} {files}; {VERIFY}"));
        assert!(
            output.stdout.ends_with("S: OK\nk.pub: OK\nm: OK\n")
                && output.stderr.contains("belongs to the key")
        );
    }
    shell.ok(&format!(
        "echo secret > pass; sphincs keygen -a {FAST} -o k --force --encrypt --passphrase-file pass
        {SIGN} . --passphrase-file pass; test $(grep -c pass S) = 0"
    ));
}

#[test]
fn a_failure_writes_nothing_and_uses_no_index() {
    let shell = Shell::with_key(STATEFUL).unprivileged();
    shell.ok(&format!("mkdir d empty; echo '# notes' > notes; cp m d; {SIGN} d"));
    let before = shell.ok("sha256sum k S S.sig m notes").stdout;
    for (script, words) in [
        (format!("{SIGN} d absent"), "absent: No such file"),
        (format!("{SIGN} empty"), "no files to list"),
        (format!("mkfifo d/x; {SIGN} d"), "d/x: this is not a regular file"),
        (format!("rm d/x; ln -s gone d/x; {SIGN} d"), "d/x: the file is missing"),
        (format!("rm d/x; ln -s . d/x; {SIGN} d"), "d/x: this link leads back"),
        (format!("rm d/x; touch d/x; chmod 0 d/x; {SIGN} d"), "d/x: Permission denied"),
        (format!("rm -f d/x; mkdir -m 0 d/x; {SIGN} d"), "d/x: Permission denied"),
        (format!("rmdir d/x; {SIGN} d m -o m"), "m: this is one of the inputs"),
        (format!("{SIGN} d -o ./S"), "cannot share a file"),
        (format!("{SIGN} d -o absent/S.sig"), "absent/S.sig"),
        ("sphincs sign -k k --manifest m d".into(), "m: this exists and is not a manifest"),
        ("sphincs sign -k k --manifest notes d".into(), "is not a manifest"),
        ("sphincs sign -k k --manifest k d".into(), "will not be replaced"),
    ] {
        shell.fails(2, &script, words);
    }
    assert_eq!(shell.ok("sha256sum k S S.sig m notes").stdout, before);
}

#[test]
fn a_list_goes_through_pipes_with_the_options_of_any_signature() {
    signed().ok("sphincs sign -k k --manifest - d -o sig --context v2 --prehash sha3-256 > list
        cmp list S
        cat list | sphincs verify --keyring k.pub --manifest - -s sig --context v2 --prehash sha3-256");
}

#[test]
fn threads_change_no_byte() {
    signed().ok(&format!(
        "(cd d; seq 500 | xargs touch; seq 99999 > 7); {SIGN} d --threads 1; mv S one; {SIGN} d --threads 5
        cmp S one; cmp <({VERIFY} --threads 1) <({VERIFY} --threads 5)"
    ));
}
