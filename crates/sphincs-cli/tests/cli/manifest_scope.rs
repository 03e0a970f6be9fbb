//! Which files a manifest covers, and which of them `verify` checks.

use crate::manifests::{SIGN, VERIFY};
use crate::support::{FAST, Shell};

/// Has a key, and a release `d` with the files `a`, `b` and `e/c` in its own signed list `d/S`.
fn release() -> Shell {
    let shell = Shell::with_key(FAST);
    shell.ok("mkdir -p d/e; echo a > d/a; echo b > d/b; echo c > d/e/c
              sphincs sign -k k --manifest d/S -C d; cp d/S d/S.sig .");
    shell
}

#[test]
fn checking_no_file_is_a_failure() {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!("mkdir -p empty/too; {SIGN} m"));
    for files in ["empty", "S S.sig", "-C empty . --ignore-missing"] {
        let output = shell.fails(1, &format!("{VERIFY} {files}"), "no file was checked");
        assert!(output.stdout.ends_with(": FAILED\n"), "{files}");
    }
    // A glob that was signed must verify, although a list has no folders.
    let output = shell.ok(&format!("{SIGN} empty m; {VERIFY} empty m"));
    assert!(output.stderr.contains("empty: the list has no file in this folder"));
}

#[test]
fn a_folder_is_no_signature_and_has_none() {
    let shell = Shell::with_key(FAST);
    let output = shell.ok(&format!(
        "mkdir -p d/app.sig d/lib; touch d/app d/app.sig/x d/lib/y d/lib.sig d/z d/z.sig
         {SIGN} -q d/*; cut -c 67- S | xargs; {VERIFY} -q d/*"
    ));
    assert_eq!(output.stdout, "d/app d/app.sig/x d/lib.sig d/lib/y d/z\n");
    assert!(output.stderr.contains("not listed: d/z.sig"));
    shell.fails(2, "sphincs sign -k k d/lib d/lib.sig", "d/lib.sig: this is one of the inputs");
    shell.ok("sphincs verify -p k.pub d/lib.sig");
}

#[test]
fn paths_start_from_the_folder_of_c_and_all_else_from_the_current_one() {
    let shell = release();
    shell.ok("cd d; sha256sum a b e/c | cmp - S");
    for (files, lines) in
        [("", "a: OK\nb: OK\ne/c: OK\n"), (".", "a: OK\nb: OK\ne/c: OK\n"), ("e", "e/c: OK\n")]
    {
        let output = shell.ok(&format!("sphincs verify -p k.pub --manifest d/S -C $PWD/d {files}"));
        assert_eq!(output.stdout, format!("d/S: OK\n{lines}"));
    }
    assert_eq!(
        shell.ok(&format!("ln -s ../k d/key; {SIGN} -q -C d a key; cut -c 67- S")).stdout,
        "a\n"
    );
    shell.fails(1, &format!("{VERIFY} -C d ."), "b: the file is not listed");
    shell.fails(2, &format!("{VERIFY} -C absent"), "absent: No such file");
    shell.fails(2, &format!("{SIGN} -C m"), "m: this is not a folder");
    shell.fails(2, "sphincs verify -p k.pub -C d a", "--manifest");
}

#[test]
fn the_wrong_folder_gets_the_flag_that_mends_it() {
    let shell = release();
    for flag in ["", "--ignore-missing"] {
        let verify = format!("sphincs verify -p k.pub --manifest d/S {flag}");
        shell.fails(1, &verify, "so add -C d to start them from the list's folder\n");
    }
}

#[test]
fn one_downloaded_file_verifies_with_ignore_missing_and_a_changed_one_does_not() {
    let shell = release();
    shell.fails(1, &format!("cp d/b .; {VERIFY}"), "a: the file is missing; --ignore-missing");
    let verify = format!("{VERIFY} --ignore-missing");
    assert_eq!(shell.ok(&verify).stdout, "S: OK\nb: OK\n");
    shell.fails(1, &format!("{verify} b absent"), "absent: the file is not listed");
    assert!(shell.ok(&format!("{verify} a b e")).stderr.contains("missing and skipped: a."));
    shell.fails(1, &format!("touch e; {verify} b e"), "e: the file is not listed");
    shell.fails(1, &format!("{verify} d/b"), "d/b: the file is not listed; the list has b");
    shell.fails(1, &format!("mkdir a; {verify}"), "a: this is not a regular file");
    shell.fails(1, &format!("rmdir a; echo x > b; {verify}"), "b: the file is not the one");
    shell.fails(1, &format!("rm b; {verify}"), "no file was checked: every listed file is missing");
}

#[test]
fn links_that_double_the_paths_are_walked_or_refused_at_once() {
    let shell = Shell::with_key(FAST);
    shell.ok("for i in $(seq 0 31); do mkdir f$i; done
              for i in $(seq 0 30); do ln -s ../f$((i + 1)) f$i/a; ln -s ../f$((i + 1)) f$i/b; done");
    let bounded = "ulimit -t 20; ulimit -v 200000";
    shell.ok(&format!("{bounded}; {SIGN} f0 m; {VERIFY} f0 m; touch f31/x"));
    for command in [SIGN, VERIFY] {
        shell.fails(
            2,
            &format!("{bounded}; {command} f0"),
            "f0: the list of these files would be over",
        );
    }
    shell.ok(&format!("{SIGN} f29; sha256sum f29/?/?/x | cmp - S"));
    let deep = "mkdir -p $(yes n | head -n 600 | tr '\\n' /)";
    shell.fails(2, &format!("{deep}; {SIGN} n"), "nested over 500 deep");
}

#[test]
fn a_line_names_the_file_that_coreutils_checks() {
    let shell = Shell::with_key(FAST);
    shell.ok("cp m ' m'; cp m '*m'");
    for (lines, checked) in [
        ("$d m", "m"),
        ("$d\tm", "m"),
        ("$d  m\n$d **m", "*m: OK\nm"),
        ("$d m\n$d  m\n$d *m", " m: OK\n*m: OK\nm"),
        ("SHA256(m)= $d", "m"),
    ] {
        let output = shell.ok(&format!(
            "d=$(sha256sum < m | cut -c -64); echo \"{lines}\" > S; sphincs sign -qk k S
             sha256sum --strict -c S | LC_ALL=C sort; {VERIFY}"
        ));
        assert_eq!(output.stdout, format!("{checked}: OK\nS: OK\n{checked}: OK\n"));
    }
}

#[test]
fn racing_signers_leave_a_list_with_its_own_signature() {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!(
        "for d in 1 2 3 4; do mkdir $d; touch $d/x; done
         for round in $(seq 60); do
             test $((round % 3)) != 0 || rm S S.sig
             seq 4 | xargs -P 4 -n 1 {SIGN} -q
             {VERIFY}
         done"
    ));
    assert_eq!(shell.listing(), "1 2 3 4 S S.sig k k.pub m");
}

#[test]
#[ignore = "needs strace"]
fn tools_a_signer_that_stalls_between_its_two_files_is_waited_for() {
    for old in ["true", "sphincs sign -k k --manifest S m"] {
        // The third flush is that of the list's new name.
        Shell::with_key(FAST).ok(&format!(
            "{old}; touch a b
             strace -o /dev/null -e inject=fsync:delay_enter=1s:when=3 {SIGN} a &
             until grep -qs ' a$' S; do sleep 0.01; done
             {SIGN} b; wait $!; {VERIFY}"
        ));
    }
}

#[test]
fn a_long_name_or_line_takes_no_time_out_of_proportion() {
    Shell::with_key(FAST).ok(&format!(
        r#"line=$(sha256sum m); ulimit -t 30
        {{ printf '%4000000s'; printf "$line\n%.0s" $(seq 50000)
          printf '%s' "${{line%m}}"; printf 'a/%.0s' $(seq 300000); echo b; }} > S
        sphincs sign -k k S; {VERIFY} m"#
    ));
}
