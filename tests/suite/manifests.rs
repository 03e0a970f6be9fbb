//! The format of lists of files. The command's tests hold it against `sha256sum` itself.

use sphincs::manifest::{Manifest, Name, View};
use sphincs::{Algorithm, Prehash};
use sphincs_tests::{MESSAGE, frozen, frozen_public_key};

use crate::support::{assert_says, is_valid};

fn name(path: &str) -> Name {
    Name::new(path.as_ref()).unwrap()
}

#[test]
fn every_way_to_write_a_line_reads_the_same() {
    let digest = "ab".repeat(32);
    let clean = format!("{digest}  a/b (1).txt\n");
    for list in [
        clean.clone(),
        clean.trim_end().into(),
        clean.replace('\n', "\r\n"),
        clean.replace("  ", " *"),
        clean.replace("  a/", "  ./a//"),
        clean.replace("ab", "AB"),
        format!("\u{feff}# release 2\n\n  {clean}\r\n{clean}"),
        format!("SHA256 (a/b (1).txt) = {digest}\r\n"),
        format!("SHA256(a/b (1).txt)= {digest}\n"),
        format!("SHA2-256(a/b (1).txt)= {digest}\n"),
        format!("SHA256 (a/b (1).txt) = {}q6s=\n", "q6ur".repeat(10)),
        clean.replace("  ", " "),
        clean.replace("  ", "\t"),
        format!("  # indented\n{}", clean.replace("  ", "\t*")),
    ] {
        assert_eq!(
            Manifest::parse(list.as_bytes()).unwrap().to_bytes(),
            clean.as_bytes(),
            "{list}"
        );
    }
}

#[test]
fn a_wrong_line_is_named_by_its_number() {
    let digest = "ab".repeat(32);
    for (line, words) in [
        (format!("{digest}  /etc/passwd"), "is absolute"),
        (format!("{digest}  a/../../b"), "climbs with .."),
        (format!("SHA256 (..) = {digest}"), "climbs with .."),
        (format!("{digest}  ."), "is empty"),
        (format!("{digest}  a\0b"), "zero byte"),
        (format!("\\{digest}  a\\q"), "not a line of sha256sum"),
        (format!("\\{digest}  a\\"), "not a line of sha256sum"),
        (format!("SHA512 (a) = {digest}"), "not a line of sha256sum"),
        (digest.clone(), "not a line of sha256sum"),
        (format!("{}  a", &digest[..40]), "neither SHA-256 nor SHA-512"),
        (format!("{}  ./first", "cd".repeat(32)), "already listed"),
    ] {
        let list = format!("{digest}  first\n\n{line}\n");
        assert_says!(Manifest::parse(list.as_bytes()), "line 3: ");
        assert_says!(Manifest::parse(list.as_bytes()), words);
    }
    assert_says!(Manifest::parse(b"\xff\xfea\0"), "UTF-16");
    let old_mac = format!("{digest}  a\r{digest}  b\r");
    assert_says!(Manifest::parse(old_mac.as_bytes()), "end in carriage returns");
}

#[test]
fn the_hash_is_as_strong_as_the_key() {
    let hash = |name: &str| Manifest::hash_for(name.parse::<Algorithm>().unwrap());
    let small = ["slh-dsa-shake-128s", "hash-slh-dsa-sha2-128f", "sphincs-plus-sha256-128s-simple"];
    assert_eq!(small.map(hash), [Prehash::Sha2_256; 3]);
    let large = ["slh-dsa-sha2-192s", "xmssmt-sha2-20-2-256", "gravity-s", "sphincs-256-chacha"];
    assert_eq!(large.map(hash), [Prehash::Sha2_512; 4]);
}

#[test]
fn the_frozen_list_is_valid_and_is_written_again_as_it_is() {
    let list = frozen("manifest");
    let key = frozen_public_key("slh-dsa");
    assert!(is_valid(&key, &list, &frozen("manifest.sig")));
    let manifest = Manifest::parse(&list).unwrap();
    assert_eq!(manifest.to_bytes(), list);
    let names = ["-", "a\\b\nc\r", "folder/ *x"].map(name);
    assert!(manifest.names().eq(&names));
    let digest = Prehash::Sha2_256.digest(MESSAGE).unwrap();
    assert_eq!(manifest.get(&names[1]), Some((Prehash::Sha2_256, &digest[..])));
}

#[test]
fn the_frozen_list_of_sha_512_is_valid_too() {
    let list = frozen("manifest-sha512");
    let key = frozen_public_key("gravity");
    assert!(is_valid(&key, &list, &frozen("manifest-sha512.sig")));
    let manifest = Manifest::parse(&list).unwrap();
    assert_eq!(manifest.to_bytes(), list);
    let digest = Prehash::Sha2_512.digest(MESSAGE).unwrap();
    assert_eq!(manifest.get(&name("message")), Some((Prehash::Sha2_512, &digest[..])));
}

#[test]
fn a_view_has_each_file_once_and_in_order() {
    let line = |name: &str| format!("{}  {name}\n", "ab".repeat(32));
    let list = ["b", "a/z", "./b", "a.z", "c"].map(line).concat();
    let view = View::parse(list.as_bytes()).unwrap();
    let names = ["a.z", "a/z", "b", "c"].map(name);
    assert!(view.entries().map(|entry| entry.name).eq(names.clone()));
    assert!(names.iter().all(|name| view.contains(name)) && !view.contains(&name("a")));
}
