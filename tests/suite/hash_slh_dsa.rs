//! The keys that RFC 9909 binds to a pre-hash.

use sphincs::spki::DynSignatureAlgorithmIdentifier;
use sphincs::{Algorithm, Options, Prehash, Runtime, Signer, SigningKey, VerifyingKey, verify_all};
use sphincs_tests::{MESSAGE, frozen};

use crate::support::{assert_says, is_valid, key};

#[test]
fn the_twelve_have_the_identifiers_hashes_and_names_of_the_rfc() {
    let sets = ["128s", "128f", "192s", "192f", "256s", "256f"];
    let families = [("sha2", ["sha256", "sha512"]), ("shake", ["shake128", "shake256"])];
    let rows = families.into_iter().flat_map(|family| sets.map(|set| (family, set)));
    for (arc, ((family, hashes), set)) in (35..).zip(rows) {
        let name = format!("hash-slh-dsa-{family}-{set}");
        let algorithm: Algorithm = name.parse().unwrap();
        assert_eq!(algorithm.to_string(), name);
        let hash = hashes[usize::from(!set.starts_with("128"))];
        for spelling in [format!("id-{name}-with-{hash}"), format!("{}-with-{hash}", &name[5..])] {
            assert_eq!(spelling.to_uppercase().parse::<Algorithm>().unwrap(), algorithm);
        }
        assert!(format!("{name}-with-sha384").parse::<Algorithm>().is_err());

        let public =
            VerifyingKey::from_bytes(algorithm, &vec![7; algorithm.public_key_len()]).unwrap();
        let oid = public.signature_algorithm_identifier().unwrap().oid;
        assert_eq!(oid.to_string(), format!("2.16.840.1.101.3.4.3.{arc}"));
        assert_eq!(VerifyingKey::from_der(&public.to_der()).unwrap(), public);
    }
}

#[test]
fn a_bound_key_signs_as_an_ordinary_one_does_with_its_hash_and_in_no_other_way() {
    let plain = Options::default().deterministic();
    for (set, hash) in [("sha2-128f", Prehash::Sha2_256), ("shake-192f", Prehash::Shake256)] {
        let ordinary = key(&format!("slh-dsa-{set}"));
        let bound = SigningKey::from_pem(key(&format!("hash-slh-dsa-{set}")).to_pem()).unwrap();
        let public = &bound.verifying_key();
        assert_eq!(public.as_bytes(), ordinary.verifying_key().as_bytes());
        assert_ne!(*public, ordinary.verifying_key());
        assert_eq!(plain.passes(bound.algorithm()), 1);

        let expected = ordinary.sign_with(MESSAGE, &plain.prehash(hash)).unwrap();
        let digest = &hash.digest(MESSAGE).unwrap();
        for options in [&plain, &plain.prehash(hash)] {
            assert_eq!(bound.sign_with(MESSAGE, options).unwrap(), expected);
            assert_eq!(bound.sign_digest(digest, options).unwrap(), expected);
            public.verify_digest(digest, &expected, options).unwrap();
        }
        let pure = ordinary.sign(MESSAGE);
        assert!(!is_valid(public, MESSAGE, pure.as_bytes()));
        let signed = [(public, MESSAGE, &expected), (public, MESSAGE, &pure)];
        assert!(matches!(verify_all(&signed, &plain)[..], [Ok(()), Err(_)]));

        let other = &plain.prehash(Prehash::Sha3_512);
        let refusal = &format!("bound to the pre-hash {hash}, not sha3-512");
        assert_says!(bound.sign_with(MESSAGE, other), refusal);
        let signature = ordinary.sign_with(MESSAGE, other).unwrap();
        assert_says!(public.verify_with(MESSAGE, &signature, other), refusal);
    }
}

#[test]
fn the_frozen_key_makes_its_signature() {
    let key = SigningKey::decode(&frozen("hash-slh-dsa.key"), None, &Runtime::default()).unwrap();
    assert_eq!(key.verifying_key().to_pem().as_bytes(), frozen("hash-slh-dsa.key.pub"));
    let signature = key.sign_with(MESSAGE, &Options::default().deterministic()).unwrap();
    assert_eq!(signature.as_bytes(), frozen("hash-slh-dsa.sig"));
}
