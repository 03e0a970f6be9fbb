//! Signing and verifying enough files for threads to share them.

use crate::support::{FAST, STATEFUL, Shell};

const FILES: &str = "for i in $(seq 10 39); do echo $i > f$i; done";

/// What `script` prints and leaves behind, which must be the same for each `$THREADS`.
fn outcome(algorithm: &str, script: &str) -> String {
    let keys = Shell::with_key(algorithm);
    let [alone, shared] = [1, 3].map(|threads| {
        let shell = Shell::new();
        shell.write("k", keys.read("k"));
        let script = format!(
            r#"{FILES}
               sign() {{ sphincs sign -k k --deterministic --threads {threads} "$@" 2>&1 || echo "status $?"; }}
               {script}
               ls -A; find . -type f | sort | xargs cksum"#
        );
        shell.ok(&script).stdout
    });
    assert_eq!(alone, shared);
    shared
}

#[test]
fn threads_change_no_signature_and_no_line() {
    for algorithm in [FAST, "sphincs-256-haraka", "gravity-s"] {
        let said = outcome(algorithm, "sign f1?; sign f2? --redundant");
        let lines = (10..30).map(|i| format!("f{i}: signed, f{i}.sig"));
        assert!(said.lines().take(20).eq(lines), "{said}");
    }
}

#[test]
fn failures_keep_their_places_and_spare_keys_and_inputs() {
    let said = outcome(
        FAST,
        "mkdir folder; cp k f12.sig; echo input > f25.sig
         sign absent f1? folder f2? gone ./f25.sig /dev/fd/3 f3? 3< m; cmp k f12.sig",
    );
    let failures = said.lines().enumerate().filter(|(_, line)| line.starts_with("sphincs: "));
    assert_eq!(Vec::from_iter(failures.map(|(i, _)| i)), [0, 3, 11, 17, 22, 24], "{said}");
    assert!(said.contains("f39.sig\nstatus 2\n"));
}

#[test]
fn pipes_large_files_and_repeated_names_are_signed_in_their_turn() {
    let said = outcome(
        FAST,
        "truncate -s 17M large; mkfifo pipe
         { test -e f19.sig && test ! -e f20.sig && echo piped; } > pipe &
         echo standard | sign -q f1? pipe f20 f20 ./f20 large - f3? ./f10.sig | cksum; wait $!",
    );
    for name in ["pipe.sig", "large.sig", "f20.sig", "f10.sig.sig"] {
        assert!(said.lines().any(|line| line == name), "{name}: {said}");
    }
}

#[test]
fn a_file_that_changes_before_its_turn_is_signed_as_it_is_then() {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!(
        "{FILES}; mkfifo pipe
         sphincs sign -k k --threads 3 f1? pipe f2? & {{ echo more >> f20; cat m; }} > pipe; wait $!
         sphincs verify -p k.pub f1? f2?"
    ));
}

#[test]
fn a_stateful_key_signs_the_files_in_order() {
    let shell = Shell::with_key(STATEFUL);
    shell.ok(&format!("{FILES}; sphincs sign -k k --threads 2 f1?"));
    let indices = (10..20).map(|i| crate::support::index(&shell.read(&format!("f{i}.sig"))));
    assert!(indices.eq(0..10));
}

#[test]
fn many_files_are_verified_as_each_would_be_alone() {
    for algorithm in [FAST, "gravity-s", STATEFUL] {
        let shell = Shell::with_key(algorithm);
        shell.ok(&format!(
            "{FILES}; truncate -s 1M f13 f27; sphincs sign -k k f??
             echo more >> f11; echo more >> f27; rm f20.sig; : > f21.sig; cp f33.sig f34.sig
             base64 f15.sig > text; mv text f15.sig; rm f39; mkdir f39"
        ));
        let verify = "sphincs verify -p k.pub";
        let alone = shell.ok(&format!("for f in f??; do {verify} $f 2>&1 || true; done")).stdout;
        let failed = alone.lines().filter_map(|line| line.strip_suffix(": FAILED"));
        assert_eq!(Vec::from_iter(failed), ["f11", "f20", "f21", "f27", "f34", "f39"]);
        for threads in [1, 3] {
            let together = shell.fails(2, &format!("{verify} --threads {threads} f?? 2>&1"), "");
            assert_eq!(together.stdout, alone);
        }
    }
}
