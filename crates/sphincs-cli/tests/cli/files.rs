//! Nothing is lost, and nothing is left half written.

use std::os::unix::fs::FileExt;
use std::process::Stdio;

use crate::support::{FAST, Shell};

#[test]
fn keygen_replaces_nothing_without_force() {
    let shell = Shell::with_key(FAST);
    let key = shell.read("k");
    shell.fails(2, "sphincs keygen -o k", "--force");
    shell.fails(2, "cp k.pub n.pub; sphincs keygen -o n", "n.pub: this already exists");
    shell.fails(2, "ln -s nowhere dangling; sphincs keygen -o dangling", "already exists");
    shell.fails(2, "sphincs keygen -o absent/k", "absent/k: No such file");
    assert_eq!(
        (shell.read("k"), shell.listing()),
        (key.clone(), "dangling k k.pub m n.pub".into())
    );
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
    shell.fails(2, "sphincs sign -k k m m.sig", "one of the inputs");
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
        "temporary file",
    );
    if cfg!(target_os = "linux") {
        shell.fails(2, "sphincs sign -k k m -o /dev/full", "No space left");
        shell.fails(2, "sphincs pubkey -k k > /dev/full", "No space left");
    }
    assert_eq!((contents(), shell.listing()), (before, "k k.pub m m.sig".into()));
}

#[test]
fn a_file_that_changes_while_being_signed_gets_no_signature() {
    for algorithm in ["sphincs-256-haraka", FAST, "gravity-s"] {
        let shell = Shell::with_key(algorithm);
        let file = std::fs::File::create(shell.path("busy")).unwrap();
        file.set_len(200 << 20).unwrap();
        let mut signer =
            shell.command("sphincs sign -k k busy").stderr(Stdio::piped()).spawn().unwrap();
        for count in (0u64..).take_while(|_| signer.try_wait().unwrap().is_none()) {
            file.write_at(&count.to_le_bytes(), 0).unwrap();
            std::thread::yield_now();
        }
        let output = signer.wait_with_output().unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("changed while it was being signed"),
            "{output:?}"
        );
        assert_eq!((output.status.code(), shell.listing()), (Some(2), "busy k k.pub m".into()));
    }
}
