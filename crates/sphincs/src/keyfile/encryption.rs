//! Secret keys under a passphrase: EncryptedPrivateKeyInfo with PBES2 (RFC 8018), around either
//! format.

use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode};
use pkcs8::pkcs5::pbes2::{Kdf, Parameters};
use pkcs8::pkcs5::{self, scrypt};
use zeroize::Zeroizing;

use super::{Document, KeyKind, binary_kind};
use crate::{Error, ErrorKind, seed};

/// The most that a file may ask of scrypt, as N·r·p: 256 MiB, and about a second.
const MAX_SCRYPT_COST: u128 = 1 << 21;
const MAX_PBKDF2_ROUNDS: u32 = 10_000_000;

pub(crate) fn encrypt(document: &Document, passphrase: &[u8]) -> Result<Document, Error> {
    let mut random = [[0; 16]; 2];
    seed::random(random.as_flattened_mut())?;
    let [salt, iv] = random;
    let encrypted = || {
        // The highest cost that OpenSSL reads by default.
        let parameters =
            Parameters::generate_scrypt_aes256cbc(scrypt::Params::new(14, 8, 1).ok()?, &salt, iv)
                .ok()?;
        let data = parameters.encrypt(passphrase, &document.binary).ok()?;
        let encrypted_data = OctetStringRef::new(&data).ok()?;
        EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data }
            .to_der()
            .ok()
    };
    let binary = encrypted().expect("the parameters are fixed and valid").into();
    Ok(Document { kind: KeyKind::Encrypted, own: document.own, binary })
}

fn check_cost(kdf: &Kdf) -> Result<(), Error> {
    let refuse = |cost: String| {
        Err(Error::malformed(format!("the key's passphrase cost is too high: {cost}")))
    };
    if let Some(scrypt) = kdf.scrypt() {
        let (n, r, p) = (scrypt.cost_parameter, scrypt.block_size, scrypt.parallelization);
        if u128::from(n) * u128::from(r) * u128::from(p) > MAX_SCRYPT_COST {
            return refuse(format!(
                "scrypt with N = {n}, r = {r} and p = {p}, whose product may be at most 2^21"
            ));
        }
        if n < 2 || !n.is_power_of_two() || r == 0 || p == 0 {
            return Err(Error::damaged("its scrypt parameters are not valid"));
        }
    }
    match kdf.pbkdf2().map(|pbkdf2| pbkdf2.iteration_count) {
        Some(rounds) if rounds > MAX_PBKDF2_ROUNDS => {
            refuse(format!("{rounds} rounds of PBKDF2, where the limit is {MAX_PBKDF2_ROUNDS}"))
        }
        _ => Ok(()),
    }
}

pub(super) fn decrypt(document: &Document, passphrase: Option<&[u8]>) -> Result<Document, Error> {
    let unsupported = || {
        Error::malformed(
            "the key is damaged, or not encrypted by PBES2 with AES and either scrypt or PBKDF2 over SHA-2",
        )
    };
    let info = EncryptedPrivateKeyInfoRef::from_der(&document.binary).map_err(|_| unsupported())?;
    let parameters = info.encryption_algorithm.pbes2().ok_or_else(unsupported)?;
    check_cost(&parameters.kdf)?;

    let passphrase = passphrase.ok_or_else(|| {
        Error::new(ErrorKind::Passphrase, "the key is encrypted, and needs its passphrase")
    })?;
    let wrong =
        || Error::new(ErrorKind::Passphrase, "the passphrase is wrong, or the key is damaged");
    let mut binary = Zeroizing::new(info.encrypted_data.as_bytes().to_vec());
    let len = match parameters.decrypt_in_place(passphrase, &mut binary) {
        Ok(plain) => plain.len(),
        Err(
            pkcs5::Error::UnsupportedAlgorithm { .. }
            | pkcs5::Error::AlgorithmParametersInvalid { .. },
        ) => return Err(unsupported()),
        Err(_) => return Err(wrong()),
    };
    binary.truncate(len);
    // One wrong passphrase in 256 leaves valid padding.
    match binary_kind(&binary) {
        Some((kind @ KeyKind::Secret, own)) => Ok(Document { kind, own, binary }),
        _ => Err(wrong()),
    }
}
