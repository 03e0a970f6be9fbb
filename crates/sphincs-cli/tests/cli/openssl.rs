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
