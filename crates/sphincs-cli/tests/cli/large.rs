use crate::support::Shell;

#[test]
#[ignore = "hashes 30 GiB, and needs GNU time"]
fn five_gibibytes_sign_and_verify_in_under_32_mebibytes() {
    let shell = Shell::with_key("sphincs-256-chacha");
    shell.ok("truncate -s 5G large; sphincs keygen -qo default");
    for command in [
        "sphincs sign -k k large",
        "sphincs verify -p k.pub large",
        "sphincs sign -k default <(cat large) --prehash sha2-256 -o large.sig",
        "sphincs verify -p default.pub <(cat large) --prehash sha2-256 -s large.sig",
    ] {
        let kibibytes: u32 =
            shell.ok(&format!("/usr/bin/time -f %M {command}")).stderr.trim().parse().unwrap();
        assert!(kibibytes < 32 * 1024, "{command}: {kibibytes} KiB");
    }
}

#[test]
#[ignore = "makes 100,000 files, and needs GNU time and script"]
fn a_list_of_a_hundred_thousand_files_takes_little_memory_and_shows_progress() {
    let shell = Shell::with_key("slh-dsa-sha2-192f");
    shell.ok("mkdir d; cd d; seq -f 'a-name-that-is-as-long-as-those-of-real-releases-%06g' 100000 | xargs touch");
    for command in ["sign -k k --manifest S d", "verify -p k.pub --manifest S d"] {
        let output = shell.ok(&format!("/usr/bin/time -f %M sphincs {command} > lines"));
        let kibibytes: u64 = output.stderr.trim().parse().unwrap();
        assert!(kibibytes < 128 << 10, "{command}: {kibibytes} KiB");
    }
    assert!(shell.read("S").len() > 16 << 20);
    shell.ok("test $(grep -c ': OK$' lines) = 100001; sha512sum --quiet -c S");

    // Hashing this file outlasts the wait before the bar appears, on any machine.
    let on_terminal = "script -qec 'sphincs sign -k k --manifest T m zeros' /dev/null";
    let output = shell.ok(&format!("truncate -s 1G zeros; TERM=xterm {on_terminal}"));
    assert!(output.stdout.contains("Reading 2 files"), "{}", output.stdout);
}

#[test]
#[ignore = "a million leaves"]
fn a_key_of_height_20_is_made_in_under_64_mebibytes() {
    let shell = Shell::new();
    let output = shell.ok("/usr/bin/time -f %M sphincs keygen -qa lms-sha256-n24-h20-w2 -o k");
    let kibibytes: u32 = output.stderr.lines().last().unwrap().parse().unwrap();
    assert!(kibibytes < 64 << 10, "{kibibytes}");
    shell.ok("sphincs sign -k k m m m; sphincs verify -p k.pub m");
}

#[test]
#[ignore = "writes 250 MiB, and needs GNU time"]
fn the_largest_list_is_checked_in_little_more_than_its_size_and_replaced_in_far_less() {
    let shell = Shell::with_key("slh-dsa-sha2-128f");
    shell.ok(r#"seq -f "$(sha256sum < m | cut -c -64)  %07.0f" 3500000 > S
                cp m 0000007; sphincs sign -k k S"#);
    for (command, mebibytes) in [
        ("verify -p k.pub --manifest S --ignore-missing", 320),
        ("verify -p k.pub --manifest S 0000007", 320),
        ("sign -k k --manifest S m", 32),
    ] {
        let output = shell.ok(&format!("/usr/bin/time -f %M sphincs {command}"));
        let kibibytes: u64 = output.stderr.trim().parse().unwrap();
        assert!(kibibytes < mebibytes << 10, "{command}: {kibibytes} KiB");
    }
}
