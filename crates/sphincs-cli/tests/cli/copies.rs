//! The binding: a copy of a stateful key refuses, with no help from the record.

use crate::support::{LMS, STATEFUL, Shell};

/// Runs what follows as on another machine.
const ELSEWHERE: &str = "export XDG_STATE_HOME=$(mktemp -dp $XDG_STATE_HOME)";

#[test]
fn a_copy_neither_signs_nor_splits_however_it_was_made_and_the_original_goes_on() {
    for copying in [
        "cp k copy",
        "cp -a k copy",
        "mkdir box; tar c k | tar xC box; mv box/k copy",
        r#"SECRET=$(cat k); printf '%s' "$SECRET" > copy"#,
        "echo $(cat k) > copy",
        "sed '1d;$d' k | base64 -d > copy",
    ] {
        // The key has never signed.
        let shell = Shell::with_key(LMS);
        shell.ok(copying);
        let state = || (shell.listing(), shell.read("copy"));
        let before = state();
        for command in ["sign -k copy m", "split -k copy --take 1 -o spare"] {
            shell.refuses(&format!("sphincs {command}"), "sphincs: copy: this is a copy");
        }
        assert!(state() == before && shell.ok("ls -A $XDG_STATE_HOME").stdout.is_empty());
        shell.ok("sphincs sign -k k m; sphincs pubkey -k copy | cmp - k.pub");
    }
}

#[test]
fn a_read_only_copy_is_refused_as_a_copy_and_stays_read_only() {
    let shell = Shell::with_key(LMS).unprivileged();
    shell.refuses("cp k copy; chmod 400 copy; sphincs sign -k copy m", "this is a copy");
    shell.ok("test ! -w copy; sphincs adopt -k copy; sphincs sign -k copy m");
}

/// Many file systems give the copy the number that the original had.
#[test]
fn a_copy_that_takes_a_deleted_originals_place_refuses() {
    let shell = Shell::with_key(LMS);
    shell.ok("cp -a k backup; sleep 0.02; rm k; cp -a backup k");
    shell.refuses("sphincs sign -k k m", "this is a copy");
}

#[test]
fn the_original_goes_on_through_all_that_leaves_it_the_same_file() {
    let shell = Shell::with_key(LMS);
    for habit in [
        "mkdir safe; mv k safe/renamed; ln -s safe/renamed k",
        "mv safe vault; ln -sf vault/renamed k",
        "chmod 400 k; touch k",
        "ln vault/renamed twin; rm vault/renamed k; mv twin k",
        "cp k backup; tar cf backup.tar k; cat backup > k",
        "echo '# the release key' >> k",
    ] {
        shell.ok(&format!("{habit}; sphincs sign -k k m; sphincs verify -p k.pub m"));
    }
    shell.ok(&format!("{ELSEWHERE}; sphincs sign -k k m"));
}

#[test]
fn every_write_binds_a_released_key() {
    for write in
        ["sign -k k m", "split -k k --take 1 -o spare", "passphrase -k k --remove", "adopt -k k"]
    {
        let shell = Shell::with_format_1_key();
        shell.ok(&format!("sphincs {write}; cp k copy"));
        shell.refuses(&format!("{ELSEWHERE}; sphincs sign -k copy m"), "this is a copy");
        shell.ok("sphincs sign -k k m; sphincs verify -p k.pub m");
    }
}

#[test]
fn keys_that_are_split_off_encrypted_or_made_by_force_are_bound_too() {
    let shell = Shell::with_key(STATEFUL);
    shell.ok(&format!(
        "echo one > pass; sphincs split -k k --take 9 -o spare; ln -s k link
         sphincs keygen -a {LMS} -o link --force; sphincs keygen -a {LMS} -o locked --encrypt --passphrase-file pass"
    ));
    for key in ["k", "spare", "locked"] {
        let sign = "sphincs sign m --passphrase-file pass -k";
        shell.refuses(&format!("cp {key} {key}.copy; {sign} {key}.copy"), "this is a copy");
        shell.ok(&format!("{sign} {key}"));
    }
}

#[test]
fn inspect_says_whether_a_key_may_sign_from_here() {
    let shell = Shell::with_key(LMS);
    let verdict = |key| {
        let facts = shell.json(&format!("sphincs inspect {key} --json")).remove(0);
        (facts["may_sign"].as_bool().unwrap(), facts["status"].as_str().unwrap().to_owned())
    };
    shell.ok("cp k copy");
    assert_eq!([verdict("k"), verdict("copy")], [(true, "ok".into()), (false, "copied".into())]);
    assert!(shell.ok("sphincs inspect copy").stdout.contains("sphincs adopt"));
    shell.ok("ln k twin");
    assert_eq!(verdict("k"), (false, "refused".into()));
    shell.ok("rm twin; sphincs sign -k k m; cat copy > k");
    assert_eq!(verdict("k"), (false, "copied".into()));
    shell.ok("sphincs adopt -k k --skip 31");
    assert_eq!(verdict("k"), (false, "spent".into()));
}
