//! `verify --ca` beside `openssl verify`, which the variable `OPENSSL` names.

use crate::support::Shell;

/// `issue NAME ISSUER EXTENSIONS [FLAG...]` makes `NAME.pem`. The functions `root`, `ca` and `signer`
/// make the three of a sound chain, with other extensions or flags if they are given any.
const FUNCTIONS: &str = r#"
CA=basicConstraints=critical,CA:TRUE SIGNS=keyUsage=critical,digitalSignature
CODE="$SIGNS extendedKeyUsage=codeSigning"
PAST='-not_before 20200101000000Z -not_after 20210101000000Z'
FUTURE='-not_before 22000101000000Z -not_after 22010101000000Z'
key() { "$OPENSSL" genpkey -algorithm "${2:-slh-dsa-sha2-128f}" -out "$1.key" "${@:3}"; }
issue() {
    [ -e "$1.key" ] || key "$1"
    local flags=("${@:4}")
    [ "$1" = "$2" ] || flags+=(-CA "$2.pem" -CAkey "$2.key")
    for extension in $3; do flags+=(-addext "$extension"); done
    "$OPENSSL" req -x509 -config /dev/null -key "$1.key" -subj "/CN=$1" -out "$1.pem" "${flags[@]}"
}
root() { issue root root "${1-$CA}" "${@:2}"; }
ca() { issue ca root "${1-$CA}" "${@:2}"; }
signer() { issue signer ca "${1-$CODE}" "${@:2}"; }
"#;

/// Runs a `case`, and then makes whatever it has not made of the files `roots` and `chain`.
fn made(case: &str) -> Shell {
    let shell = Shell::new();
    shell.ok(&format!(
        "{FUNCTIONS}{case}
        for name in root ca signer; do [ -e $name.pem ] || $name; done
        [ -e roots ] || cp root.pem roots; [ -e chain ] || cat signer.pem ca.pem > chain
        sphincs sign -k signer.key m"
    ));
    shell
}

const OURS: &str = "sphincs verify --ca roots -p chain m";
const THEIRS: &str = r#""$OPENSSL" verify -trusted roots -untrusted chain"#;

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn both_accept() {
    for case in [
        "",
        "root; ca; signer $SIGNS",
        r#"root; ca; signer "$CODE,serverAuth 1.2.3.4=ASN1:NULL""#,
        "root $CA,pathlen:1; ca $CA,pathlen:0",
        "root '' -x509v1",
        "key root slh-dsa-shake-256f; key ca slh-dsa-sha2-192f",
        r#"root; ca "$CA authorityKeyIdentifier=keyid,issuer:always""#,
        r#"issue signer signer "$CODE"; cp signer.pem roots; cp signer.pem chain"#,
        "root; ca; signer; cat root.pem ca.pem > roots; cp signer.pem chain",
        "root; issue upper root $CA; issue ca upper $CA; signer; cat {signer,root,upper,ca}.pem > chain",
        "root $CA $PAST; mv root.pem old; root; cat old root.pem > roots",
        "key rsa RSA; key ec EC -pkeyopt group:P-256; issue rsa rsa $CA; issue ec ec $CA; root
         cat rsa.pem root.pem ec.pem > roots",
    ] {
        made(case).ok(&format!("# {case:?}\n{THEIRS} chain; {OURS}"));
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn both_refuse() {
    let other_root = r#"root; ca; rm root.key; root"#;
    for (case, theirs, ours) in [
        (r#"root; ca; signer "$CODE" $PAST"#, "has expired", r#"signer"): it expired"#),
        ("root; ca $CA $PAST", "has expired", r#"ca"): it expired"#),
        ("root $CA $PAST", "has expired", r#"root"): it expired"#),
        (
            r#"root; ca; signer "$CODE" $FUTURE"#,
            "not yet valid",
            r#"signer"): it is not valid until"#,
        ),
        ("root $CA $FUTURE", "not yet valid", r#"root"): it is not valid until"#),
        (other_root, "unable to get local issuer", r#"ca"): its signature is not valid"#),
        (
            "issue x x $CA; cp x.pem roots",
            "unable to get local issuer",
            r#"ca"): its issuer is unknown"#,
        ),
        (
            "root; ca; signer; cp signer.pem chain",
            "unable to get local",
            r#"signer"): its issuer is unknown"#,
        ),
        (
            r#"root; ca; signer "$CODE authorityKeyIdentifier=none"; rm ca.key; ca"#,
            "signature failure",
            r#"signer"): its signature is not valid"#,
        ),
        ("root; ca; cp ca.pem roots", "unable to get issuer", "must end at a self-signed root"),
        (
            "issue x x $CA; cp x.pem roots; root; ca; signer; cat {signer,ca,root}.pem > chain",
            "self-signed certificate in",
            r#"root"): it is self-signed"#,
        ),
        (r#"issue signer signer "$CODE""#, "self-signed", r#"signer"): it is self-signed"#),
        (
            "root; ca basicConstraints=CA:FALSE",
            "invalid CA",
            r#"ca"): it issued a certificate, but is not"#,
        ),
        (
            "root basicConstraints=CA:FALSE",
            "invalid CA",
            r#"root"): it issued a certificate, but is not"#,
        ),
        ("root; ca '' -x509v1", "invalid CA", r#"ca"): it is older than"#),
        ("root $CA,pathlen:0", "path length", r#"root"): its path length"#),
        (
            "root; issue up root $CA,pathlen:0; issue ca up $CA; signer; cat {signer,ca,up}.pem > chain",
            "path length",
            r#"up"): its path length"#,
        ),
        (r#"root; ca "$CA $SIGNS""#, "key usage", "lacks keyCertSign"),
        (r#"root "$CA $SIGNS""#, "key usage", "lacks keyCertSign"),
        (
            "root; ca; signer 1.2.3.4=critical,ASN1:NULL",
            "unhandled critical",
            r#"signer"): its critical"#,
        ),
        (
            r#"root; ca "$CA 1.2.3.4=critical,ASN1:NULL""#,
            "unhandled critical",
            r#"ca"): its critical"#,
        ),
        (
            r#"root "$CA 1.2.3.4=critical,ASN1:NULL""#,
            "unhandled critical",
            r#"root"): its critical"#,
        ),
        (
            "root; ca; signer; ca \"$CA subjectKeyIdentifier=01\"",
            "unable to get local",
            "key identifier",
        ),
        (
            r#"root "$CA nameConstraints=permitted;DNS:a.example"; ca; signer "$CODE" -subj /CN=b.example"#,
            "permitted subtree",
            "nameConstraints",
        ),
    ] {
        let shell = made(case);
        shell.fails(2, &format!("# {case:?}\n{THEIRS} chain"), theirs);
        shell.fails(1, &format!("# {case:?}\n{OURS}"), ours);
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn both_refuse_a_signer_that_is_for_another_purpose() {
    for (extensions, ours) in [
        ("$SIGNS extendedKeyUsage=serverAuth", "not for code signing"),
        ("$SIGNS extendedKeyUsage=anyExtendedKeyUsage", "not for code signing"),
        ("keyUsage=critical,nonRepudiation extendedKeyUsage=codeSigning", "lacks digitalSignature"),
    ] {
        let shell = made(&format!(r#"root; ca; signer "{extensions}""#));
        shell.fails(2, &format!("{THEIRS} -purpose codesign chain"), "unsuitable");
        shell.fails(1, OURS, ours);
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5 or later"]
fn where_we_are_stricter_the_message_says_why() {
    for (case, ours) in [
        ("key root RSA", r#"ca"): it is signed with sha256WithRSAEncryption"#),
        ("key ca ed25519", "every link must be hash-based"),
        ("root; ca; signer '' -x509v1", "older than X.509 version 3"),
        ("issue signer signer $CA; cp signer.pem roots; cp signer.pem chain", "it is a CA"),
        ("root keyUsage=keyCertSign", "lacks the basic constraint"),
        (r#"root; ca "$CA extendedKeyUsage=serverAuth""#, r#"ca"): it is not for code signing"#),
        ("root; ca; signer certificatePolicies=critical,1.2.3", "certificatePolicies"),
        ("root; ca; signer; ca $CA -subj /CN=CA", "exactly the name"),
    ] {
        let shell = made(case);
        shell.ok(&format!("# {case:?}\n{THEIRS} chain"));
        shell.fails(1, &format!("# {case:?}\n{OURS}"), ours);
    }
}
