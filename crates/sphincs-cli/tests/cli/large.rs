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
