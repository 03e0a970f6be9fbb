//! No index is used twice, whatever happens to the signers.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Instant;

use crate::support::Shell;

const ALGORITHM: &str = "xmssmt-sha2-20-4-256";

/// Verifies the signatures of `m` in the folder `out`, and returns their indices, none of which may
/// repeat or be free to use again.
fn used_indices(shell: &Shell) -> BTreeSet<u64> {
    let left = shell.json("sphincs inspect k --json")[0]["signatures_left"].as_u64().unwrap();
    let (public, mut indices) =
        (sphincs::VerifyingKey::from_pem(shell.read("k.pub")).unwrap(), BTreeSet::new());
    for name in shell.ok("ls out").stdout.lines() {
        let signature = shell.read(&format!("out/{name}"));
        let index = signature[..3].iter().fold(0, |index, &byte| index << 8 | u64::from(byte));
        public.verify_with(b"message", &signature.into(), &Default::default()).unwrap();
        assert!(indices.insert(index) && index < (1 << 20) - left, "index {index}");
    }
    indices
}

#[test]
fn a_process_for_each_signature_gives_the_bytes_of_one_long_run() {
    let shell = Shell::new();
    shell.write("seed", [3; 96]);
    shell.ok(&format!(
        "mkdir one many; for i in $(seq 100 169); do echo $i | tee one/$i > many/$i; done
         for key in a b; do sphincs keygen -a {ALGORITHM} --from-seed seed --seed-never-used -o $key; done
         sphincs sign -k a one/*; for file in many/*; do sphincs sign -k b $file; done
         diff -r one many; cmp a b; sphincs verify -p a.pub one/1??"
    ));
    assert!(shell.ok("sphincs inspect a").stdout.contains("1,048,506"));
}

#[test]
fn eight_signers_at_once_share_no_index() {
    let shell = Shell::with_key(ALGORITHM);
    shell.ok("mkdir out; seq 120 | xargs -P 8 -I{} sphincs sign -k k m -o out/{}");
    assert!(used_indices(&shell).into_iter().eq(0..120));
}

#[test]
fn signers_killed_at_random_moments_reuse_no_index() {
    let shell = Shell::with_key(ALGORITHM);
    let start = Instant::now();
    shell.ok("mkdir out; sphincs sign -k k m -o out/first");
    let (lifetime, mut random) = (start.elapsed(), 1u32);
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
    assert!(used_indices(&shell).len() >= 2);
    assert_eq!(shell.listing(), "k k.lock k.pub m out");
}

#[test]
fn failing_writes_reuse_no_index() {
    let shell = Shell::with_key(ALGORITHM);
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
        assert!(used_indices(&shell).into_iter().eq([0, 2]));
    }
    assert_eq!(shell.listing(), "k k.lock k.pub m out");
}

#[test]
fn one_run_may_sign_a_file_again_and_again() {
    let shell = Shell::with_key(ALGORITHM);
    shell.ok("sphincs sign -k k m m m m m m; sphincs verify -p k.pub m");
    assert_eq!(shell.read("m.sig")[..3], [0, 0, 5]);
}

#[test]
fn the_rules_for_stateful_keys_hold() {
    let shell = Shell::new();
    assert!(
        shell
            .ok(&format!("sphincs keygen -a {ALGORITHM} -o k"))
            .stderr
            .contains("never copy it, back it up or restore it")
    );
    shell.fails(
        2,
        &format!("head -c 96 k | sphincs keygen -a {ALGORITHM} -o n --from-seed -"),
        "--seed-never-used",
    );
    shell.fails(2, &format!("sphincs keygen -a {ALGORITHM} -o n --encrypt"), "cannot be encrypted");
    shell.fails(2, "sphincs sign -k - m < k", "cannot come from a pipe");
    shell.fails(2, "sphincs sign -k <(cat k) m", "cannot come from a pipe");
    shell.fails(2, "sphincs sign -k k m -o k.lock", "needs this name");
    shell.fails(2, "ln k twin; sphincs sign -k k m", "hard links");
    shell.ok(&format!("rm twin; sphincs keygen -a {ALGORITHM} -o k --force; sphincs sign -k k m; sphincs verify -p k.pub m"));
    shell.fails(2, "sed -i 9d k; sphincs sign -k k m", "damaged");
}
