//! Standard streams and pipes, under all their names.

use crate::support::{FAST, Shell};

#[test]
fn a_descriptor_is_added_to_and_its_file_never_replaced() {
    let shell = Shell::with_key(FAST);
    shell.ok("sphincs sign -k k m --deterministic; ln -s /dev/stdout link");
    let expected = [b"before\n", &shell.read("m.sig")[..], b"after\n"].concat();
    let sign = "sphincs sign -k k m --deterministic -o";
    for script in [
        format!("echo before > out; {sign} /dev/stdout >> out; echo after >> out"),
        format!("{{ echo before; {sign} link; echo after; }} > out"),
        format!("{{ echo before; {sign} /dev/stderr; echo after; }} > out 2>&1"),
        format!("echo before > out; {sign} /dev/fd/3 3>> out; echo after >> out"),
    ] {
        shell.ok(&script);
        assert!(shell.read("out") == expected, "{script}");
    }
    shell.ok(
        "echo before > out; sphincs keygen -o /dev/stdout --force >> out; sphincs sign -k out m",
    );
    assert!(shell.read("out").starts_with(b"before\n-----BEGIN"));
    shell.fails(2, "sphincs keygen -o /dev/fd/3 --force 3>> out", "not a regular file");
}

#[test]
fn one_stream_cannot_be_two_inputs() {
    let shell = Shell::with_key(FAST);
    shell.ok("sphincs sign -k k m; ln -s /dev/stdin link; mkfifo pipe");
    for script in [
        "cat k | sphincs sign -k - /dev/stdin -o s",
        "cat k | sphincs sign -k /dev/fd/0 link -o s",
        "sphincs sign -k - /dev/stdin -o s < k",
        "cat k | sphincs sign -k - /dev/fd/3 -o s 3<&0",
        "sphincs sign -k pipe ./pipe -o s",
        "cat m.sig | sphincs verify -p k.pub /dev/stdin -s -",
        "cat m | sphincs keygen -o s --encrypt --passphrase-file /dev/stdin --from-seed -",
    ] {
        shell.fails(2, script, "only one input");
    }
    shell.fails(2, "sphincs sign -k k /dev/stdin < m", "needs -o");
    assert_eq!(shell.listing(), "k k.pub link m m.sig pipe");
    shell.ok("sphincs sign -k k /dev/null -o s; sphincs verify -p k.pub - -s s");
}

#[test]
fn a_redirected_file_is_signed_from_where_the_shell_left_it() {
    let shell = Shell::with_key(FAST);
    shell.ok("{ echo header; cat m; } > both; { read -r _; TMPDIR=absent sphincs sign -k k - -o m.sig; } < both
              sphincs verify -p k.pub m");
}

#[test]
fn a_closed_pipe_is_reported_once_and_hides_no_other_failure() {
    let shell = Shell::with_key(FAST);
    shell.ok("cp m a; cp m b; mkfifo pipe");
    let closed = "exec 3<> pipe 4> pipe 3<&-";
    let signed = shell.fails(2, &format!("{closed}; sphincs sign -k k a b m >&4"), "Broken pipe");
    assert_eq!(signed.stderr.lines().count(), 1);
    let script = format!("{closed}; echo >> b; sphincs verify -p k.pub a b m >&4");
    let verified = shell.fails(2, &script, "b: the signature does not match");
    assert_eq!(verified.stderr.lines().count(), 2);
}
