//! A small certificate authority: a root, and a code-signing certificate under it.
//!
//! ```sh
//! cargo run -r -p sphincs --example certificates -- ca
//! openssl verify -x509_strict -purpose codesign -CAfile ca/root.pem ca/signer.pem
//! ```
//!
//! The new folder also gets `root.key` and `signer.key`, and a second pair of certificates whose
//! root is a stateful key. OpenSSL cannot check those, since it has no XMSS^MT.

use std::error::Error;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use sphincs::spki::SignatureBitStringEncoding;
use sphincs::{
    FileStore, Record, Runtime, Signature, SigningKey, StagedFile, StatefulKey, VerifyingKey,
};
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::EncodePem;
use x509_cert::der::pem::LineEnding;
use x509_cert::serial_number::SerialNumber;
use x509_cert::time::Validity;
use x509_cert::{Certificate, SubjectPublicKeyInfo};

use crate::profile::Profile;

mod profile;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

fn builder(
    subject: &str,
    key: &VerifyingKey,
    issuer: Option<&str>,
) -> Result<CertificateBuilder<Profile>> {
    let validity = Validity::from_now(if issuer.is_none() { 20 * YEAR } else { YEAR })?;
    let profile =
        Profile { subject: subject.parse()?, issuer: issuer.map(str::parse).transpose()? };
    // An issuer here certifies each key once, so this part of its hash is unique.
    let serial = SerialNumber::new(&key.fingerprint()[..16])?;
    Ok(CertificateBuilder::new(profile, serial, validity, SubjectPublicKeyInfo::from_key(key)?)?)
}

/// `build` signs through `&self`, which a stateful key cannot. These are its three steps.
fn build_statefully(
    mut builder: CertificateBuilder<Profile>,
    issuer: &mut StatefulKey<FileStore>,
) -> Result<Certificate> {
    let unsigned = builder.finalize(issuer)?;
    let signature = issuer.sign(&unsigned)?;
    Ok(builder.assemble(signature.to_bitstring()?, issuer)?)
}

fn new_key(algorithm: &str, path: &Path) -> Result<SigningKey> {
    let key = SigningKey::generate(algorithm.parse()?)?;
    StagedFile::new(path, true)?.with(key.to_pem().as_bytes())?.create()?;
    Ok(key)
}

fn issue(folder: &Path, record: Record) -> Result {
    const ROOT: &str = "CN=Example root";
    const STATEFUL_ROOT: &str = "CN=Example stateful root";
    const SIGNER: &str = "CN=Example releases";

    fs::create_dir(folder)?;
    let save = |name: &str, certificate: Certificate| -> Result {
        Ok(fs::write(folder.join(name), certificate.to_pem(LineEnding::LF)?)?)
    };
    let signer = &new_key("slh-dsa-sha2-128f", &folder.join("signer.key"))?.verifying_key();

    let root = &new_key("slh-dsa-sha2-128s", &folder.join("root.key"))?;
    save("root.pem", builder(ROOT, &root.verifying_key(), None)?.build::<_, Signature>(root)?)?;
    save("signer.pem", builder(SIGNER, signer, Some(ROOT))?.build::<_, Signature>(root)?)?;

    let store = FileStore::new(folder.join("stateful-root.key")).with_record(record);
    let root =
        &mut StatefulKey::generate("xmssmt-sha2-20-4-256".parse()?, store, &Runtime::default())?;
    let own = builder(STATEFUL_ROOT, &root.verifying_key(), None)?;
    save("stateful-root.pem", build_statefully(own, root)?)?;
    save(
        "stateful-signer.pem",
        build_statefully(builder(SIGNER, signer, Some(STATEFUL_ROOT))?, root)?,
    )
}

fn main() -> Result {
    let folder = env::args_os().nth(1).ok_or("give the name of a new folder")?;
    issue(folder.as_ref(), Record::default())
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use sphincs::Verifier;
    use sphincs::spki::DynSignatureAlgorithmIdentifier;
    use x509_cert::der::{DecodePem, Encode};

    use super::*;

    #[test]
    fn each_certificate_is_signed_by_its_root() -> Result {
        let temporary = tempfile::tempdir()?;
        let folder = temporary.path().join("ca");
        issue(&folder, Record::at(&temporary))?;
        let read = |name: &str| fs::read(folder.join(name));
        let signer = SigningKey::from_pem(read("signer.key")?)?.verifying_key();
        for [root, leaf] in
            [["root.pem", "signer.pem"], ["stateful-root.pem", "stateful-signer.pem"]]
        {
            assert_eq!(VerifyingKey::from_pem(read(leaf)?)?, signer);
            let key = VerifyingKey::from_pem(read(root)?)?;
            for name in [root, leaf] {
                let certificate = Certificate::from_pem(read(name)?)?;
                assert_eq!(
                    *certificate.signature_algorithm(),
                    key.signature_algorithm_identifier()?
                );
                let signature = certificate.signature().raw_bytes().into();
                key.verify(&certificate.tbs_certificate().to_der()?, &signature)?;
            }
        }
        Ok(())
    }

    #[test]
    #[ignore = "needs OpenSSL 3.5 or later"]
    fn openssl_verifies_the_chain_for_code_signing_and_no_other_root() -> Result {
        let folder = tempfile::tempdir()?;
        let verifies = |root: &str| -> Result<bool> {
            let mut command = Command::new(env::var("OPENSSL")?);
            command.args(["verify", "-x509_strict", "-check_ss_sig", "-purpose", "codesign"]);
            command.args(["-CAfile", root, "ours/signer.pem"]).current_dir(&folder);
            Ok(command.status()?.success())
        };
        issue(&folder.path().join("ours"), Record::at(&folder))?;
        issue(&folder.path().join("other"), Record::at(&folder))?;
        assert!(verifies("ours/root.pem")? && !verifies("other/root.pem")?);
        Ok(())
    }
}
