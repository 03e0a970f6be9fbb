//! Certificate chains. The command's tests compare the verdicts with OpenSSL's.

use std::collections::HashSet;

use rustls_pki_types::SignatureVerificationAlgorithm;
use sphincs::spki::{DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding};
use sphincs::webpki::{ALGORITHMS, Roots};
use sphincs::{Algorithm, Error, ErrorKind, Runtime, Signer, StatefulKey, VerifyingKey};
use sphincs_tests::{MESSAGE, Memory, ROOT_AND_CHAIN, frozen, frozen_public_key};
use x509_cert::builder::Builder;
use x509_cert::der::asn1::OctetString;
use x509_cert::der::oid::db::rfc5280::{
    ANY_EXTENDED_KEY_USAGE, ID_KP_CODE_SIGNING, ID_KP_SERVER_AUTH,
};
use x509_cert::der::{Encode, EncodePem};
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages,
    SubjectKeyIdentifier,
};

use crate::issuing::{Draft, day};
use crate::support::{as_people_save, assert_says, binary, key};

const PLACES: [&str; 3] = [
    r#"certificate 1 of the chain ("CN=signer")"#,
    r#"certificate 2 of the chain ("CN=ca")"#,
    r#"certificate 1 of the roots ("CN=root")"#,
];

fn drafts() -> [Draft; 3] {
    [Draft::signer("signer", 0), Draft::ca("ca", 1), Draft::ca("root", 2)]
}

fn verify(roots: impl AsRef<[u8]>, chain: impl AsRef<[u8]>) -> Result<VerifyingKey, Error> {
    Roots::from_pem(roots)?.verify_chain(chain, day(15))
}

/// The verdict on the three drafts, after a `change` to the one at `depth`.
fn changed(depth: usize, change: impl Fn(Draft) -> Draft) -> Result<VerifyingKey, Error> {
    let mut drafts = drafts();
    drafts[depth] = change(drafts[depth].clone());
    let [signer, ca, root] = &drafts;
    verify(root.self_signed(), signer.under(ca) + &ca.under(root))
}

#[track_caller]
fn assert_fails(verdict: Result<VerifyingKey, Error>, place: &str, cause: &str) {
    let error = verdict.unwrap_err();
    let text = error.to_string();
    assert!(text.starts_with(place) && text.contains(cause), "{text}");
    assert_eq!(error.kind(), ErrorKind::InvalidChain);
}

/// The one of [`ALGORITHMS`] for `key`.
fn verifier_for(key: &VerifyingKey) -> &'static dyn SignatureVerificationAlgorithm {
    let oid = key.signature_algorithm_identifier().unwrap().oid.to_der().unwrap();
    *ALGORITHMS
        .iter()
        .find(|it| *it.signature_alg_id() == oid && *it.public_key_alg_id() == oid)
        .unwrap()
}

#[test]
fn each_standard_algorithm_has_one_verifier() {
    let stateless = Algorithm::all().filter(|algorithm| {
        let name = algorithm.to_string();
        name.contains("slh-dsa-") && !name.ends_with("-24")
    });
    let blank = |algorithm: Algorithm| {
        VerifyingKey::from_bytes(algorithm, &vec![0; algorithm.public_key_len()]).unwrap()
    };
    let keys = stateless.map(blank).chain(["hss", "xmss", "xmss-mt"].map(frozen_public_key));
    let found = keys.map(|key| verifier_for(&key).signature_alg_id().to_vec());
    assert_eq!([HashSet::<_>::from_iter(found).len(), ALGORITHMS.len()], [27; 2]);
}

#[test]
fn a_verifier_takes_only_its_own_keys_and_valid_signatures() {
    let prehashing = key("hash-slh-dsa-shake-128f");
    let frozen = ["slh-dsa", "lms", "hss", "xmss", "xmss-mt"]
        .map(|stem| (frozen_public_key(stem), frozen(&format!("{stem}.sig"))));
    let prehashed = (prehashing.verifying_key(), prehashing.sign(MESSAGE).into());
    for (key, signature) in frozen.iter().chain([&prehashed]) {
        let raw = key.as_bytes();
        let own = verifier_for(key);
        for other in ALGORITHMS {
            let is_own = other.signature_alg_id() == own.signature_alg_id();
            assert_eq!(other.verify_signature(raw, MESSAGE, signature).is_ok(), is_own, "{key:?}");
        }
        assert!(own.verify_signature(raw, b"other", signature).is_err());
        assert!(own.verify_signature(&raw[1..], MESSAGE, signature).is_err());
        assert!(own.verify_signature(&[], MESSAGE, &[]).is_err());
    }
}

#[test]
fn a_stateful_root_certifies_a_signer() {
    for name in ["lms-sha256-n32-h5-w4", "xmssmt-sha2-20-4-256"] {
        let store = &mut Memory::default();
        let key =
            &mut StatefulKey::generate(name.parse().unwrap(), store, &Runtime::default()).unwrap();
        let [signer, _, root] = drafts();
        let subjects = [(&root, key.verifying_key()), (&signer, signer.key.verifying_key())];
        let [roots, chain] = subjects.map(|(draft, public)| {
            let mut builder = draft.builder(&public, "root");
            let unsigned = builder.finalize(key).unwrap();
            let signature = key.sign(&unsigned).unwrap().to_bitstring().unwrap();
            builder.assemble(signature, key).unwrap().to_pem(Default::default()).unwrap()
        });
        assert_eq!(verify(roots, chain).unwrap(), signer.key.verifying_key());
    }
}

#[test]
fn every_certificate_must_be_in_date_for_code_signing_and_understood() {
    for (depth, place) in PLACES.into_iter().enumerate() {
        let dated = |days| changed(depth, |draft| Draft { days, ..draft });
        assert_fails(dated([10, 14]), place, "expired at 1970-01-15T00:00:00Z");
        assert_fails(dated([16, 20]), place, "not valid until 1970-01-17T00:00:00Z");
        dated([15, 15]).unwrap();

        let meant_for =
            |oids: &[_]| changed(depth, |draft| draft.with(ExtendedKeyUsage(oids.into())));
        assert_fails(meant_for(&[ID_KP_SERVER_AUTH]), place, "not for code signing");
        assert_fails(meant_for(&[ANY_EXTENDED_KEY_USAGE]), place, "not for code signing");
        meant_for(&[ID_KP_SERVER_AUTH, ID_KP_CODE_SIGNING]).unwrap();

        let extended =
            |oid, critical| changed(depth, |draft| draft.with_raw(oid, critical, &[0x30, 0]));
        assert_fails(extended("1.2.3.4", true), place, "critical extension 1.2.3.4 is not");
        assert_fails(extended("2.5.29.30", false), place, "nameConstraints");
        assert_fails(extended("2.5.29.15", false), place, "(2.5.29.15) is damaged");
        extended("1.2.3.4", false).unwrap();
    }
}

#[test]
fn only_a_ca_issues_and_only_a_signer_signs() {
    let constrained = |depth, ca, path_len_constraint| {
        changed(depth, |draft| draft.with(BasicConstraints { ca, path_len_constraint }))
    };
    let for_lists = |depth| changed(depth, |draft| draft.with(KeyUsage(KeyUsages::CRLSign.into())));
    assert_fails(constrained(0, true, None), PLACES[0], "it is a CA");
    assert_fails(for_lists(0), PLACES[0], "lacks digitalSignature");
    for depth in [1, 2] {
        assert_fails(constrained(depth, false, None), PLACES[depth], "is not a CA");
        assert_fails(for_lists(depth), PLACES[depth], "lacks keyCertSign");
        constrained(depth, true, Some(depth as u8 - 1)).unwrap();
    }
    assert_fails(constrained(2, true, Some(0)), PLACES[2], "allows 0 intermediates");
}

#[test]
fn only_a_root_may_be_of_version_1() {
    let bare = |depth| changed(depth, |draft| Draft { extensions: Vec::new(), ..draft });
    assert_fails(bare(0), PLACES[0], "older than X.509 version 3");
    assert_fails(bare(1), PLACES[1], "older than X.509 version 3");
    bare(2).unwrap();
}

#[test]
fn a_broken_link_is_named() {
    let [signer, ca, root] = &drafts();
    let roots = &root.self_signed();
    let chain = &(signer.under(ca) + &ca.under(root));
    assert_fails(verify(roots, signer.under(ca)), PLACES[0], r#"exactly the name "CN=ca""#);
    let forged = signer.under(&Draft::ca("ca", 9)) + &ca.under(root);
    assert_fails(verify(roots, forged), PLACES[0], "not valid under the key of certificate 2");
    assert_fails(verify(Draft::ca("root", 9).self_signed(), chain), PLACES[1], "not valid under");
    let stranger = &Draft::ca("stranger", 9).self_signed();
    assert_fails(verify(stranger, chain), PLACES[1], "its issuer is unknown");
    assert_fails(verify(stranger, chain.clone() + roots), "certificate 3", "not one of the roots");
    assert_fails(verify(format!("#{roots}{stranger}"), chain), PLACES[1], "issuer is unknown");
    assert_fails(verify(ca.under(root), chain), "certificate 1 of the roots", "self-signed root");
    let circle = chain.clone() + &root.under(ca);
    assert_fails(verify(stranger, circle), "certificate 3", "its issuer is unknown");
}

#[test]
fn a_link_of_another_algorithm_is_named() {
    let [signer, _, root] = drafts();
    let roots = &root.self_signed();
    let prehashing = &Draft { key: key("hash-slh-dsa-sha2-128f"), ..root };
    let chain = signer.under(prehashing);
    verify(prehashing.self_signed(), &chain).unwrap();
    assert_fails(verify(roots, &chain), PLACES[0], "3.4.3.36), but the key of certificate 1");

    // The identifier becomes that of ECDSA with SHA3-256.
    let ecdsa = hex::encode(binary(chain)).replace("608648016503040324", "60864801650304030a");
    assert_fails(verify(roots, hex::decode(ecdsa).unwrap()), PLACES[0], "must be hash-based");
}

#[test]
fn key_identifiers_must_agree() {
    let [signer, _, root] = drafts();
    let id = |byte| OctetString::new([byte]).unwrap();
    let root = &root.with(SubjectKeyIdentifier(id(1)));
    let pointing_to = |byte| {
        let wanted =
            AuthorityKeyIdentifier { key_identifier: Some(id(byte)), ..Default::default() };
        verify(root.self_signed(), signer.with(wanted).under(root))
    };
    pointing_to(1).unwrap();
    assert_fails(pointing_to(2), PLACES[0], "authority key identifier does not match");
}

#[test]
fn a_path_is_found_in_any_order_and_past_stale_certificates() {
    let [signer, ca, root] = &drafts();
    let upper = &Draft::ca("upper", 3);
    let stale = |draft: &Draft| Draft { days: [1, 2], ..draft.clone() };
    let roots = stale(root).self_signed() + &root.self_signed();
    let mut others =
        [stale(ca).under(upper), ca.under(upper), upper.under(root), root.self_signed()];
    for _ in 0..others.len() {
        others.rotate_left(1);
        let key = verify(&roots, signer.under(ca) + &others.concat());
        assert_eq!(key.unwrap(), signer.key.verifying_key());
    }
    verify(roots + &others.concat(), signer.under(ca)).unwrap();
}

#[test]
fn a_self_signed_signer_passes_only_as_its_own_root() {
    let [signer, ca, _] = &drafts();
    let own = &signer.self_signed();
    assert_eq!(verify(own, own).unwrap(), signer.key.verifying_key());
    let longer = Draft { days: [10, 99], ..signer.clone() }.self_signed();
    assert_fails(verify(own, longer), PLACES[0], "not one of the roots");
    let issued = Draft::signer("other", 9).under(signer);
    assert_fails(verify(own, issued), "certificate 1 of the roots", "is not a CA");
    let ca = &ca.self_signed();
    assert_fails(verify(ca, ca), "certificate 1 of the chain", "it is a CA");
}

#[test]
fn a_subject_cannot_drive_the_terminal() {
    let name = format!("a\u{1b}[2J\n\u{9b}\u{202e}{}", "z".repeat(9000));
    let chain = Draft::signer(&name, 0).under(&Draft::ca(&name[1..], 1));
    let text = verify(drafts()[2].self_signed(), chain).unwrap_err().to_string();
    assert!(text.len() < 700 && text.contains("issuer is unknown"), "{text}");
    assert!(text.chars().all(|c| c == ' ' || c.is_ascii_graphic()), "{text:?}");
}

#[test]
fn files_are_read_however_they_were_saved() {
    let [signer, ca, root] = &drafts();
    let expected = signer.key.verifying_key();
    let roots = Draft::ca("stranger", 9).self_signed() + &root.self_signed();
    let chain = signer.under(ca) + &ca.under(root);
    for (roots, chain) in as_people_save(&roots).iter().zip(as_people_save(&chain)) {
        assert_eq!(verify(roots, chain).unwrap(), expected);
    }
    assert_eq!(verify(binary(root.self_signed()), binary(signer.under(root))).unwrap(), expected);
}

#[test]
fn anything_but_certificates_is_malformed() {
    let [signer, _, root] = &drafts();
    let roots = &root.self_signed();
    let chain = &signer.under(root);
    for (file, words) in [
        (String::new(), "empty"),
        (signer.key.verifying_key().to_pem(), "a public key, and a certificate is needed"),
        (chain.clone() + &signer.key.to_pem(), "entry 2 of the"),
        (chain[..500].into(), "cut short"),
        (chain.replacen("\nM", "\nN", 1), "damaged"),
        (format!("#{chain}"), "commented out"),
        (signer.with_raw("1.2.3.4", false, &[0; 50_000]).under(root), "64 KiB"),
    ] {
        for verdict in [verify(roots, &file), verify(&file, chain)] {
            assert_eq!(verdict.as_ref().unwrap_err().kind(), ErrorKind::MalformedKey);
            assert_says!(verdict, words);
        }
    }
}

#[test]
fn a_chain_has_at_most_ten_certificates_and_a_path_six_intermediates() {
    let cas = Vec::from_iter((1..=8).map(|number| Draft::ca(&format!("ca {number}"), number)));
    let links = String::from_iter(cas.windows(2).map(|pair| pair[0].under(&pair[1])));
    let chain = drafts()[0].under(&cas[0]) + &links;
    let root = &cas[6].self_signed();
    verify(root, chain.clone() + &root.repeat(2)).unwrap();
    assert_says!(verify(root, chain.clone() + &root.repeat(3)), "11 certificates, and at most 10");
    assert_fails(verify(cas[7].self_signed(), chain), PLACES[0], "more than 6 intermediates");
}

#[test]
fn no_change_to_a_signed_byte_passes_or_panics() {
    let [root, chain] = ROOT_AND_CHAIN;
    let (signer, intermediate) = chain.split_at(chain.rfind("-----BEGIN").unwrap());
    let roots = Roots::from_pem([root, intermediate].concat()).unwrap();
    let signer = binary(signer);
    roots.verify_chain(&signer, day(20_000)).unwrap();
    // All that is signed comes in the first 400 bytes.
    for (place, mask) in (0..400).flat_map(|place| [1, 0x20, 0x80].map(|mask| (place, mask))) {
        let flipped = |mut der: Vec<u8>| {
            der[place] ^= mask;
            der
        };
        assert!(roots.verify_chain(flipped(signer.clone()), day(20_000)).is_err(), "{place}");
        sphincs_tests::chain(&flipped(binary(root)));
    }
}
