//! `--json` on `keygen`, `sign` and `verify`.

use serde_json::{Value, json};

use crate::support::{FAST, LMS, Shell};

#[test]
fn each_file_gets_an_object_whether_or_not_it_fails() {
    let shell = Shell::new();
    let made = shell.json(&format!("sphincs keygen -a {FAST} -o k --json"));
    let key = &shell.json("sphincs inspect k --json")[0]["fingerprint"];
    let expected = json!({
        "file": "k", "public_key_file": "k.pub", "algorithm": FAST, "fingerprint": key, "warnings": [],
    });
    assert_eq!(made, [expected]);

    let signed =
        shell.json(r#"cp m $'a"\nb'; sphincs sign -q --json -k k a?* gone m || test $? = 2"#);
    let expected = json!({
        "file": "a\"\nb", "signed": true, "signature": "a\"\nb.sig",
        "algorithm": FAST, "fingerprint": key, "warnings": [], "error": null,
    });
    assert_eq!(signed[0], expected);
    assert!(signed.len() == 3 && signed[1]["signed"] == false && signed[2]["signed"] == true);
    assert!(signed[1]["error"].as_str().unwrap().starts_with("gone: No such file"));

    let verified =
        shell.json("echo more >> m; sphincs verify --json -p k.pub a?* m || test $? = 1");
    let expected = json!({
        "file": "a\"\nb", "valid": true, "algorithm": FAST, "fingerprint": key, "warnings": [], "error": null,
    });
    assert_eq!(verified[0], expected);
    let fields = ["file", "valid", "fingerprint"].map(|field| verified[1][field].clone());
    assert_eq!(fields, [json!("m"), json!(false), Value::Null]);
}

#[test]
fn batches_digests_and_manifests_have_objects_too() {
    let shell = Shell::with_key(FAST);
    let files = |script| Vec::from_iter(shell.json(script).iter().map(|line| line["file"].clone()));
    assert_eq!(
        files(r#"sphincs sign --json --batch -k "$FROZEN/gravity.key" m k.pub"#),
        ["m", "k.pub"]
    );
    assert_eq!(files("sphincs sign --json -k k --manifest S m"), ["S"]);
    assert_eq!(files("sphincs verify --json -p k.pub --manifest S"), ["S", "m"]);
    let digest = "ab".repeat(32);
    let flags = format!("--json --prehash sha2-256 --digest {digest}");
    let lines = shell
        .json(&format!("sphincs sign -k k {flags} -o s; sphincs verify -p k.pub {flags} -s s"));
    assert!(lines.len() == 2 && lines.iter().all(|line| line["digest"] == digest));
}

#[test]
fn nothing_else_shares_standard_output_with_it_and_no_secret_gets_in() {
    let shell = Shell::with_key(FAST);
    assert!(shell.fails(2, "sphincs keygen -o - --json", "standard output").stdout.is_empty());
    for output in ["-", "/dev/stdout"] {
        let lines = shell.json(&format!("sphincs sign -k k m -o {output} --json || true"));
        assert_eq!(lines[0]["signed"], false);
    }
    let lines = shell.json(r#"sphincs sign -k k --json -- "$(cat k)" || true"#);
    assert_eq!(lines[0]["file"], "<not shown: could be a secret>");
}

#[test]
fn a_stateful_signature_gives_its_index_to_an_audit() {
    let shell = Shell::with_key(LMS);
    let column = |script: &str, field: &str| {
        Value::from_iter(shell.json(script).iter().map(|line| line[field].clone()))
    };
    shell.ok("cp m n; head -c 300000 /dev/zero > large");
    assert_eq!(column("sphincs sign --json -k k m n large", "index"), json!([0, 1, 2]));
    assert_eq!(
        column("sphincs sign --json -k k m gone n || true", "signatures_left"),
        json!([28, 28, 27])
    );
    assert_eq!(column("sphincs sign --json -k k --manifest S m", "index"), json!([5]));
    let verify = "sphincs verify --json -p k.pub";
    assert_eq!(column(&format!("{verify} n large m"), "index"), json!([4, 2, 3]));
    assert_eq!(column(&format!("{verify} --manifest S"), "index"), json!([5, null]));
    assert_eq!(column(&format!("{verify} large -s m.sig || true"), "index"), json!([null]));
}

#[test]
fn sign_and_verify_have_their_warnings() {
    let shell = Shell::with_key(LMS);
    let warnings = |script: &str| shell.json(script)[0]["warnings"].to_string();
    let last = "sphincs adopt -qk k --skip 30; sphincs sign --json -k k m";
    assert_eq!(warnings(last), r#"["the key has only 1 signature left"]"#);
    assert!(
        warnings("XDG_STATE_HOME=$PWD/m sphincs sign --json -k k m")
            .contains("cannot use the record")
    );
    let verify = r#"cd "$FROZEN"; sphincs verify --json message"#;
    assert!(
        warnings(&format!("{verify} -p slh-dsa.cert.pem -s slh-dsa.sig || true")).contains("chain")
    );
    assert!(warnings(&format!("{verify} -p draft.key.pub -s draft.sig")).contains("from a draft"));
}
