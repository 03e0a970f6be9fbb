//! The `adopt` command.

use crate::support::{FAST, LMS, Shell};

/// The index of a valid signature that `key` makes now.
fn sign(shell: &Shell, key: &str) -> u64 {
    let script = "sphincs verify -qp k.pub m; sphincs inspect m.sig -p k.pub --json";
    shell.json(&format!("sphincs sign -qk {key} m; {script}"))[0]["index"].as_u64().unwrap()
}

#[test]
fn a_moved_key_goes_on_where_it_was_and_the_original_then_refuses() {
    let shell = Shell::with_key(LMS);
    let said = shell.ok("sphincs sign -qk k m m; cp k moved; sphincs adopt -k moved").stdout;
    assert_eq!(said, "moved: adopted; next index: 2; signatures left: 30\n");
    shell.refuses("sphincs sign -k k m", "has been adopted in its place");
    assert_eq!(sign(&shell, "moved"), 2);

    shell.ok("cat moved > k; sphincs adopt -k k; sphincs adopt -k k");
    shell.refuses("sphincs sign -k moved m", "has been adopted in its place");
    assert_eq!(sign(&shell, "k"), 3);
}

#[test]
fn only_the_copy_that_was_adopted_last_signs() {
    for shell in [Shell::with_key(LMS), Shell::with_format_1_key()] {
        shell.ok("cp k b; cp k c; sphincs adopt -k b; sphincs adopt -k c");
        for key in ["k", "b"] {
            shell.refuses(&format!("sphincs sign -k {key} m"), "has been adopted in its place");
        }
        shell.ok("sphincs sign -k c m");
    }
}

#[test]
fn a_backup_ends_before_a_spare_that_was_split_off_on_another_machine() {
    let shell = Shell::with_key(LMS);
    shell.ok("cp k backup; sphincs split -k k --take 8 -o spare; rm -r k $XDG_STATE_HOME/*");
    assert_eq!(sign(&shell, "spare"), 24);
    let said = shell.ok("sphincs adopt -k backup --skip 23").stderr;
    assert!(said.contains("has no signature that is newer") && said.contains("indices 24 to 31"));
    assert_eq!(["backup", "spare"].map(|key| sign(&shell, key)), [23, 25]);
    shell.fails(2, "sphincs sign -k backup m", "the key is spent");
}

/// Has `k` at index 2, its `backup` from then, and a `spare` from index 24, as an earlier release left
/// them: without bindings or a record.
fn with_released_split() -> Shell {
    let shell = Shell::with_key(LMS);
    shell.ok("sphincs sign -k k m m; cp k backup; sphincs split -k k --take 8 -o spare
              sed -i 2d k backup spare; rm -r $XDG_STATE_HOME/*");
    shell
}

#[test]
fn a_released_spare_goes_on_beside_a_backup_that_has_lost_its_indices() {
    for recovery in [
        "sphincs adopt -k backup; sphincs split -k backup --take 8 -o dropped; rm dropped",
        "sphincs adopt -k k; sphincs adopt -k spare; sphincs adopt -k backup",
    ] {
        let shell = with_released_split();
        shell.ok(recovery);
        assert_eq!(["spare", "backup", "spare"].map(|key| sign(&shell, key)), [24, 2, 25]);
    }
}

#[test]
fn a_released_key_goes_on_when_its_spare_is_emptied() {
    let shell = with_released_split();
    shell.ok("sphincs adopt -k k; sphincs adopt -k spare; sphincs split -k spare --take 8 -o moved
              sphincs adopt -k spare");
    assert_eq!(["k", "moved", "k"].map(|key| sign(&shell, key)), [2, 24, 3]);
}

#[test]
fn a_backup_goes_on_past_the_record_and_the_skip_and_without_what_was_split_off() {
    // The split and the skip end inside lower trees.
    for (algorithm, all) in [
        ("lms-sha256-n24-h10-w1", 1 << 10),
        ("hss-shake-n24-h5-w2-h5-w2", 1 << 10),
        ("xmssmt-sha2-20-4-256", 1 << 20),
    ] {
        let shell = Shell::with_key(algorithm);
        shell.ok(&format!(
            "cp k backup; sphincs sign -k k m m m; sphincs split -k k --take {} -o spare
             sphincs sign -k spare m; rm k; cp backup k",
            all - 50
        ));
        let said = shell.ok("sphincs adopt -k k --skip 44");
        assert!(said.stderr.starts_with("Moved past index 2, "), "{}", said.stderr);
        assert_eq!(said.stdout, "k: adopted; next index: 47; signatures left: 3\n");
        assert_eq!(["k", "k", "spare", "k"].map(|key| sign(&shell, key)), [47, 48, 51, 49]);
        shell.fails(2, "sphincs sign -k k m", "the key is spent");
    }
}

#[test]
fn skipped_indices_stay_skipped_when_the_backup_is_adopted_again() {
    let shell = Shell::with_key(LMS);
    shell.ok("cp k backup; sphincs adopt -k k --skip 7; cp backup k; sphincs adopt -k k");
    assert_eq!(sign(&shell, "k"), 7);
}

#[test]
fn the_second_key_of_a_split_keeps_its_indices_when_it_is_moved() {
    for take in [8, 32] {
        let shell = Shell::with_key(LMS);
        shell.ok(&format!(
            "sphincs split -k k --take {take} -o spare; cp spare safe; rm spare; sphincs adopt -k safe"
        ));
        assert_eq!(sign(&shell, "safe"), 32 - take);
    }
}

#[test]
fn an_encrypted_key_needs_only_its_passphrase() {
    let shell = Shell::new();
    shell.ok(
        r#"cp "$FROZEN/lms.encrypted.key" k; cp "$FROZEN/lms.key.pub" k.pub; echo frozen > pass"#,
    );
    shell.fails(2, "sphincs adopt -k k", "a passphrase is needed");
    assert_eq!(shell.ok("sphincs adopt -qk k --skip 1 --passphrase-file pass").stdout, "");
    assert_eq!(sign(&shell, "k --passphrase-file pass"), 25);
}

#[test]
fn a_refused_adoption_changes_nothing() {
    let shell = Shell::with_key(LMS);
    shell.ok(&format!("sphincs keygen -a {FAST} -o plain; cp k copy; sed 9d k > damaged"));
    let before = shell.read("copy");
    for (arguments, words) in [
        ("-k copy --skip 33", "copy: the key has too few signatures left to skip 33: it has 32"),
        ("-k copy --skip=-1", "from 0"),
        ("-k - < copy", "cannot come from a pipe"),
        ("-k damaged", "damaged: the secret key is damaged"),
        ("-k plain", "only a stateful secret key can be adopted"),
        ("-k k.pub", "only a stateful secret key can be adopted"),
        ("-k absent", "No such file"),
    ] {
        shell.fails(2, &format!("sphincs adopt {arguments}"), words);
    }
    shell.fails(2, "ln copy twin; sphincs adopt -k copy", "several hard links");
    assert!(shell.read("copy") == before && sign(&shell, "k") == 0);
}
