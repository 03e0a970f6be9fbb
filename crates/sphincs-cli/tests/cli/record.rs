//! The record: it refuses what a key's own file cannot show.

use crate::support::{LMS, Shell};

fn keygen(algorithm: &str, key: &str) -> String {
    format!("sphincs keygen -a {algorithm} -o {key} --from-seed seed --seed-never-used")
}

fn with_seed() -> Shell {
    let shell = Shell::new();
    shell.write("seed", Vec::from_iter(100..148));
    shell
}

#[test]
fn an_old_state_in_the_keys_own_file_neither_signs_nor_splits() {
    let shell = Shell::with_key(LMS);
    shell.ok("cp k backup; sphincs sign -k k m m m; rm m.sig; cp k newest; cp backup k");
    let state = || (shell.listing(), shell.read("k"), shell.ok("cat $XDG_STATE_HOME/*/*").stdout);
    let before = state();
    for command in ["sign -k k m", "split -k k --take 1 -o spare"] {
        shell.refuses(&format!("sphincs {command}"), "has already used or skipped its index 2");
    }
    assert!(state() == before);
    shell.ok("cp newest k; sphincs sign -k k m");
}

#[test]
fn a_state_from_before_a_split_refuses_though_neither_half_has_signed() {
    for take in [8, 32] {
        let shell = Shell::with_key(LMS);
        shell.ok(&format!("cp k backup; sphincs split -k k --take {take} -o spare; cp backup k"));
        shell.refuses("sphincs sign -k k m", "from before a split");
        shell.ok("sphincs sign -k spare m");
    }
}

#[test]
fn the_halves_of_splits_sign_in_any_order() {
    let shell = Shell::with_key(LMS);
    shell.ok("sphincs sign -k k m; sphincs split -k k --take 16 -o b; sphincs split -k b --take 8 -o c
              sphincs split -k c --take 8 -o d; for key in d b k b d k; do sphincs sign -k $key m; done");
    // These two were split by a release that kept no record.
    shell.ok(r#"cp "$FROZEN/lms.key" first; cp "$FROZEN/lms.encrypted.key" second; echo frozen > pass
                for key in second first second first; do sphincs sign -k $key m --passphrase-file pass; done"#);
}

#[test]
fn of_the_copies_of_a_released_key_only_the_first_to_sign_goes_on() {
    let shell = Shell::new();
    shell.ok(r#"cp "$FROZEN/xmss-mt.key" older; for key in k copy; do cp "$FROZEN/xmss-mt.v2.key" $key; done
                sphincs sign -k k m"#);
    for key in ["copy", "older"] {
        shell.refuses(
            &format!("sphincs sign -k {key} m"),
            "has already used or skipped its index 31",
        );
    }
    shell.ok("sphincs sign -k k m");
}

#[test]
fn racing_copies_of_a_released_key_release_each_index_once() {
    for _ in 0..5 {
        let shell = Shell::new();
        shell.ok(r#"mkdir out; for i in $(seq 8); do cp "$FROZEN/lms.key" k$i; done
                    seq 8 | xargs -P 8 -I{} sphincs sign -k k{} m -o out/{} || true"#);
        assert_eq!(shell.ok("ls out").stdout.lines().count(), 1);
    }
}

#[test]
fn a_seed_that_has_signed_makes_no_key_anywhere_with_any_algorithm() {
    let shell = with_seed();
    shell.ok(&format!(
        "{}; sphincs sign -k k m; rm k k.pub m.sig; echo one > pass",
        keygen(LMS, "k")
    ));
    for algorithm in [LMS, "lms-sha256-n32-h10-w4", "hss-sha256-n32-h5-w4-h5-w4"] {
        for flags in ["", "--force", "--encrypt --passphrase-file pass"] {
            shell.refuses(&format!("{} {flags}", keygen(algorithm, "again")), "same seed");
        }
    }
    assert_eq!(shell.listing(), "m pass seed");
}

#[test]
fn of_keys_that_were_made_from_one_seed_only_the_first_to_sign_goes_on() {
    let shell = with_seed();
    let taller = keygen("lms-sha256-n32-h10-w4", "taller");
    shell.ok(&format!(
        "{}; {}; {taller}; sphincs sign -k k m",
        keygen(LMS, "k"),
        keygen(LMS, "twin")
    ));
    shell.refuses("sphincs sign -k twin m", "has already used or skipped its index 0");
    shell.refuses("sphincs sign -k taller m", "same seed");
    shell.refuses("sphincs adopt -k taller", "same seed");
}

#[test]
fn a_record_that_is_missing_damaged_or_unwritable_blocks_nothing() {
    let shell = Shell::with_key(LMS).unprivileged();
    let sign = "sphincs sign -qk k m; sphincs verify -qp k.pub m";
    for harm in
        ["true", "rm -r $XDG_STATE_HOME/*", "head -c 999 /dev/urandom | tee $XDG_STATE_HOME/*/*"]
    {
        assert_eq!(shell.ok(&format!("{harm}; {sign}")).stderr, "");
    }
    for harm in [
        "export XDG_STATE_HOME=/dev/null",
        "mkdir -m 500 closed; export XDG_STATE_HOME=$PWD/closed",
        "page=$(echo $XDG_STATE_HOME/*/*); rm $page; mkfifo $page",
    ] {
        let said = shell.ok(&format!("{harm}; {sign}")).stderr;
        assert!(said.starts_with("Warning: cannot use the record"), "{said}");
    }
}

#[test]
fn the_record_is_a_few_lines_in_a_private_folder_and_holds_no_seed() {
    let shell = with_seed();
    // A relative XDG_STATE_HOME does not count.
    shell.ok(&format!(
        "export HOME=$PWD XDG_STATE_HOME=state; {}; sphincs sign -k k m m m
         sphincs split -k k --take 8 -o spare; test ! -e state; ls -ld .local/state/sphincs | grep ^drwx------",
        keygen(LMS, "k")
    ));
    let fingerprint = &shell.json("sphincs inspect k.pub --json")[0]["fingerprint"];
    let text = shell.ok("cat .local/state/sphincs/*").stdout;
    let lines = Vec::from_iter(text.lines());
    assert_eq!(lines.len(), 3);
    assert_eq!(lines[0], format!("key {LMS} {}", fingerprint.as_str().unwrap()));
    assert!(lines[1] == "used 0..3 of 24 by 0" && lines[2].starts_with("used 24..24 of 32 by "));
}

#[test]
fn a_write_that_signs_nothing_still_shows_how_far_a_released_key_has_got() {
    for write in ["adopt -k k", "passphrase -k k --remove"] {
        let shell = Shell::new();
        shell.ok(&format!(
            r#"cp "$FROZEN/xmss-mt.key" older; cp "$FROZEN/xmss-mt.v2.key" k; sphincs {write}"#
        ));
        assert_eq!(shell.json("sphincs inspect older --json")[0]["status"], "copied");
        shell.ok("sphincs adopt -k older");
        assert_eq!(shell.json("sphincs inspect older --json")[0]["next_index"], 31);
    }
}
