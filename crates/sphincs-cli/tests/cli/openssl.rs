//! Interchange with OpenSSL 3.5 or later, which the variable `OPENSSL` names.

use crate::support::Shell;

const SCRIPT: &str = r#"
export PW=secret
same() { sphincs sign -k "$1" m -o again --deterministic --context rel --passphrase-env PW; cmp again theirs; }
sign() { "$OPENSSL" pkeyutl -sign -in m -pkeyopt context-string:rel "$@"; }
verify() { "$OPENSSL" pkeyutl -verify -pubin -in m -pkeyopt context-string:rel "$@"; }

# Their key: in every form we read it, and sign as they do.
"$OPENSSL" genpkey -algorithm "$SET" -out k -outpubkey k.pub
"$OPENSSL" pkey -in k -outform DER -out k.der
"$OPENSSL" pkey -in k -pubout -outform DER -out k.pub.der
"$OPENSSL" pkcs8 -topk8 -in k -passout env:PW -out k.pbkdf2
"$OPENSSL" pkcs8 -topk8 -in k -passout env:PW -scrypt -outform DER -out k.scrypt
sign -inkey k -out theirs -pkeyopt deterministic:1
for form in k k.der k.pbkdf2 k.scrypt; do same $form; done
sphincs pubkey -k k | cmp - k.pub
sphincs verify -p k.pub.der m -s theirs --context rel

# Our key, plain and encrypted: they read it, and each verifies the other's hedged signature.
head -c "$SEED_LEN" /dev/urandom > seed
sphincs keygen -a "$SET" --from-seed seed -o plain
sphincs keygen -a "$SET" --from-seed seed -o locked --encrypt --passphrase-env PW
"$OPENSSL" pkey -in plain | cmp - plain
"$OPENSSL" pkey -in locked -passin env:PW | cmp - plain
sign -inkey locked -passin env:PW -out theirs
sphincs verify -p plain.pub m -s theirs --context rel
sphincs sign -k plain m --context rel
verify -inkey plain.pub -sigfile m.sig
"#;

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn all_twelve_sets_are_interchangeable() {
    for algorithm in sphincs::Algorithm::all().take(12) {
        let verdicts = Shell::new()
            .ok(&format!("SET={algorithm} SEED_LEN={}{SCRIPT}", algorithm.seed_len()))
            .stdout;
        assert!(verdicts.ends_with("Signature Verified Successfully\n"), "{algorithm}: {verdicts}");
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn keys_that_we_cannot_use_get_a_quick_clear_refusal() {
    let shell = Shell::with_key("slh-dsa-sha2-128f");
    shell.fails(
        2,
        r#""$OPENSSL" genpkey -algorithm ed25519 -out other; sphincs sign -k other m"#,
        "not an SLH-DSA key",
    );
    shell.fails(2, r#""$OPENSSL" pkcs8 -topk8 -in k -passout pass:p -iter 10000001 -out costly; sphincs sign -k costly m"#, "cost is too high");
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn its_certificates_serve_as_keys_and_its_other_files_are_named() {
    let shell = Shell::with_key("slh-dsa-sha2-128f");
    shell.ok(r#"sphincs sign -k k m
        "$OPENSSL" req -x509 -key k -subj /CN=v3 -addext 1.2.3.4=critical,ASN1:NULL -text -out v3
        "$OPENSSL" req -x509v1 -config /dev/null -key k -subj /CN=v1 -outform DER -out v1
        "$OPENSSL" req -new -key k -subj /CN=asker -out request
        "$OPENSSL" req -in request -outform DER -out request.der
        "$OPENSSL" pkcs12 -export -inkey k -in v3 -passout pass:p -out p12
        "$OPENSSL" crl2pkcs7 -nocrl -certfile v3 -outform DER -out p7b
        "$OPENSSL" req -x509 -newkey ed25519 -noenc -keyout /dev/null -subj /CN=other -out other
        sphincs verify -p v3 m; sphincs verify -p v1 m"#);
    for (file, words) in [
        ("request", "certificate request"),
        ("request.der", "certificate request"),
        ("p12", "PKCS#12"),
        ("p7b", "PKCS#7"),
        ("other", "its algorithm is 1.3.101.112"),
    ] {
        for command in ["verify m -p", "verify m --keyring", "inspect"] {
            shell.fails(2, &format!("sphincs {command} {file}"), words);
        }
    }
    shell.fails(2, "sphincs sign -k p12 m", "PKCS#12");
    // What the messages advise works.
    shell.ok(r#""$OPENSSL" pkcs12 -in p12 -passin pass:p -passout pass:q -out KEY.pem
        Q=q sphincs sign -k KEY.pem m --passphrase-env Q; sphincs verify -p KEY.pem m
        "$OPENSSL" req -in request -pubkey -noout | sphincs verify -p - m
        "$OPENSSL" pkcs7 -in p7b -inform DER -print_certs | sphincs verify -p - m"#);
    shell.fails(
        2,
        r#""$OPENSSL" pkey -in k -text -out text; P=p sphincs passphrase -k text --new-passphrase-env P"#,
        "would stay readable",
    );
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn only_the_signer_of_its_chain_is_trusted() {
    let shell = Shell::with_key("slh-dsa-sha2-128f");
    shell.ok(r#"sphincs keygen -a slh-dsa-sha2-128f -o ca
        "$OPENSSL" req -x509 -newkey ed25519 -noenc -keyout root -subj /CN=root -out root.pem
        "$OPENSSL" req -x509 -key ca -subj /CN=ca -CA root.pem -CAkey root -out ca.pem
        "$OPENSSL" req -x509 -key k -subj /CN=signer -CA ca.pem -CAkey ca -text -out k.pem
        cat root.pem ca.pem k.pem > chain; sphincs sign -k k m; sphincs sign -k ca m -o other
        sphincs verify --keyring chain m; sphincs verify -p chain m"#);
    shell.fails(1, "sphincs verify --keyring chain m -s other", "2 certificates are left out");
    assert_eq!(shell.json("sphincs inspect chain --json").len(), 1);
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn a_passphrase_file_opens_what_it_encrypted_from_that_file() {
    Shell::with_key("slh-dsa-sha2-128f").ok(r#"for line in 'one\r\n' 'one\0two\n' '%02000d\n'; do
            printf "$line" > pass
            "$OPENSSL" pkcs8 -topk8 -in k -passout file:pass -out locked
            sphincs pubkey -k locked --passphrase-file pass | cmp - k.pub
        done"#);
}
