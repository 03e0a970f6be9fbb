//! No secret reaches a message, or stays in memory.

use crate::support::{FAST, Shell};

/// Whether `haystack` has eight bytes in a row of `secret`.
fn holds(haystack: &[u8], secret: &[u8]) -> bool {
    secret.windows(8).any(|piece| memchr::memmem::find(haystack, piece).is_some())
}

/// Runs each of `commands` with `S` set to the output of `making`, and expects no part of that back.
fn none_repeats(shell: &Shell, making: &str, commands: &[&str]) {
    let secret = shell.ok(&format!("{making} | grep -v -e -----")).stdout.to_lowercase();
    for command in commands {
        let script = format!("S=$({making}); sphincs {command} 2>&1 || test $? -le 2");
        let said = shell.ok(&script).stdout;
        assert!(
            !said.is_empty() && !holds(said.to_lowercase().as_bytes(), secret.as_bytes()),
            "{script}\n{said}"
        );
    }
}

/// Where any text at all may be a secret.
const ANY_TEXT: [&str; 17] = [
    r#"sign -k locked m --passphrase-env "$S""#,
    r#"sign -k locked m --passphrase-env="$S""#,
    r#"sign -k locked m --passphrase-env $S"#,
    r#"sign -k locked m --passphrase-file "$S""#,
    r#"sign -k locked m --passphrase "$S""#,
    r#"sign -k locked m --passphrase="$S""#,
    r#"keygen -o n --encrypt --passphrase-env $S"#,
    r#"keygen -o n --encrypt --passphrase-file="$S""#,
    r#"keygen -o n --from-seed="$S""#,
    r#"keygen -o n --encrypt="$S""#,
    r#"keygen -o n --algorithm="$S""#,
    r#"keygen -o n --threads="$S""#,
    r#"keygen -o n --backend="$S""#,
    r#"sign -k k m --prehash="$S""#,
    r#"sign -k k m --context-hex=z"$S""#,
    r#"params show -- "$S""#,
    r#"completions -- "$S""#,
];

fn with_keys() -> Shell {
    let shell = Shell::with_key(FAST);
    shell.ok(&format!(
        "P=p sphincs keygen -a {FAST} -o locked --encrypt --passphrase-env P; sphincs sign -k k m"
    ));
    shell
}

#[test]
fn a_passphrase_in_the_wrong_place_is_not_repeated() {
    let shell = with_keys();
    for phrase in
        ["tr0ub4dor-and-3", "HUNTER_TWO_22", "qwertyuiop zxcvbnmlkj", "--qwertyuiop", "1234567890"]
    {
        none_repeats(&shell, &format!("echo '{phrase}'"), &ANY_TEXT);
    }
    none_repeats(&shell, "echo qwertyuiop", &[r#""$S""#, r#"keygen -o n --encrypt "$S""#]);
}

#[test]
fn a_key_or_seed_in_the_wrong_place_is_not_repeated() {
    let shell = with_keys();
    for making in [
        "cat k",
        "{ echo 'our key'; cat k; }",
        "base64 < k | tr -d '\\n'",
        "sed '1d;$d' k",
        "sed '1d;$d' k | tr -d '\\n' | tr +/ -_",
        "sed '1d;$d' k | base64 -d | tail -c 64 | od -An -vtx1 | tr -d ' \\n'",
    ] {
        none_repeats(&shell, making, &ANY_TEXT);
        let as_a_file = [
            r#"sign -k "$S" m"#,
            r#"sign -k $S m"#,
            r#"sign --key="$S" m"#,
            r#"sign -k k -- "$S""#,
            r#"pubkey -k"$S""#,
            r#"inspect -- "$S""#,
            r#"verify -p k.pub -- "$S""#,
            r#"verify -p k.pub m --signature="$S""#,
            r#"verify -p k.pub m --context="$S""#,
            r#"keygen --output="absent/$S""#,
            r#""$S""#,
        ];
        none_repeats(&shell, making, &as_a_file);
    }
    shell.fails(2, r#"sphincs sign -k "$(cat k)" m"#, "on standard input");
}

#[test]
fn ordinary_names_and_flags_are_still_shown() {
    let shell = with_keys();
    let digest = "0123456789abcdef".repeat(4);
    for name in
        ["dist/MyApp-1.2.3-x86_64-unknown-linux-gnu.tar.gz", "/no/such/folder/with/a/release/key"]
    {
        shell.fails(2, &format!("sphincs sign -k {name} m"), &format!("{name}: No such file"));
    }
    shell.fails(
        2,
        &format!("cp m {digest}; sphincs verify -p k.pub {digest}"),
        &format!("{digest}.sig: No such"),
    );
    shell.fails(2, "sphincs sign -k k m --treads 2", "'--treads'");
}

#[test]
fn a_word_that_the_message_shows_anyway_is_not_hidden() {
    let shell = Shell::new();
    for arguments in [
        "speed -a haraka",
        "keygen -o k -a SLH_DSA_SHA2_128",
        "verif",
        "sign -k k m --prehash sha3",
        "completions power",
    ] {
        let word = arguments.rsplit(' ').next().unwrap();
        let said = shell.fails(2, &format!("sphincs {arguments}"), &format!("'{word}'")).stderr;
        assert!(!said.contains("not shown"), "{said}");
    }
}

#[cfg(target_os = "linux")]
mod memory {
    use std::fs::{self, File};
    use std::io::Write;
    use std::os::fd::OwnedFd;
    use std::os::unix::fs::FileExt;
    use std::os::unix::net::UnixStream;
    use std::time::Duration;

    use pkcs8::der::{Decode, pem};
    use pkcs8::pkcs5::scrypt;

    use super::holds;
    use crate::old_keys::{importing, old_file};
    use crate::support::{FAST, STATEFUL, Shell};

    /// All the writable memory of `sphincs` with these `arguments`, when it first prints.
    fn when_it_prints(shell: &Shell, arguments: &str) -> Vec<u8> {
        let (_unread, full) = UnixStream::pair().unwrap();
        full.set_nonblocking(true).unwrap();
        while (&full).write(&[0]).is_ok() {}
        full.set_nonblocking(false).unwrap();
        let mut command = shell.command(&format!("exec sphincs {arguments} 2>&1"));
        let mut child = command.stdout(OwnedFd::from(full)).spawn().unwrap();

        let process = format!("/proc/{}", child.id());
        let read = |name| fs::read_to_string(format!("{process}/{name}")).unwrap();
        // A call that waits shows with its number and arguments, of which the first is a descriptor.
        while read("comm") != "sphincs\n"
            || !matches!(read("syscall").split(' ').nth(1), Some("0x1" | "0x2"))
        {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        let file = File::open(format!("{process}/mem")).unwrap();
        let mut memory = Vec::new();
        for mapping in read("maps").lines().filter(|line| line.contains(" rw")) {
            let mut bounds =
                mapping.split(['-', ' ']).map(|hex| u64::from_str_radix(hex, 16).unwrap());
            let start = bounds.next().unwrap();
            let mut bytes = vec![0; (bounds.next().unwrap() - start) as usize];
            file.read_exact_at(&mut bytes, start).unwrap();
            memory.extend(bytes);
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        memory
    }

    fn with_seed(len: usize) -> (Shell, Vec<u8>) {
        let mut random = fastrand::Rng::with_seed(len as u64);
        let seed = Vec::from_iter((0..len).map(|_| random.u8(..)));
        let shell = Shell::new();
        shell.write("seed", &seed);
        (shell, seed)
    }

    #[test]
    fn keygen_and_pubkey_leave_no_seed_and_no_digit_of_one() {
        for (algorithm, len) in [(STATEFUL, 96), (FAST, 48), ("gravity-s", 64)] {
            let (shell, seed) = with_seed(len);
            let made = when_it_prints(
                &shell,
                &format!("keygen -a {algorithm} -o k --from-seed - --seed-never-used < seed"),
            );
            // The second half of the first line after any binding, which is all secret from there.
            let line = if algorithm == STATEFUL { 3 } else { 2 };
            let digits = shell.ok(&format!("sed -n {line}p k | cut -c 45-")).stdout;
            let secret = [&seed[..len / 3 * 2], digits.as_bytes()].concat();
            assert!(!holds(&made, &secret), "{algorithm}");
            assert!(!holds(&when_it_prints(&shell, "pubkey -k k"), &secret), "{algorithm}");
            // The control: a signer still has its key when it reports on a file.
            assert!(
                algorithm == STATEFUL || holds(&when_it_prints(&shell, "sign -k k m"), &secret)
            );
        }
    }

    #[test]
    fn an_import_leaves_no_seed() {
        for (name, seed) in
            [("hash-sigs", 16..48), ("hash-sigs, method 0", 16..48), ("pyhsslms", 20..44)]
        {
            let memory = when_it_prints(&Shell::with_old_key(name), &importing(name));
            assert!(!holds(&memory, &old_file(name, "secret")[seed]), "{name}");
        }
    }

    #[test]
    fn encrypting_and_decrypting_leave_no_aes_key_and_no_passphrase() {
        let (shell, seed) = with_seed(48);
        let passphrase = b"qwertyuiop-zxcvbnmlkj-0192837465";
        shell.write("pass", passphrase);
        let made = when_it_prints(
            &shell,
            &format!("keygen -a {FAST} -o k --from-seed seed --encrypt --passphrase-file pass"),
        );
        let opened = when_it_prints(&shell, "pubkey -k k --passphrase-file - < pass");

        let (_, der) = pem::decode_vec(&shell.read("k")).unwrap();
        let info = pkcs8::EncryptedPrivateKeyInfoRef::from_der(&der).unwrap();
        let kdf = info.encryption_algorithm.pbes2().unwrap().kdf.scrypt().unwrap();
        let mut aes_key = [0; 32];
        scrypt::scrypt(passphrase, kdf.salt.as_bytes(), &kdf.try_into().unwrap(), &mut aes_key)
            .unwrap();
        for (name, secret) in
            [("seed", &seed[..32]), ("passphrase", passphrase), ("AES key", &aes_key)]
        {
            assert!(!holds(&made, secret) && !holds(&opened, secret), "{name}");
        }
    }
}
