//! Other implementations of LMS: the `hsslms` command of pyhsslms, which `HSSLMS` names, and the `demo`
//! program of Cisco's hash-sigs, which `HASH_SIGS` names.

use crate::support::Shell;

#[test]
#[ignore = "needs pyhsslms"]
fn slow_pyhsslms_accepts_fresh_signatures() {
    let single = ["sha256-n32", "sha256-n24", "shake-n32", "shake-n24"]
        .map(|hash| [1, 2, 4, 8].map(|width| format!("lms-{hash}-h5-w{width}")));
    let others =
        ["lms-sha256-n32-h10-w4", "hss-sha256-n32-h5-w8-h10-w2", "hss-shake-n24-h5-w4-h5-w1-h5-w8"];
    for algorithm in single.as_flattened().iter().map(String::as_str).chain(others) {
        let shell = Shell::with_key(algorithm);
        let verify_after =
            |script: &str| shell.ok(&format!(r#"{script}; "$HSSLMS" verify raw m"#)).stdout;
        shell.ok("sphincs pubkey -k k --raw > raw.pub; sphincs split -qk k --take 1 -o last");
        for key in ["k", "k", "last"] {
            let verdict =
                verify_after(&format!("head -c 99 /dev/urandom > m; sphincs sign -qk {key} m"));
            assert!(verdict.contains("is valid"), "{algorithm}: {verdict}");
        }
        assert!(verify_after("echo >> m").contains("failed"), "{algorithm}");
    }
}

/// Imports `old.prv`, with which `command` has signed, and signs `count` times. Returns the first index.
/// Neither program says by its exit status whether a signature is valid, so `valid` has its words for that.
fn import_and_sign(shell: &Shell, from: &str, command: &str, valid: &str, count: u64) -> u64 {
    shell.ok(&format!("sphincs import --from {from} old.prv -p old.pub -o k"));
    let first = shell.json("sphincs inspect k --json")[0]["next_index"].as_u64().unwrap();
    let last_old = &shell.json("sphincs verify -p k.pub m --json")[0];
    assert!(last_old["index"].as_u64().unwrap() < first, "{last_old}");

    let accepts = || shell.ok(&format!("{command} verify old m")).stdout.contains(valid);
    for index in first..first + count {
        assert_eq!(shell.next_index(""), index);
        assert!(accepts(), "index {index}");
    }
    shell.ok("echo >> m");
    assert!(!accepts());
    shell.ok(&format!("rm m.sig; cp old.prv retired; {command} sign old m || true"));
    shell.ok("test ! -e m.sig; cmp old.prv retired");
    first
}

#[test]
#[ignore = "needs pyhsslms"]
fn slow_a_key_of_pyhsslms_is_imported_and_signs_on() {
    for (set, first, count) in
        [("-l 2 -w 2", 32, 34), ("-l 3 -w 1 -a shake -t 24", 1024, 34), ("-l 1 -w 4 -t 24", 3, 2)]
    {
        let shell = Shell::new();
        shell.ok(&format!(
            r#""$HSSLMS" genkey old {set}; for _ in 1 2 3; do rm -f m.sig; "$HSSLMS" sign old m; done"#
        ));
        assert_eq!(import_and_sign(&shell, "pyhsslms", r#""$HSSLMS""#, "is valid", count), first);
    }
}

/// No stage of CI runs this, since no package has the program.
#[test]
#[ignore = "needs hash-sigs"]
fn a_key_of_hash_sigs_is_imported_and_signs_on() {
    for (set, first) in [("5/8", 3), ("10/4,5/8", 30), ("5/2,10/1", 1020), ("5/4,5/2,5/1", 1020)] {
        let shell = Shell::new();
        let messages = "m ".repeat(first);
        shell.ok(&format!(r#""$HASH_SIGS" genkey old {set}; "$HASH_SIGS" sign old {messages}"#));
        let found =
            import_and_sign(&shell, "hash-sigs", r#""$HASH_SIGS""#, "Signature verified", 8);
        assert_eq!(found, first as u64);
    }
}
