//! A lack of threads or memory is never an abort.

use crate::support::{FAST, Shell};

#[test]
fn with_no_thread_to_be_had_the_command_works_alone() {
    let shell = Shell::new().unprivileged();
    let alone = "ulimit -u 1; exec sphincs";
    shell.ok(&format!("{alone} keygen -o k"));
    shell.ok(&format!("{alone} sign -k k m"));
    shell.ok(&format!("{alone} verify -p k.pub m"));
    shell.fails(2, &format!("{alone} sign -k k m --threads 2"), "cannot start 2 threads");
}

const LITTLE: &str = "ulimit -v 65536";

#[test]
fn a_scrypt_cost_that_does_not_fit_is_an_error() {
    let shell = Shell::new();
    shell.ok(r#"cp "$FROZEN/slh-dsa.encrypted.der" k"#);
    let sign = format!("{LITTLE}; P=frozen sphincs sign -k k m --passphrase-env P");
    shell.ok(&sign);
    let mut der = shell.read("k");
    let cost = der.windows(7).position(|bytes| bytes == [2, 2, 0x40, 0, 2, 1, 8]);
    der[cost.expect("N = 2^14, r = 8") + 6] = 64;
    shell.write("k", der);
    shell.fails(2, &sign, "k: out of memory: the key's passphrase needs 128 MiB");
}

#[test]
fn the_largest_inputs_are_refused_in_little_memory() {
    let shell = Shell::with_key(FAST);
    for filler in [r"\377", "A", r"\0"] {
        shell.ok(&format!(r"head -c 16M /dev/zero | tr '\0' '{filler}' > large"));
        let verify = format!("{LITTLE}; cat large | sphincs verify -p k.pub m -s -");
        shell.fails(1, &verify, "wrong length");
        shell.fails(2, &format!("{LITTLE}; cat large | sphincs sign -k - m"), "not a key file");
    }
    let pem = r"{ head -n 1 k; head -c 16000000 /dev/zero | tr '\0' A; tail -n 1 k; }";
    shell.fails(2, &format!("{LITTLE}; {pem} | sphincs sign -k - m"), "sphincs: -: ");
    shell.ok(&format!("{LITTLE}; sphincs params search --signatures-log2 20 --security 1"));
}
