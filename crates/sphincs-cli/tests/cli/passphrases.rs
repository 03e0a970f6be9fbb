//! Passphrases as people really save and type them.

use sphincs::SigningKey;

use crate::support::{FAST, Shell};

const PHRASE: &str = "Ċorrect hörse";

fn saved_forms() -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{PHRASE}\r\nnot this line\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    [PHRASE.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}

#[test]
fn a_file_means_the_same_passphrase_in_any_encoding() {
    let shell = Shell::new();
    shell.ok(&format!("P='{PHRASE}' sphincs keygen -a {FAST} -o k --encrypt --passphrase-env P"));
    for saved in saved_forms() {
        shell.write("pass", saved);
        shell.ok(&format!(
            "sphincs pubkey -k k --passphrase-file pass | cmp - k.pub
             sphincs keygen -a {FAST} -o n --force --encrypt --passphrase-file pass
             P='{PHRASE}' sphincs pubkey -k n --passphrase-env P | cmp - n.pub"
        ));
    }
}

#[test]
fn a_key_that_was_locked_with_a_files_raw_bytes_opens() {
    let shell = Shell::with_key(FAST);
    let key = SigningKey::from_pem(shell.read("k")).unwrap();
    for saved in saved_forms() {
        let line = saved.split(|&byte| byte == b'\n').next().unwrap();
        let raw = line.strip_suffix(b"\r").unwrap_or(line);
        shell.write("pass", &saved);
        // OpenSSL keeps a carriage return.
        for reading in [raw, line.split(|&byte| byte == 0).next().unwrap()] {
            shell.write("locked", key.to_encrypted_pem(reading).unwrap());
            shell.ok("sphincs pubkey -k locked --passphrase-file pass | cmp - k.pub");
        }
    }
}

#[test]
fn bytes_that_are_not_text_all_count() {
    let shell = Shell::new();
    shell.write("pass", b"caf\xe9\n");
    shell.write("other", b"caf\xe8\n");
    shell.ok(&format!("sphincs keygen -a {FAST} -o k --encrypt --passphrase-file pass"));
    shell.ok("sphincs pubkey -k k --passphrase-file pass");
    shell.fails(2, "sphincs pubkey -k k --passphrase-file other", "k: the passphrase is wrong");
    shell.write("other", b"caf\xe9 \n");
    shell.fails(2, "sphincs pubkey -k k --passphrase-file other", "has spaces around it");
    shell.fails(2, "sphincs pubkey -k k --passphrase-file /dev/null", "the one given is empty");
}

#[test]
#[ignore = "needs util-linux's script"]
fn tools_ctrl_d_at_the_prompt_is_no_passphrase() {
    let shell = Shell::new();
    let output = shell.ok(
        r#"type() {
               until test -s terminal && stty -aF "$(cat terminal)" | grep -q -- -icanon; do sleep 0.05; done
               printf '\004'
           }
           type | timeout 60 script -qec 'tty > terminal; sphincs keygen -o k --encrypt' /dev/null || echo "status $?""#,
    );
    assert!(
        output.stdout.contains("no passphrase was typed") && output.stdout.ends_with("status 2\n"),
        "{}",
        output.stdout
    );
}
