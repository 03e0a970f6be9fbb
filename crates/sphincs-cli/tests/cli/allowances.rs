//! The command counts the signatures of a stateless key that may make only a few.

use crate::support::Shell;

const GRAVITY: &str = "custom-gravity-k100-h2-d2-c0-q4";
const SLH_DSA: &str = "custom-sha2-n16-h8-d2-a8-k30-w4-q4";

/// The signatures that `inspect` says `k` has spent, and has left.
fn counts(shell: &Shell) -> [u64; 2] {
    let facts = shell.json("sphincs inspect k --json").remove(0);
    ["signatures_spent", "signatures_left"].map(|name| facts[name].as_u64().unwrap())
}

#[test]
fn gravity_s_signs_its_first_1024_files_of_1030() {
    let shell = Shell::with_key("gravity-s");
    let script = "mkdir in; cd in; seq 1001 2030 | xargs touch; sphincs sign -qk ../k *";
    shell.fails(2, script, "sphincs: ../k: the key is spent");
    assert_eq!(shell.ok("ls in/*.sig").stdout.lines().count(), 1024);
    shell.ok("sphincs verify -p k.pub in/2024");
    assert_eq!(counts(&shell), [1024, 0]);
}

#[test]
fn a_key_warns_near_its_end_and_then_refuses_under_any_name() {
    let shell = Shell::with_key(SLH_DSA);
    assert_eq!(shell.ok("sphincs sign -qk k $(yes m | head -n 13)").stderr, "");
    assert_eq!(
        shell.ok("cp k copy; sphincs sign -qk copy m").stderr,
        "Warning: copy: the key has only 2 signatures left.\n"
    );
    let digest = format!("--prehash sha2-256 --digest {} -o d.sig", "00".repeat(32));
    shell.ok(&format!("sphincs sign -k - --manifest SUMS m < k; sphincs sign -k k {digest}"));
    shell.ok("rm *.sig SUMS");
    for way in ["m", "--manifest SUMS m", &digest] {
        shell.fails(2, &format!("sphincs sign -k k {way}"), "sphincs: k: the key is spent");
    }
    assert_eq!(shell.listing(), "copy k k.pub m");
    assert_eq!(shell.json("sphincs inspect k --json")[0]["status"], "spent");
}

#[test]
fn racing_signers_share_one_allowance() {
    let shell = Shell::with_key(GRAVITY);
    shell.ok("mkdir out; seq 40 | xargs -P 8 -I{} sphincs sign -k k m -o out/{} || true");
    assert_eq!(shell.ok("ls out").stdout.lines().count(), 16);
}

#[test]
fn a_batch_spends_one_and_timing_or_a_failure_spends_none() {
    let shell = Shell::with_key(GRAVITY);
    shell.ok(&format!("cp m n; sphincs sign -k k --batch m n; sphincs speed -a {GRAVITY}"));
    for failing in ["absent", "m -o absent/sig", "--batch m -o absent/sig"] {
        shell.fails(2, &format!("sphincs sign -k k {failing}"), "No such file");
    }
    assert_eq!(counts(&shell), [1, 15]);
}

#[test]
fn without_a_record_a_run_still_signs_and_counts_its_own() {
    let shell = Shell::with_key(GRAVITY);
    let sign = "XDG_STATE_HOME=/dev/null sphincs sign -k k $(yes m | head -n 17)";
    assert_eq!(shell.fails(2, sign, "cannot use the record").stdout.lines().count(), 16);
}
