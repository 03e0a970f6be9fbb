//! Nothing is lost, and nothing is left half written.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::process::Stdio;

use crate::support::{FAST, STATEFUL, Shell};

/// Bytes that take far longer to hash than another thread to get its turn.
const LARGE: u64 = 200 << 20;

#[test]
fn keygen_replaces_nothing_without_force() {
    let shell = Shell::with_key(FAST);
    let key = shell.read("k");
    shell.fails(2, "sphincs keygen -o k", "--force");
    shell.fails(2, "cp k.pub n.pub; sphincs keygen -o n", "n.pub: this already exists");
    shell.fails(2, "ln -s nowhere dangling; sphincs keygen -o dangling", "already exists");
    shell.fails(2, "sphincs keygen -o absent/k", "absent/k: No such file");
    assert_eq!(shell.read("k"), key);
    assert_eq!(shell.listing(), "dangling k k.pub m n.pub");
    shell.ok("chmod 644 k; sphincs keygen -o k --force; sphincs pubkey -k k | cmp - k.pub; ls -l k | grep '^-rw-------'");
    assert_ne!(shell.read("k"), key);
}

#[test]
fn sign_replaces_an_old_signature_but_never_a_key_or_an_input() {
    let shell = Shell::with_key(FAST);
    shell.ok("sphincs keygen -qo other -a gravity-s; ln -s k link; echo old > m.sig; sphincs sign -k k m; sphincs verify -p k.pub m");
    let contents = || ["k", "k.pub", "other", "m", "m.sig"].map(|name| shell.read(name));
    let before = contents();
    for target in ["k", "link", "./m", "k.pub", "other"] {
        shell.fails(2, &format!("sphincs sign -k k m -o {target}"), "will not be replaced");
    }
    shell.fails(2, "sphincs sign -k k m ./m.sig", "one of the inputs");
    shell.fails(2, "sphincs sign -k k m -o - >> k", "one of the inputs");
    shell.fails(2, "sphincs sign -k k m -o /dev/stdout >> other", "this is a key");
    shell.fails(2, "sphincs sign -k k - -o m < m", "one of the inputs");
    shell.fails(2, "sphincs params search --svg k", "this is a key");
    assert_eq!(contents(), before);
}

#[test]
fn a_full_disk_leaves_everything_as_it_was() {
    let shell = Shell::with_key("sphincs-256-haraka");
    shell.ok("sphincs sign -k k m");
    let contents = || ["k", "k.pub", "m.sig"].map(|name| shell.read(name));
    let before = contents();
    shell.fails(2, "echo >> m; ulimit -f 1; sphincs sign -k k m", "m.sig: File too large");
    shell.fails(
        2,
        "ulimit -f 1; sphincs keygen -a sphincs-256-haraka -o k --force",
        "k: File too large",
    );
    shell.fails(2, "ulimit -f 1; sphincs keygen -a sphincs-256-haraka -o n", "n: File too large");
    shell.fails(
        2,
        "ulimit -f 1; head -c 5000 /dev/zero | sphincs sign -k k - -o n.sig",
        "cannot copy - to a temporary file there",
    );
    if cfg!(target_os = "linux") {
        shell.fails(2, "sphincs sign -k k m -o /dev/full", "No space left");
        shell.fails(2, "sphincs pubkey -k k > /dev/full", "No space left");
    }
    assert_eq!(contents(), before);
    assert_eq!(shell.listing(), "k k.pub m m.sig");
}

/// Runs `script`, which signs `busy`, while `change` is made to that again and again.
fn assert_refused_while(shell: &Shell, script: &str, change: impl Fn(&File, u64)) {
    let file = File::create(shell.path("busy")).unwrap();
    file.set_len(LARGE).unwrap();
    let mut signer = shell.command(script).stderr(Stdio::piped()).spawn().unwrap();
    for count in (1u64..).take_while(|_| signer.try_wait().unwrap().is_none()) {
        change(&file, count);
        std::thread::yield_now();
    }
    let output = signer.wait_with_output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("changed while it was being signed"),
        "{script}: {output:?}"
    );
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(shell.listing(), "busy k k.pub m");
}

#[test]
fn a_file_that_changes_shrinks_or_is_replaced_while_being_signed_gets_no_signature() {
    for algorithm in ["sphincs-256-haraka", FAST, "gravity-s", STATEFUL] {
        let shell = &Shell::with_key(algorithm);
        for script in ["sphincs sign -k k busy", "sphincs sign -k k - -o s < busy"] {
            assert_refused_while(shell, script, |file, count| {
                _ = file.write_at(&count.to_le_bytes(), 0)
            });
            assert_refused_while(shell, script, |file, count| _ = file.set_len(LARGE - count));
        }
        assert_refused_while(shell, "sphincs sign -k k busy", |_, _| {
            File::create(shell.path("new")).unwrap().set_len(LARGE).unwrap();
            std::fs::rename(shell.path("new"), shell.path("busy")).unwrap();
        });
    }
}

#[test]
fn a_file_that_is_replaced_behind_a_redirection_or_in_a_batch_gets_no_signature() {
    // Opening the pipe waits until the signer has got that far.
    let shell = Shell::with_key("gravity-s");
    shell.ok("mkfifo pipe");
    for (signer, piped) in [("sign -k pipe - -o m.sig < m", "k"), ("sign -k k --batch m pipe", "m")]
    {
        let script =
            format!("sphincs {signer} & {{ cp m n; mv n m; cat {piped}; }} > pipe; wait $!");
        shell.fails(2, &script, "changed while it was being signed");
        assert!(!shell.path("m.sig").exists());
    }
}

#[test]
fn a_key_that_is_moved_to_a_signatures_name_meanwhile_is_not_replaced() {
    let shell = Shell::with_key(FAST);
    let script = "mkfifo pipe; sphincs sign -k k pipe -o s & { cp k s; cat m; } > pipe; wait $!";
    shell.fails(2, script, "s: this is a key");
    assert_eq!(shell.read("s"), shell.read("k"));
}

#[test]
fn a_folder_is_called_one() {
    let shell = Shell::with_key(FAST);
    shell.ok("mkdir d");
    for command in ["keygen -o d", "keygen -o d --force", "keygen -o absent/", "sign -k k m -o d"] {
        let output = shell.fails(2, &format!("sphincs {command}"), "this is a directory");
        assert!(!output.stderr.contains("--force"));
    }
    shell.fails(
        2,
        "cp k n; ln -s n n.pub; sphincs keygen -o n --force",
        "n.pub: this leads to the secret",
    );
}
