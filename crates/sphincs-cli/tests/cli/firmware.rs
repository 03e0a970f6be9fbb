//! What a boot loader's build needs: sizes, a key as C, and LMS files in their raw forms.

use crate::support::Shell;

const LMS: &str = "lms-sha256-n24-h5-w8";

#[test]
fn the_sizes_of_a_stateful_set_are_those_of_its_files() {
    for name in [LMS, "hss-shake-n32-h5-w4-h5-w2-h5-w1", "xmssmt-sha2-20-4-192"] {
        let shell = Shell::with_key(name);
        shell.ok("sphincs sign -k k m; sphincs pubkey -k k.pub --raw > raw");
        let set = &shell.json(&format!("sphincs params show {name} --json"))[0];
        assert_eq!(set["public_key_bytes"], shell.read("raw").len());
        assert_eq!(set["signature_bytes"], shell.read("m.sig").len());
        assert_eq!(set["min_signature_bytes"], set["signature_bytes"]);
    }
}

#[test]
fn sizes_are_shown_without_making_a_key() {
    let shell = Shell::new();
    for (name, sizes) in [
        ("LMS_SHA256_M32_H25/LMOTS_SHA256_N32_W8", "public key 60, signature 1,936 bytes"),
        ("xmss-sha2-20-256", "public key 68, signature 2,820 bytes"),
        ("hss-sha256-n32-h10-w8-l2", "public key 60, signature 2,804 to 10,836 bytes"),
    ] {
        shell.ok(&format!("sphincs params show {name} | grep -F '{sizes}'"));
    }
    shell.fails(2, "sphincs params show lms-sha256-n32-h11-w8", "LMS is named like");
}

#[test]
fn the_c_array_has_the_raw_key() {
    for name in [LMS, "slh-dsa-sha2-128f"] {
        let shell = Shell::with_key(name);
        shell.ok(
            "sphincs pubkey -k k --c-array _boot_Key2 > key.c; sphincs pubkey -k k --raw > raw",
        );
        let source = String::from_utf8(shell.read("key.c")).unwrap();
        let (_, rest) = source.split_once("\nconst uint8_t _boot_Key2[] = {\n").unwrap();
        let items = rest.strip_suffix("};\n").unwrap().split_whitespace();
        let digits = items.map(|item| item.strip_prefix("0x").unwrap().strip_suffix(',').unwrap());
        assert_eq!(hex::decode(String::from_iter(digits)).unwrap(), shell.read("raw"));
    }
}

#[test]
fn an_arrays_name_must_be_a_c_identifier() {
    let shell = Shell::with_key(LMS);
    for name in ["", "2nd", "a-b", "x[]; int y", "a\nb", "clé", "int", "uint8_t", "_Bool", "__key"]
    {
        let refusal =
            shell.fails(2, &format!("sphincs pubkey -k k --c-array '{name}'"), "identifier");
        assert!(refusal.stdout.is_empty());
    }
}

#[test]
fn lms_files_are_read_with_or_without_the_count_of_levels() {
    let shell = Shell::with_key(LMS);
    shell.ok(&format!(
        "sphincs sign -k k m; sphincs pubkey -k k --raw > raw.pub
         tail -c +5 raw.pub > bare.pub; tail -c +5 m.sig > bare.sig; od -An -v -tx1 bare.pub > hex.pub
         for key in k.pub raw.pub bare.pub hex.pub; do
             sphincs pubkey -k $key | cmp - k.pub
             sphincs inspect $key | grep {LMS}
             for signature in m.sig bare.sig; do
                 sphincs verify -p $key m -s $signature
                 sphincs verify -p $key -a {LMS} m -s $signature
                 sphincs inspect $signature -p $key | grep 'index: *0'
             done
         done"
    ));
    shell.fails(1, "echo other > n; sphincs verify -p bare.pub n -s bare.sig", "does not match");
    let other = "sphincs verify -p bare.pub -a lms-sha256-n24-h10-w8 m";
    shell.fails(2, other, &format!("bare.pub: this is a key of {LMS}, not of"));
}

#[test]
fn a_signature_of_several_levels_needs_its_count() {
    let shell = Shell::with_key("hss-sha256-n24-h5-w8-h5-w8");
    shell.ok("sphincs sign -k k m; tail -c +5 m.sig > cut.sig");
    shell.fails(1, "sphincs verify -p k.pub m -s cut.sig", "wrong length");
}
