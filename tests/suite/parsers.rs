//! The fuzz targets' ground, covered with seeded changes to the frozen files.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use sphincs::{SigningKey, VerifyingKey};
use sphincs_tests::{self as parsers, FROZEN_KEYS, Reached, frozen};

use crate::support::{binary, seeded};

/// One of `samples`, with a few bytes replaced, inserted or removed, or with its end cut off.
fn changed(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    (select(samples), vec((any::<Index>(), any::<bool>(), 0..8u8, any::<u8>()), 0..4)).prop_map(
        |(mut bytes, changes)| {
            for (place, near_start, how, byte) in changes {
                let place =
                    place.index(if near_start { bytes.len().min(64) } else { bytes.len() }.max(1));
                match how {
                    _ if bytes.is_empty() => bytes.push(byte),
                    0 => bytes.truncate(place),
                    1 => bytes.insert(place, byte),
                    2 => drop(bytes.remove(place)),
                    _ => bytes[place] = byte,
                }
            }
            bytes
        },
    )
}

fn key_files() -> Vec<Vec<u8>> {
    let forms = |stem: &&str| {
        let secret = frozen(&format!("{stem}.key"));
        let public = frozen(&format!("{stem}.key.pub"));
        let binary = [
            SigningKey::from_pem(&secret).unwrap().to_der().to_vec(),
            VerifyingKey::from_pem(&public).unwrap().to_der(),
        ];
        [[secret, public], binary].concat()
    };
    let standard =
        ["slh-dsa.cert.pem", "xmss-mt.spki.pem", "xmss.key.pub", "hss.key.pub"].map(frozen);
    let others = [frozen("slh-dsa.encrypted.der"), standard.concat()];
    FROZEN_KEYS[..5].iter().flat_map(forms).chain(others).chain(standard.map(binary)).collect()
}

fn signatures() -> Vec<Vec<u8>> {
    FROZEN_KEYS
        .iter()
        .chain(&["gravity.batch", "gravity.padded"])
        .map(|stem| frozen(&format!("{stem}.sig")))
        .collect()
}

const NAME: &str = "(custom-(sha2|shake256|x)-n(16|24|7)-h[0-9]{1,2}-d[0-9]-a[0-9]{1,2}-k[0-9]{1,2}-w(2|8|16|256|5)-q[0-9]{1,2}(-robust)?\
                    |custom-gravity-k[0-9]{1,5}-h[0-9]{1,2}-d[0-9]-c[0-9]{1,2}-q[0-9]{1,2}\
                    |(lms|hss)-(sha256|shake)-n(24|32|2)(-h(5|25|0)-w(1|8|3)){1,9}(-l[0-9])?\
                    |n=(16|32),h=[0-9]{1,2},d=[0-9],a=[0-9]{1,11},k=[0-9]{1,2},w=(4|16|0)|.{0,20})";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn key_files_never_panic(bytes in changed(key_files())) {
        parsers::key_file(&bytes);
    }

    #[test]
    fn only_the_frozen_signatures_are_valid(bytes in changed(signatures())) {
        parsers::signature(&bytes);
    }

    #[test]
    fn a_device_accepts_what_a_host_does(bytes in changed(["sphincs-256.stream", "slh-dsa.stream", "slh-dsa.sig"].map(frozen).to_vec())) {
        parsers::tagged_stream(&bytes);
    }

    #[test]
    fn manifests_read_back(bytes in changed(vec![frozen("manifest")]), path in r"[-./a\\ *nr\r]{0,8}") {
        parsers::manifest(&bytes);
        for escaped in ["", "\\"] {
            parsers::manifest(format!("{escaped}{}  {path}", "0".repeat(64)).as_bytes());
        }
    }

    #[test]
    fn names_read_back(name in NAME) {
        parsers::algorithm_name(name.as_bytes());
    }
}

#[test]
fn a_changed_state_is_refused_or_signs_validly() {
    let pems =
        ["xmss-mt.key", "xmss-mt.v2.key", "hss.key", "lms.key", "xmss-mt.split.key"].map(frozen);
    let mut spent = binary(&pems[1]);
    // The header, the seed and the root come before the index.
    spent[11 + "xmssmt-sha2-20-4-256".len() + 128..][..8]
        .copy_from_slice(&(1u64 << 20).to_be_bytes());
    let samples = pems.iter().map(binary).chain([spent]).chain(pems.clone()).collect();

    let reached = RefCell::new(BTreeSet::new());
    let try_state = |bytes: Vec<u8>| {
        let outcome = parsers::state_file(&bytes);
        reached.borrow_mut().insert(outcome);
        Ok(())
    };
    TestRunner::new(seeded(400)).run(&changed(samples), try_state).unwrap();
    let all = [Reached::Refused, Reached::Damaged, Reached::Spent, Reached::Signed];
    assert_eq!(reached.into_inner(), all.into());
}
