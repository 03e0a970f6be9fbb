//! The command is stopped at each of its system calls on files, by `strace`.

use crate::old_keys::{OLD_KEYS, importing, old_file};
use crate::support::{FAST, LMS, STATEFUL, Shell};

const CALLS: [&str; 8] = [
    "flock",
    "write",
    "fsync",
    "fdatasync",
    "ftruncate",
    "linkat",
    "?rename,?renameat",
    "?unlink,?unlinkat",
];

/// Runs `arguments` in a `new` shell with `fault` at each use of each call, and has it `check`ed.
fn at_every_call(fault: &str, new: impl Fn() -> Shell, arguments: &str, check: impl Fn(&Shell)) {
    let mut stopped = 0;
    for call in CALLS {
        for number in 1.. {
            let shell = new();
            let trace = shell.ok(&format!(
                "strace -o /dev/stdout -e 'trace={call}' -e 'inject={call}:{fault}:when={number}' sphincs -q {arguments} || true"
            ));
            let calls = trace.stdout.lines().filter(|line| line.starts_with(char::is_alphabetic));
            if calls.count() < number {
                break;
            }
            println!("{fault} at {call} {number}");
            check(&shell);
            stopped += 1;
        }
    }
    assert!(stopped >= 8, "{stopped}");
}

#[test]
#[ignore = "needs strace"]
fn tools_a_key_that_is_stopped_as_it_is_bound_goes_on_and_repeats_no_index() {
    let released = || {
        let shell = Shell::with_format_1_key();
        shell.ok("mkdir out");
        shell
    };
    for fault in ["signal=KILL", "error=EIO"] {
        at_every_call(fault, released, "sign -k k m -o out/stopped", |shell| {
            shell.ok("sphincs sign -k k m -o out/last");
            assert!(!shell.used_indices().is_empty());
            assert_eq!(shell.listing(), "k k.pub m out");
            shell.fails(2, "cp k copy; sphincs sign -k copy m", "this is a copy");
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stopped_adoption_can_be_done_again_and_repeats_no_index() {
    let restored = || {
        let shell = Shell::with_key(STATEFUL);
        shell.ok("mkdir out; cp k backup; sphincs sign -k k m -o out/first; mv backup k");
        shell
    };
    for fault in ["signal=KILL", "error=EIO"] {
        at_every_call(fault, restored, "adopt -k k", |shell| {
            shell.ok("sphincs sign -k k m -o out/second || sphincs adopt -k k
                      sphincs sign -k k m -o out/last");
            assert!(shell.used_indices().len() >= 2);
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stopped_keygen_leaves_no_other_file_and_no_public_key_of_another() {
    let is_a_pair = "test ! -e k.pub || sphincs pubkey -k k | cmp - k.pub";
    for fault in ["signal=TERM", "signal=KILL", "error=EIO"] {
        at_every_call(fault, Shell::new, &format!("keygen -a {FAST} -o k"), |shell| {
            shell.ok(is_a_pair);
            let listing = shell.listing();
            assert!(
                ["m", "k k.pub m"].contains(&&*listing)
                    || (listing == "k m" && fault == "signal=KILL")
            );
        });
        let old = || Shell::with_key(STATEFUL);
        at_every_call(fault, old, &format!("keygen -a {FAST} -o k --force"), |shell| {
            shell.ok(&format!("{is_a_pair}; sphincs inspect k"));
            assert!(fault != "signal=TERM" || shell.listing() == "k k.pub m");
            // What SIGKILL left just before the rename goes with the next one.
            shell.ok(&format!("sphincs keygen -a {FAST} -o k --force"));
            assert_eq!(shell.listing(), "k k.pub m");
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stopped_signer_leaves_a_whole_signature_and_no_other_file() {
    let signed = || {
        let shell = Shell::with_key(STATEFUL);
        shell.ok("sphincs sign -k k m");
        shell
    };
    for fault in ["signal=TERM", "signal=KILL"] {
        at_every_call(fault, signed, "sign -k k m", |shell| {
            shell.ok("sphincs verify -p k.pub m");
            assert!(fault == "signal=KILL" || shell.listing() == "k k.pub m m.sig");
            shell.ok("sphincs sign -k k m");
            assert_eq!(shell.listing(), "k k.pub m m.sig");
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stopped_change_of_passphrase_leaves_the_old_key_or_the_new() {
    let locked = || {
        let shell = Shell::new();
        shell.ok(r#"cp "$FROZEN/slh-dsa.encrypted.key" k; echo frozen > pass"#);
        shell
    };
    for fault in ["signal=TERM", "signal=KILL", "error=EIO"] {
        at_every_call(fault, locked, "passphrase -k k --passphrase-file pass --remove", |shell| {
            shell.ok(r#"cmp k "$FROZEN/slh-dsa.key" || cmp k "$FROZEN/slh-dsa.encrypted.key""#);
            assert!(fault == "signal=KILL" || shell.listing() == "k m pass");
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stopped_split_leaves_no_index_to_both_keys() {
    for fault in ["signal=KILL", "error=EIO"] {
        at_every_call(
            fault,
            || Shell::with_key(LMS),
            "split -k k --take 8 -o spare",
            |shell| {
                let keys = shell
                    .json("for key in k $(ls spare || true); do sphincs inspect $key --json; done");
                let left =
                    Vec::from_iter(keys.iter().map(|key| key["signatures_left"].as_u64().unwrap()));
                assert!(matches!(left[..], [32 | 24] | [32 | 24, 0] | [24, 8]), "{left:?}");
                shell.ok("sphincs sign -k k m; sphincs verify -p k.pub m");
                assert!(["k k.pub m m.sig", "k k.pub m m.sig spare"].contains(&&*shell.listing()));
            },
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stateful_key_that_is_stopped_as_it_gets_a_passphrase_goes_on() {
    let signed = || {
        let shell = Shell::with_key(LMS);
        shell.ok("echo one > pass; sphincs sign -k k m");
        shell
    };
    at_every_call("signal=KILL", signed, "passphrase -k k --new-passphrase-file pass", |shell| {
        shell.ok("sphincs sign -k k m --passphrase-file pass; sphincs verify -p k.pub m");
        assert_eq!(shell.json("sphincs inspect m.sig -p k.pub --json")[0]["index"], 1);
    });
}

#[test]
#[ignore = "needs strace"]
fn tools_a_signal_never_parts_a_manifest_from_its_signature() {
    let signed = || {
        let shell = Shell::with_key(FAST);
        shell.ok("sphincs sign -k k --manifest S m");
        shell
    };
    at_every_call("signal=TERM", signed, "sign -k k --manifest S m k.pub", |shell| {
        shell.ok("sphincs verify -p k.pub --manifest S");
        assert_eq!(shell.listing(), "S S.sig k k.pub m");
    });
}

#[test]
#[ignore = "needs strace"]
fn tools_without_locks_a_stateful_key_is_read_but_signs_nothing_and_says_why() {
    let shell = Shell::with_key(LMS);
    shell.ok("cp k before");
    for error in ["ENOLCK", "ENOSYS", "EOPNOTSUPP"] {
        let lockless = format!("strace -o /dev/null -e inject=flock:error={error} sphincs");
        shell.ok(&format!("{lockless} inspect k"));
        shell.fails(2, &format!("{lockless} sign -k k m"), r#"/k": there are no file locks here"#);
    }
    shell.ok("cmp k before; test ! -e m.sig");
}

#[test]
#[ignore = "needs strace"]
fn tools_a_signature_whose_locks_are_interrupted_is_still_recorded() {
    for first in [1, 2] {
        let shell = Shell::with_key(LMS);
        let interrupted = format!("strace -o /dev/null -e inject=flock:error=EINTR:when={first}+2");
        shell.ok(&format!("cp k backup; {interrupted} sphincs sign -k k m; cp backup k"));
        shell.refuses("sphincs sign -k k m", "gone backwards");
    }
}

/// Only files without a name are made by `open`; everything else uses `openat`.
#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs strace"]
fn tools_without_unnamed_files_a_signal_still_leaves_no_other_file() {
    let shell = Shell::new();
    let stopped = "strace -e inject=open:error=EOPNOTSUPP -e inject=fsync:signal=TERM sphincs";
    for arguments in ["keygen -o k", "keygen -o k --force", "sign -k k m", "sign -k k m"] {
        shell.fails(143, &format!("{stopped} {arguments} || exit"), "/.sphincs-");
    }
    shell.ok("sphincs verify -p k.pub m; ls -l k | grep '^-rw-------'");
    assert_eq!(shell.listing(), "k k.pub m m.sig");
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stateful_key_that_seems_encrypted_holds_no_bare_seed() {
    let bare = || {
        let shell = Shell::with_key(LMS);
        // The third line of digits is all seed and root, and signing leaves it as it is.
        shell.ok("echo one > pass; sed -n 4p k | cut -c -32 | tr -d '\\n' > digits");
        shell
    };
    let encrypted = || {
        let shell = bare();
        shell.ok("sphincs passphrase -k k --new-passphrase-file pass; chmod 644 k");
        shell
    };
    let check = |shell: &Shell| {
        let digits = shell.read("digits");
        let inverted = Vec::from_iter(digits.iter().map(|byte| !byte));
        let file = shell.read("k");
        let is_bare =
            [digits, inverted].iter().any(|form| memchr::memmem::find(&file, form).is_some());
        let facts = &shell.json("sphincs inspect k --json")[0];
        assert_eq!(facts["status"] == "encrypted", !is_bare);
        assert_eq!(facts["kind"] == "encrypted stateful secret key", !is_bare);
        assert!(!is_bare || shell.ok("stat -c %a k").stdout == "600\n");
        // Signing goes on from the state that was shown.
        shell.ok("sphincs sign -k k m --passphrase-file pass; sphincs verify -p k.pub m");
        assert_eq!(shell.json("sphincs inspect k --json")[0]["kind"], facts["kind"]);
    };
    at_every_call("signal=KILL", bare, "passphrase -k k --new-passphrase-file pass", check);
    at_every_call(
        "signal=KILL",
        encrypted,
        "passphrase -k k --passphrase-file pass --remove",
        check,
    );
}

/// After an import of the key `name` with these `options` was stopped: no index is in both files,
/// and the same command finishes it.
fn check_stopped_import(shell: &Shell, name: &str, options: &str) {
    let passphrase = options.trim_start_matches("--encrypt");
    let facts = shell.json(&format!("sphincs inspect k --json {passphrase} || echo '{{}}'"));
    let has_indices = facts[0]["signatures_left"].as_u64().is_some_and(|left| left > 0);
    if shell.read("old.prv") == old_file(name, "secret") {
        assert!(!has_indices);
    } else {
        shell.fails(2, "sphincs inspect old.prv", "retired it");
    }
    let again = format!("sphincs {} {options}", importing(name));
    if has_indices {
        shell.fails(2, &again, "has finished already");
    } else {
        shell.fails(2, &format!("sphincs sign -k k m {passphrase}"), "k: ");
        let skipped = format!("signatures skipped: {};", OLD_KEYS[name]["skipped"]);
        assert!(shell.ok(&again).stdout.contains(&skipped));
    }
    shell.write("backup.prv", old_file(name, "secret"));
    let of_backup = importing(name).replace("old.prv", "backup.prv").replace("-o k", "-o other");
    shell.fails(2, &format!("sphincs {of_backup}"), "has imported or used this key");
    shell.ok("rm backup.prv");
    assert_eq!(shell.next_index(passphrase), OLD_KEYS[name]["next_index"]);
    assert_eq!(shell.read("old.prv").len(), 43);
    assert_eq!(shell.listing(), "k k.pub m m.sig old.prv old.pub");
}

#[test]
#[ignore = "needs strace"]
fn tools_a_stopped_import_leaves_no_index_in_both_files_and_can_be_finished() {
    for (name, fault, options) in [
        ("hash-sigs", "signal=KILL", ""),
        ("hash-sigs", "error=EIO", ""),
        ("pyhsslms", "signal=KILL", "--encrypt --passphrase-file m"),
    ] {
        let arguments = format!("{} {options}", importing(name));
        let check = |shell: &Shell| check_stopped_import(shell, name, options);
        at_every_call(fault, || Shell::with_old_key(name), &arguments, check);
    }
}

#[test]
#[ignore = "needs strace"]
fn tools_an_import_that_is_stopped_again_as_it_finishes_can_still_be_finished() {
    let arguments = &importing("hash-sigs");
    // The old file has just got its new text, and still has the end of the key after that.
    let stopped = || {
        let shell = Shell::with_old_key("hash-sigs");
        let kill = "strace -o /dev/null -P old.prv -e inject=fdatasync:signal=KILL";
        shell.ok(&format!("{kill} sphincs {arguments} || true; grep -a ^retired old.prv"));
        assert_eq!(shell.read("old.prv").len(), 64);
        shell
    };
    let check = |shell: &Shell| check_stopped_import(shell, "hash-sigs", "");
    at_every_call("signal=KILL", stopped, arguments, check);
}

/// A kill loses nothing that has been written, but a loss of power loses what has not been flushed.
#[test]
#[ignore = "needs strace"]
fn tools_an_import_flushes_each_step_before_the_next() {
    let shell = Shell::with_old_key("hash-sigs");
    let calls = "strace -y -o /dev/stdout -e trace=write,fsync,fdatasync,linkat";
    let trace = shell.ok(&format!("{calls} sphincs -q {}", importing("hash-sigs"))).stdout;
    let folder = shell.ok("pwd -P").stdout;
    let folder = folder.trim();
    let steps = [
        ("linkat(", "/k\"".into()),
        ("fsync(", format!("<{folder}>")),
        ("write(", "old.prv>, \"retired".into()),
        ("fdatasync(", "old.prv>".into()),
        ("write(", format!("<{folder}/k>")),
    ];
    let mut lines = trace.lines();
    for (call, about) in steps {
        assert!(
            lines.any(|line| line.starts_with(call) && line.contains(&about)),
            "{about}\n{trace}"
        );
    }
}
