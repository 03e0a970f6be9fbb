//! The `split` command.

use crate::support::{FAST, LMS, Shell};

#[test]
fn a_key_of_height_5_makes_32_signatures_across_a_split() {
    let shell = Shell::with_key(LMS);
    let said = shell.ok("sphincs sign -qk k m; sphincs split -k k --take 12 -o spare");
    assert!(said.stderr.starts_with("spare begins at index 20."));
    assert_eq!(said.stdout, "k: signatures left: 19\nspare: signatures left: 12\n");
    shell.ok("ls -l spare | grep '^-rw-------'; sphincs pubkey -k spare | cmp - k.pub");
    let found = shell.json(
        "for key in $(yes k | head -n 19) $(yes spare | head -n 12); do
             sphincs sign -qk $key m; sphincs verify -qp k.pub m; sphincs inspect m.sig -p k.pub --json
         done",
    );
    assert!(found.iter().map(|signature| signature["index"].as_u64().unwrap()).eq(1..32));
    shell.fails(2, "sphincs sign -k k m", "k: the key is spent");
    shell.fails(2, "sphincs sign -k spare m", "spare: the key is spent");
}

#[test]
fn a_refused_split_changes_and_leaves_nothing() {
    let shell = Shell::with_key(LMS);
    shell.ok(&format!(
        "sphincs keygen -a {FAST} -o plain; cp plain.pub stale.pub; ln -s nowhere link"
    ));
    let state = || (shell.listing(), shell.read("k"), shell.read("m"));
    let before = state();
    for (arguments, words) in [
        ("-k k --take 33 -o spare", "k: the key has only 32 signatures left, not 33"),
        ("-k k --take 0 -o spare", "from 1"),
        ("-k k --take 1 -o m", "m: this already exists"),
        ("-k k --take 1 -o k", "k: this already exists"),
        ("-k k --take 1 -o link", "link: this already exists"),
        ("-k k --take 1 -o stale", "stale.pub: this is another key's"),
        ("-k k --take 1 -o absent/spare", "No such file"),
        ("-k k --take 1 -o -", "must go to a file"),
        ("-k - --take 1 -o spare < k", "cannot come from a pipe"),
        ("-k plain --take 1 -o spare", "only a stateful secret key"),
        ("-k k.pub --take 1 -o spare", "only a stateful secret key"),
    ] {
        shell.fails(2, &format!("sphincs split {arguments}"), words);
    }
    shell.fails(
        2,
        "ln k twin; trap 'rm twin' EXIT; sphincs split -k k --take 1 -o spare",
        "k: the key file has several hard links",
    );
    assert!(state() == before);
}

#[test]
fn splits_and_signers_at_once_share_no_index() {
    let shell = Shell::with_format_1_key();
    shell.ok("mkdir out
              for i in 1 2 3 4; do sphincs split -k k --take 1000 -o spare$i || true & done
              seq 20 | xargs -P 4 -I{} sphincs sign -k k m -o out/{}; wait");
    let mut ranges = shell.json("for key in k spare?; do sphincs inspect $key --json; done");
    ranges.sort_by_key(|key| key["next_index"].as_u64());
    let end = ranges.iter().fold(50, |start, key| {
        assert_eq!(key["next_index"], start);
        start + key["signatures_left"].as_u64().unwrap()
    });
    assert!(ranges.len() > 1 && end == 1 << 20);
    assert!(shell.used_indices().into_iter().eq(30..50));
}
