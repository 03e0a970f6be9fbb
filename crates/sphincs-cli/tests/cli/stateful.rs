//! No index is used twice, whatever happens to the signers.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::time::Instant;

use crate::support::{LMS, NOBODY, STATEFUL, Shell};

#[test]
fn a_process_for_each_signature_gives_the_bytes_of_one_long_run() {
    let shell = Shell::new();
    shell.write("seed", [3; 96]);
    shell.ok(&format!(
        "mkdir one many; for i in $(seq 100 169); do echo $i | tee one/$i > many/$i; done
         for key in a b; do sphincs keygen -a {STATEFUL} --from-seed seed --seed-never-used -o $key; done
         XDG_STATE_HOME=$PWD/elsewhere sphincs sign -k a one/*
         for file in many/*; do sphincs sign -k b $file; done
         diff -r one many; cmp <(sed 2d a) <(sed 2d b); sphincs verify -p a.pub one/1??"
    ));
    assert!(shell.ok("sphincs inspect a").stdout.contains("1,048,506"));
}

#[test]
fn eight_signers_at_once_share_no_index() {
    let shell = Shell::with_key(STATEFUL);
    shell.ok("mkdir out; seq 120 | xargs -P 8 -I{} sphincs sign -k k m -o out/{}");
    assert!(shell.used_indices().into_iter().eq(0..120));
}

#[test]
fn signers_killed_at_random_moments_reuse_no_index() {
    let shell = Shell::with_key(STATEFUL);
    let start = Instant::now();
    shell.ok("mkdir out; sphincs sign -k k m -o out/first");
    let lifetime = start.elapsed();
    let mut random = 1u32;
    for attempt in 0..200 {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let mut signer = shell
            .command(&format!("exec sphincs sign -k k m -o out/{attempt}"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(lifetime * (random >> 24) / 200);
        signer.kill().unwrap();
        signer.wait().unwrap();
    }
    shell.ok("sphincs sign -k k m -o out/last");
    assert!(shell.used_indices().len() >= 2);
    assert_eq!(shell.listing(), "k k.pub m out");
}

#[test]
fn failing_writes_reuse_no_index() {
    let shell = Shell::with_key(STATEFUL);
    shell.fails(
        2,
        "mkdir out; ulimit -f 4; sphincs sign -k k m -o out/none",
        "cannot store the key's new state",
    );
    shell.fails(2, "sphincs sign -k k m -o absent/none", "No such file");
    shell.ok("sphincs sign -k k m -o out/first");
    if cfg!(target_os = "linux") {
        shell.fails(2, "sphincs sign -k k m -o /dev/full", "No space left");
        shell.ok("sphincs sign -k k m -o out/third");
        assert!(shell.used_indices().into_iter().eq([0, 2]));
    }
    assert_eq!(shell.listing(), "k k.pub m out");
}

#[test]
fn one_run_may_sign_a_file_again_and_again() {
    let shell = Shell::with_key(STATEFUL);
    shell.ok("sphincs sign -k k m m m m m m; sphincs verify -p k.pub m");
    assert_eq!(shell.read("m.sig")[..3], [0, 0, 5]);
}

#[test]
fn a_stateful_key_warns_against_copies_and_refuses_each_unsafe_use() {
    let shell = Shell::new();
    assert!(
        shell
            .ok(&format!("sphincs keygen -a {STATEFUL} -o k"))
            .stderr
            .contains("a copy or a backup of it refuses to sign")
    );
    shell.fails(
        2,
        &format!("head -c 96 k | sphincs keygen -a {STATEFUL} -o n --from-seed -"),
        "--seed-never-used",
    );
    shell.fails(2, "sphincs sign -k - m < k", "cannot come from a pipe");
    shell.fails(2, "sphincs sign -k <(cat k) m", "cannot come from a pipe");
    shell.fails(2, "ln k twin; sphincs sign -k k m", "hard links");
    shell.ok(&format!("rm twin; sphincs keygen -a {STATEFUL} -o k --force; sphincs sign -k k m; sphincs verify -p k.pub m"));
    shell.fails(2, "sed -i 9d k; sphincs sign -k k m", "damaged");
}

#[test]
fn a_signer_may_read_from_another_signer_of_the_same_key() {
    let shell = Shell::with_key(STATEFUL);
    // The reader is at work before the writer signs: a pipe holds far less than these bytes.
    for len in [200_000, 3_000_000] {
        shell.ok(&format!(
            "{{ head -c {len} /dev/zero; timeout 60 sphincs sign -qk k m; cat m.sig; }} | tee bundle | sphincs sign -k k - -o bundle.sig
             sphincs verify -p k.pub m bundle"
        ));
    }
}

#[test]
fn the_keys_neighbours_and_the_rest_of_its_file_are_untouched() {
    for shell in [Shell::with_key(STATEFUL), Shell::with_format_1_key()] {
        shell.ok(&format!(
            "sphincs keygen -qa {STATEFUL} -o k.next; cp k.next before; sphincs keygen -qo other
             {{ echo '# the release key'; cat k.pub k other; }} > bundle; cat bundle > k
             sphincs sign -k k m m; sphincs verify -p k.pub m; cmp k.next before
             test \"$(head -n 1 k)\" = '# the release key'; tail -n 4 k | cmp - other; sphincs verify -p k m"
        ));
    }
}

#[test]
fn signing_keeps_the_keys_file_owner_and_mode() {
    let shell = Shell::with_format_1_key();
    if shell.is_root() {
        shell.ok(&format!("chown {NOBODY}:{NOBODY} k"));
    }
    let facts = |file| {
        let metadata = std::fs::metadata(shell.path(file)).unwrap();
        ([metadata.uid(), metadata.gid(), metadata.mode()], metadata.ino())
    };
    shell.ok("chmod 660 k");
    let before = facts("k");
    shell.ok("sphincs sign -k k m m");
    assert_eq!(facts("k"), before);
}

#[test]
fn a_key_that_its_owner_made_read_only_signs_and_needs_no_writable_folder() {
    let shell = Shell::with_key(STATEFUL).unprivileged();
    shell.ok("mkdir safe; mv k safe; chmod 400 safe/k; chmod 500 safe; trap 'chmod 700 safe' EXIT
              sphincs sign -k safe/k m; sphincs verify -p k.pub m");
}

#[test]
fn a_failure_of_the_key_names_it_once() {
    let shell = Shell::with_key(STATEFUL);
    let output = shell.fails(2, "cp m n; cp k copy; sphincs sign -k copy m n", "sphincs: copy: ");
    assert_eq!(output.stderr.lines().count(), 1);
}

fn keygen_from_seed(algorithm: &str) -> String {
    format!("sphincs keygen -a {algorithm} -o k --from-seed seed --seed-never-used --force")
}

#[test]
fn a_seed_that_has_signed_never_starts_again_in_the_same_place() {
    let shell = Shell::new();
    shell.write("seed", [3; 96]);
    shell.ok(&format!(
        "{0}; {0}; sphincs sign -k k m; cp k used; cp k.pub used.pub",
        keygen_from_seed(STATEFUL)
    ));
    for algorithm in [STATEFUL, "xmssmt-sha2-40-8-256"] {
        shell.fails(
            2,
            &keygen_from_seed(algorithm),
            "k: this key has the same seed and has signed",
        );
    }
    shell.ok("cmp k used; cmp k.pub used.pub");
    shell.fails(
        2,
        &format!("sed -i 9d k; {}", keygen_from_seed(STATEFUL)),
        "k: this cannot be read",
    );
    shell.fails(
        2,
        &format!("rm k; {}", keygen_from_seed(STATEFUL)),
        "k.pub: a key of the same seed was made",
    );
    shell.write("seed", [4; 96]);
    shell.ok(&format!(
        "cp used k; {}; sphincs pubkey -k k | cmp - k.pub",
        keygen_from_seed(STATEFUL)
    ));
    assert_ne!(shell.read("k.pub"), shell.read("used.pub"));
}

#[test]
fn a_seed_of_lms_never_starts_again_either() {
    let shell = Shell::new();
    shell.write("seed", [3; 48]);
    shell.ok(&format!("{0}; {0}; sphincs split -k k --take 1 -o spare", keygen_from_seed(LMS)));
    for algorithm in [LMS, "hss-sha256-n32-h5-w2-h5-w2"] {
        shell.fails(
            2,
            &keygen_from_seed(algorithm),
            "k: this key has the same seed and has signed or been split",
        );
    }
}

#[test]
fn signers_of_each_family_at_once_share_no_index_and_inspect_shows_each() {
    for algorithm in ["hss-shake-n24-h5-w4-h5-w2", "xmss-sha2-10-192"] {
        let shell = Shell::with_key(algorithm);
        shell.ok("mkdir out; seq 40 | xargs -P 8 -I{} sphincs sign -k k m -o out/{}");
        let found = shell.json(
            "for s in out/*; do sphincs verify -qp k.pub m -s $s; sphincs inspect $s -p k.pub --json; done",
        );
        assert!(found.iter().all(|signature| signature["algorithm"] == algorithm));
        let indices =
            BTreeSet::from_iter(found.iter().map(|signature| signature["index"].as_u64()));
        assert!(indices.into_iter().eq((0..40).map(Some)));
    }
}

#[test]
fn a_key_warns_as_it_runs_out() {
    let shell = Shell::with_key(LMS);
    assert_eq!(shell.ok("sphincs sign -qk k $(yes m | head -n 27)").stderr, "");
    assert_eq!(
        shell.ok("sphincs sign -qk k m").stderr,
        "Warning: k: the key has only 4 signatures left.\n"
    );
    assert!(shell.ok("sphincs inspect k").stdout.contains("only 4 signatures left"));
    assert_eq!(
        shell.ok("sphincs sign -qk k m m m m").stderr,
        "Warning: k: the key has no signatures left.\n"
    );
    assert_eq!(
        shell.fails(2, "sphincs sign -k k m", "k: the key is spent").stderr.lines().count(),
        1
    );
}

#[test]
fn a_stateful_key_signs_and_splits_under_a_passphrase() {
    let shell = Shell::new();
    shell.ok(&format!(
        "echo one > a; echo two > b; sphincs keygen -a {LMS} -o k --encrypt --passphrase-file a
         sphincs sign -k k m --passphrase-file a; sphincs pubkey -k k --passphrase-file a | cmp - k.pub
         sphincs passphrase -k k --passphrase-file a --new-passphrase-file b
         sphincs split -k k --take 2 -o spare --passphrase-file b; cp k before"
    ));
    shell.fails(2, "sphincs sign -k spare m", "a passphrase is needed");
    shell.fails(2, "sphincs sign -k k m --passphrase-file a", "passphrase is wrong");
    shell.fails(2, "sphincs verify -p k m", "this is a secret key");
    assert_eq!(shell.json("sphincs inspect k --json")[0]["status"], "encrypted");
    shell.ok(
        "cmp k before; sphincs passphrase -k k --passphrase-file b --remove; sphincs sign -k k m",
    );
    assert_eq!(shell.json("sphincs inspect m.sig -p k.pub --json")[0]["index"], 1);
}

#[test]
fn an_hss_key_goes_by_either_name_also_when_it_is_raw() {
    let whole = "hss-sha256-n24-h5-w8-h5-w4";
    let shell = Shell::with_key(whole);
    shell.ok(&format!(
        "sphincs sign -k k m; sphincs pubkey -k k --raw > raw
         for name in {whole} hss-sha256-n24-h5-w8-l2; do for key in raw k.pub; do
             sphincs verify -p $key -a $name m; sphincs pubkey -k $key -a $name | cmp - k.pub
         done; done"
    ));
    let [secret, public] =
        ["k", "k.pub"].map(|key| shell.json(&format!("sphincs inspect {key} --json")).remove(0));
    assert_eq!([&secret["algorithm"], &public["algorithm"]], [whole, "hss-sha256-n24-h5-w8-l2"]);
    assert_eq!(secret["fingerprint"], public["fingerprint"]);
    shell.ok("sphincs verify -p raw m");
    shell.fails(2, "sphincs keygen -a hss-sha256-n24-h5-w8-l2 -o n", "has every level");
    shell.fails(2, "sphincs inspect m.sig", "give its key with -p");
    shell.fails(
        1,
        "echo >> m.sig; sphincs inspect m.sig -p k.pub",
        "m.sig: the signature is malformed",
    );
}
