//! Another implementation of LMS: the `hsslms` command of pyhsslms, which `HSSLMS` names.

use crate::support::Shell;

#[test]
#[ignore = "needs pyhsslms"]
fn slow_pyhsslms_accepts_fresh_signatures() {
    let single = ["sha256-n32", "sha256-n24", "shake-n32", "shake-n24"]
        .map(|hash| [1, 2, 4, 8].map(|width| format!("lms-{hash}-h5-w{width}")));
    let others =
        ["lms-sha256-n32-h10-w4", "hss-sha256-n32-h5-w8-h10-w2", "hss-shake-n24-h5-w4-h5-w1-h5-w8"];
    for algorithm in single.as_flattened().iter().map(String::as_str).chain(others) {
        let shell = Shell::with_key(algorithm);
        let verify_after =
            |script: &str| shell.ok(&format!(r#"{script}; "$HSSLMS" verify raw m"#)).stdout;
        shell.ok("sphincs pubkey -k k --raw > raw.pub; sphincs split -qk k --take 1 -o last");
        for key in ["k", "k", "last"] {
            let verdict =
                verify_after(&format!("head -c 99 /dev/urandom > m; sphincs sign -qk {key} m"));
            assert!(verdict.contains("is valid"), "{algorithm}: {verdict}");
        }
        assert!(verify_after("echo >> m").contains("failed"), "{algorithm}");
    }
}
