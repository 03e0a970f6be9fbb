//! Going on with another program's key. `independent.rs` runs those programs, and `interrupted.rs`
//! stops an import.

use sphincs::import::{Import, OldKey, Program};
use sphincs::{ErrorKind, FileError, Runtime};

use crate::old_keys::{OLD_KEYS, importing, old_file};
use crate::support::Shell;

const IMPORT: &str = "sphincs import --from hash-sigs old.prv -p old.pub -o k";

/// Expects `script` to fail with these `words`, and to leave every file as it was.
#[track_caller]
fn changes_nothing(shell: &Shell, script: &str, words: &str) {
    let files = || shell.ok("ls -A; find . -type f | sort | xargs cksum").stdout;
    let before = files();
    shell.fails(2, script, words);
    assert_eq!(files(), before, "{script}");
}

/// Has the key `name`, with `bytes` written over its secret file at `offset`.
fn with_edited_key(name: &str, offset: usize, bytes: &[u8]) -> Shell {
    let shell = Shell::with_old_key(name);
    let mut file = shell.read("old.prv");
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    shell.write("old.prv", file);
    shell
}

fn open(shell: &Shell, program: Program) -> Result<OldKey, FileError> {
    OldKey::open(program, &shell.path("old.prv"), &shell.path("old.pub"))
}

fn prepare(shell: &Shell) -> Import {
    let old = open(shell, Program::HashSigs).unwrap();
    old.prepare(shell.store("k"), &shell.path("k.pub"), None, &Runtime::default()).unwrap()
}

/// Has an unfinished `k` beside a whole `old.prv`.
fn with_stopped_import() -> Shell {
    let shell = Shell::with_old_key("hash-sigs");
    let import = prepare(&shell);
    shell.ok("mkdir k.pub");
    let error = import.finish().unwrap_err();
    assert!(error.to_string().contains("run the same import again"), "{error}");
    shell.ok("rmdir k.pub");
    shell
}

#[test]
fn a_key_of_each_format_goes_on_with_its_public_key() {
    for (name, key) in OLD_KEYS.iter().filter(|(_, key)| key["algorithm"].is_string()) {
        let shell = Shell::with_old_key(name);
        let said = shell.ok(&format!("sphincs {}", importing(name))).stdout;
        let next = key["next_index"].as_u64().unwrap();
        let counts = format!("next index: {next}; signatures skipped: {};", key["skipped"]);
        assert!(said.contains(&counts), "{name}: {said}");
        assert_eq!(shell.json("sphincs inspect k --json")[0]["algorithm"], key["algorithm"]);
        shell.ok("sphincs pubkey -k k --raw | cmp - old.pub; ls -l k | grep '^-rw-------'");
        assert_eq!(shell.listing(), "k k.pub m old.prv old.pub");

        for index in next..next + 4 {
            assert_eq!(shell.next_index(""), index, "{name}");
            shell.ok("cat m.sig >> all");
        }
        if let Some(digest) = key["sha256_of_next_4_signatures"].as_str() {
            assert!(shell.ok("sha256sum all").stdout.starts_with(digest), "{name}");
        }
    }
}

#[test]
fn every_link_to_the_old_file_loses_the_secret() {
    for name in ["hash-sigs", "pyhsslms"] {
        let shell = Shell::with_old_key(name);
        shell.ok("mv old.prv real; ln -s real old.prv; ln real hard; echo nodes > old.aux");
        shell.ok(&format!("sphincs {}; test -L old.prv; grep -x nodes old.aux", importing(name)));
        for link in ["real", "hard"] {
            let text = String::from_utf8(shell.read(link)).unwrap();
            assert!(text.starts_with("retired by sphincs import ") && text.len() == 43, "{text}");
        }
    }
}

#[test]
fn an_imported_key_takes_a_passphrase_and_is_bound_to_its_file() {
    let shell = Shell::with_old_key("hash-sigs");
    shell.ok("echo one > pass");
    changes_nothing(&shell, &format!("{IMPORT} --passphrase-file pass"), "without --encrypt");
    changes_nothing(&shell, &format!("{IMPORT} --encrypt"), "a passphrase is needed");
    shell.ok(&format!("{IMPORT} --encrypt --passphrase-file pass; cp k copy"));
    shell.fails(2, "sphincs sign -k k m", "a passphrase is needed");
    shell.refuses("sphincs sign -k copy m --passphrase-file pass", "this is a copy");
    assert_eq!(shell.next_index("--passphrase-file pass"), 30);
}

#[test]
fn no_backup_of_an_imported_key_is_imported_again() {
    for first in [0u64, 30] {
        let shell = with_edited_key("hash-sigs", 0, &first.to_be_bytes());
        shell.ok(&format!("{IMPORT}; mkdir kept; mv k k.pub kept"));
        for index in [0u64, 30, 500] {
            let key = old_file("hash-sigs", "secret");
            shell.write("old.prv", [&index.to_be_bytes(), &key[8..]].concat());
            changes_nothing(&shell, IMPORT, "old.prv: this user has imported or used this key");
        }
    }
}

#[test]
fn a_lost_key_is_recovered_from_a_backup_of_the_old_file() {
    let shell = Shell::with_old_key("hash-sigs");
    shell.ok(&format!("cp old.prv backup; {IMPORT}; sphincs sign -k k m; rm k; mv backup old.prv"));
    shell.ok(&format!("XDG_STATE_HOME=$PWD/empty {IMPORT}"));
    shell.refuses("sphincs sign -k k m", "gone backwards");
    shell.ok("sphincs adopt -k k");
    assert_eq!(shell.next_index(""), 31);
}

#[test]
fn an_import_replaces_no_file_and_happens_once() {
    let shell = Shell::with_old_key("hash-sigs");
    let to = |name: &str| IMPORT.replace("-o k", &format!("-o {name}"));
    shell.ok("sphincs keygen -a lms-sha256-n32-h5-w1 -o other; rm other.pub
              ln -s old.prv soft; ln old.prv hard; ln -s nothing dangling");
    for name in ["m", "other", "old", "old.prv", "old.pub", "soft", "hard", "dangling"] {
        changes_nothing(&shell, &to(name), "this already exists");
    }
    changes_nothing(&shell, &to("-"), "must go to a file");
    changes_nothing(&shell, &to("absent/k"), "absent/k: ");

    shell.ok(IMPORT);
    changes_nothing(&shell, IMPORT, "k: the import of this key has finished already");
    changes_nothing(&shell, &to("second"), "old.prv: an import has retired this file");
}

#[test]
fn a_key_that_cannot_go_on_is_refused_with_the_reason() {
    let refused = |shell: Shell, name: &str, words: &str| {
        changes_nothing(&shell, &format!("sphincs {}", importing(name)), words);
    };
    for (name, words) in [
        ("hash-sigs, method 1", "SECRET_METHOD 1"),
        ("hash-sigs, spent", "hash-sigs has erased it"),
        ("pyhsslms 1.1.1", "made by pyhsslms before 2.0"),
    ] {
        refused(Shell::with_old_key(name), name, words);
    }
    // The next leaf of a top tree of pyhsslms ends at offset 64 or 72, as `n` is 24 or 32.
    let edits: [(_, _, &[u8], _); 10] = [
        ("hash-sigs", 6, &[4, 0], "old.prv: the key is spent"),
        ("hash-sigs", 9, &[0xaa], "mixes hash functions"),
        ("hash-sigs", 16, &[0; 4], "old.prv: the secret key is damaged"),
        ("hash-sigs", 60, &[0; 4], "old.pub: this is the public key of another"),
        ("hash-sigs", 9, &[0xff], "old.pub: this is the public key of another"),
        ("pyhsslms", 63, &[32], "pyhsslms can still make"),
        ("pyhsslms", 63, &[33], "out of range"),
        ("pyhsslms", 63, &[1], "behind a signature"),
        ("pyhsslms", 3, &[3], "cut short"),
        ("pyhsslms, one level", 71, &[32], "the key is spent"),
    ];
    for (name, offset, bytes, words) in edits {
        refused(with_edited_key(name, offset, bytes), name, words);
    }
}

#[test]
fn the_wrong_file_is_named() {
    let shell = Shell::with_old_key("hash-sigs").unprivileged();
    shell.ok("truncate -s 1G large; mkfifo pipe; cp old.prv fixed; chmod 400 fixed");
    for (arguments, words) in [
        ("pyhsslms old.prv -p old.pub", "old.prv: this is a secret key of hash-sigs, not of"),
        ("hash-sigs old.pub -p old.prv", "old.pub: this is not a secret key of hash-sigs"),
        ("hash-sigs old.prv -p old.prv", "old.prv: this is not a public key"),
        ("hash-sigs old.prv -p absent", "absent: "),
        ("hash-sigs large -p old.pub", "large: "),
        ("hash-sigs old.prv -p large", "large: "),
        ("hash-sigs pipe -p old.pub", "pipe: this is not a regular file"),
        ("hash-sigs - -p old.pub < old.prv", "must be files"),
        ("hash-sigs fixed -p old.pub", "the very file that the old program signs with"),
    ] {
        shell.fails(2, &format!("sphincs import -o k --from {arguments}"), words);
    }
    assert_eq!(shell.listing(), "fixed large m old.prv old.pub pipe");
    shell.ok("cmp old.prv fixed");
}

#[test]
fn other_commands_name_an_old_key_and_a_retired_one() {
    let commands = [
        "sign m -k",
        "inspect",
        "pubkey -k",
        "adopt -k",
        "verify m -s m -p",
        "verify m -s m --keyring",
    ];
    let all_say = |shell: &Shell, words: &str| {
        commands.map(|command| shell.fails(2, &format!("sphincs {command} old.prv"), words))
    };
    for (name, key) in OLD_KEYS.iter() {
        let program = key["program"].as_str().unwrap();
        all_say(&Shell::with_old_key(name), &format!("`sphincs import --from {program} "));
    }
    let shell = Shell::with_old_key("hash-sigs");
    shell.ok(IMPORT);
    all_say(&shell, "until `sphincs import` retired it");
}

#[test]
fn no_signature_replaces_an_old_key() {
    let shell = Shell::with_old_key("hash-sigs");
    shell.ok("sphincs keygen -a slh-dsa-sha2-128f -o k");
    changes_nothing(
        &shell,
        "sphincs sign -k k m -o old.prv",
        "this is a key, and will not be replaced",
    );
}

#[test]
fn a_tree_that_hash_sigs_may_have_got_wrong_is_skipped() {
    // The lower levels do not change the root, so one seed serves for all of these.
    let (h5, h10, unused) = (0x52, 0x62, 0xff);
    for (lower, index, next) in [
        ([h5, unused], 1023u64, 1023),
        ([h5, unused], 1025, 1056),
        ([h5, unused], 1057, 1057),
        ([h10, unused], 1025, 1025),
        ([h10, h5], 5, 5),
        ([h10, h5], 1023, 1023),
        ([h10, h5], 1025, 32768 + 32),
        ([h10, h5], 32769, 32768 + 32),
        ([h10, h5], 32768 + 33, 32768 + 33),
        ([h5, h10], 32769, 32768 + 1024),
    ] {
        let start = [&index.to_be_bytes()[..], &[h10], &lower].concat();
        let shell = with_edited_key("hash-sigs, two heights", 0, &start);
        let levels = if lower[1] == unused { 2 } else { 3 };
        shell.write("old.pub", [&[0, 0, 0, levels], &shell.read("old.pub")[4..]].concat());
        let import = prepare(&shell);
        assert_eq!(import.skipped(), (next - index).into(), "{lower:?} {index}");
        assert_eq!(import.finish().unwrap().indices().start, next.into());
    }
}

#[test]
fn a_key_that_signs_during_its_import_is_left_to_its_program() {
    for change in
        ["printf '\\37' | dd of=old.prv bs=1 seek=7 conv=notrunc", "cp old.prv n; mv n old.prv"]
    {
        let shell = Shell::with_old_key("hash-sigs");
        let import = prepare(&shell);
        shell.ok(change);
        let error = import.finish().unwrap_err();
        assert!(error.to_string().contains("has changed during the import"), "{error}");
        assert_eq!(shell.listing(), "m old.prv old.pub");
        assert_eq!(shell.read("old.prv")[8..], old_file("hash-sigs", "secret")[8..]);
    }
}

#[test]
fn a_stopped_import_goes_on_from_where_the_old_program_has_got_since() {
    let shell = with_stopped_import();
    for command in ["sign -k k m", "split -k k --take 1 -o spare"] {
        changes_nothing(&shell, &format!("sphincs {command}"), "Keep this file");
    }
    shell.fails(2, "sphincs adopt -k k; sphincs sign -k k m", "Keep this file");
    let move_to =
        |octal: &str| format!("printf '\\{octal}' | dd of=old.prv bs=1 seek=7 conv=notrunc");
    shell.ok(&move_to("35"));
    changes_nothing(&shell, IMPORT, "gone backwards since its import was stopped");
    shell.ok(&format!("{}; {IMPORT}", move_to("50")));
    assert_eq!(shell.next_index(""), 40);
}

#[test]
fn an_unfinished_key_never_seems_safe_to_delete() {
    let shell = with_stopped_import();
    shell.write("other.prv", old_file("pyhsslms", "secret"));
    shell.write("other.pub", old_file("pyhsslms", "public"));
    shell.fails(2, "sphincs import --from pyhsslms other.prv -p other.pub -o k", "the only copy");
    assert!(shell.ok("cp k moved; sphincs adopt -k moved").stderr.contains("the only copy"));
}

#[test]
fn a_frozen_stopped_import_can_be_finished() {
    let shell = Shell::with_old_key("hash-sigs");
    shell.ok(r#"cp "$FROZEN/import.unfinished.key" k; cp "$FROZEN/import.retired.prv" old.prv"#);
    shell.ok(&format!("sphincs adopt -k k; {IMPORT}"));
    assert_eq!(shell.next_index(""), 30);
}

#[test]
fn a_retired_file_finishes_only_the_key_that_it_names() {
    let shell = with_stopped_import();
    shell.ok(&IMPORT.replace("-o k", "-o second"));
    changes_nothing(&shell, &format!("XDG_STATE_HOME=$PWD/empty {IMPORT}"), "gone to another file");
}

#[test]
fn of_imports_that_race_one_gets_the_key() {
    let shell = Shell::with_old_key("hash-sigs");
    // Each has a record of its own, so only the old file keeps them apart.
    shell.ok(&format!(
        "for n in 1 2 3 4; do XDG_STATE_HOME=$XDG_STATE_HOME/$n {IMPORT}$n & done; wait"
    ));
    assert_eq!(shell.ok("ls k?").stdout.lines().count(), 1);
}

#[test]
fn no_bytes_make_the_readers_panic() {
    let mut random = fastrand::Rng::with_seed(8554);
    let shell = Shell::new();
    let mut kinds = Vec::new();
    for (name, key) in OLD_KEYS.iter().cycle().take(10_000) {
        let mut file = old_file(name, "secret");
        for _ in 0..random.usize(1..4) {
            // Most fields are near an end of the file, and most numbers are small.
            let near = random.usize(..file.len().min(80));
            let at = if random.bool() { near } else { file.len() - 1 - near };
            match random.u8(..8) {
                0 => file.resize(at + random.usize(1..40), 0xff),
                1 | 2 => file[at] = random.u8(..),
                3 => file[at] = 0xff,
                _ => file[at] = random.u8(..34),
            }
        }
        shell.write("old.prv", &file);
        shell.write("old.pub", old_file(name, "public"));
        let program =
            if key["program"] == "pyhsslms" { Program::Pyhsslms } else { Program::HashSigs };
        kinds.push(open(&shell, program).err().map(|failed| failed.error.kind()));
        assert_eq!(sphincs::KeyKind::of(&file).unwrap_err().kind(), ErrorKind::MalformedKey);
    }
    let errors = [ErrorKind::MalformedKey, ErrorKind::DamagedKey, ErrorKind::Exhausted].map(Some);
    assert!(kinds.contains(&None) && errors.iter().all(|kind| kinds.contains(kind)));
}
