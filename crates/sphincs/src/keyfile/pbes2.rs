//! Reads and decrypts PBES2 (RFC 8018). The `pkcs5` crate would, but it holds no salt of over 32
//! bytes, and other programs write up to 64.

use std::hint::black_box;
use std::io;

use pbkdf2::pbkdf2_hmac;
use pkcs8::der::asn1::{AnyRef, OctetStringRef};
use pkcs8::der::{self, Decode, Reader};
use pkcs8::pkcs5::pbes2::{EncryptionScheme, PBES2_OID, PBKDF2_OID, SCRYPT_OID};
use pkcs8::pkcs5::scrypt;
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier};
use zeroize::Zeroizing;

use super::aes_modes::{cbc, gcm};
use crate::error::Error;
use crate::secret;

/// The most that a file may ask of scrypt, as N·r·p: about three times what we write, and 256 MiB at
/// p = 1.
const MAX_SCRYPT_COST: u128 = 1 << 21;
const MAX_PBKDF2_ROUNDS: u64 = 10_000_000;
/// Scrypt hashes its salt 4·r·p times, so the salt's length is a cost too.
const MAX_SALT_LEN: usize = 256;

type Pbkdf2 = fn(&[u8], &[u8], u32, &mut [u8]);

const DIGEST_ALGORITHMS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.2");

/// PBKDF2 with each HMAC of RFC 8018, whose identifiers run from 7. The first is the default.
const PRFS: [Pbkdf2; 7] = [
    pbkdf2_hmac::<sha1::Sha1>,
    pbkdf2_hmac::<sha2::Sha224>,
    pbkdf2_hmac::<sha2::Sha256>,
    pbkdf2_hmac::<sha2::Sha384>,
    pbkdf2_hmac::<sha2::Sha512>,
    pbkdf2_hmac::<sha2::Sha512_224>,
    pbkdf2_hmac::<sha2::Sha512_256>,
];

enum Kdf {
    Pbkdf2 { run: Pbkdf2, rounds: u32 },
    Scrypt(scrypt::Params),
}

/// An EncryptedPrivateKeyInfo that we can decrypt, at a cost within the limits.
pub(super) struct Encrypted<'a> {
    kdf: Kdf,
    salt: &'a [u8],
    cipher: EncryptionScheme,
    data: &'a [u8],
}

/// Why a file cannot be decrypted with any passphrase.
pub(super) enum Refusal {
    Invalid,
    Unsupported(ObjectIdentifier),
    Costly(String),
}

impl From<der::Error> for Refusal {
    fn from(error: der::Error) -> Self {
        match error.kind() {
            der::ErrorKind::OidUnknown { oid } => Self::Unsupported(oid),
            _ => Self::Invalid,
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::malformed(match refusal {
            Refusal::Invalid => "the key's encryption parameters are not valid".into(),
            Refusal::Unsupported(oid) => format!(
                "the key is encrypted with {oid}, which is not supported; encrypt it again by PBES2 \
                 with AES, and scrypt or PBKDF2 over SHA-1 or SHA-2"
            ),
            Refusal::Costly(cost) => format!("the key's passphrase cost is too high: {cost}"),
        })
    }
}

/// The algorithm and the data of an EncryptedPrivateKeyInfo.
pub(super) fn envelope(der: &[u8]) -> der::Result<(AlgorithmIdentifierRef<'_>, &OctetStringRef)> {
    AnyRef::from_der(der)?.sequence(|fields| Ok((fields.decode()?, fields.decode()?)))
}

fn parameters<'a>(algorithm: AlgorithmIdentifierRef<'a>) -> Result<AnyRef<'a>, Refusal> {
    algorithm.parameters.ok_or(Refusal::Invalid)
}

/// Reads the optional length of the derived key.
fn check_key_len<'a>(fields: &mut impl Reader<'a>, key_len: usize) -> Result<(), Refusal> {
    match fields.decode::<Option<u16>>()? {
        Some(len) if usize::from(len) != key_len => Err(Refusal::Invalid),
        _ => Ok(()),
    }
}

impl Kdf {
    /// Reads what follows the salt in `PBKDF2-params`.
    fn pbkdf2<'a>(fields: &mut impl Reader<'a>, key_len: usize) -> Result<Self, Refusal> {
        let rounds: u64 = fields.decode()?;
        check_key_len(fields, key_len)?;
        let run = match fields.decode::<Option<AlgorithmIdentifierRef>>()? {
            None => PRFS[0],
            Some(prf) => {
                let found =
                    (7..).zip(PRFS).find(|row| DIGEST_ALGORITHMS.push_arc(row.0) == Ok(prf.oid));
                found.ok_or(Refusal::Unsupported(prf.oid))?.1
            }
        };
        if rounds > MAX_PBKDF2_ROUNDS {
            return Err(Refusal::Costly(format!(
                "{rounds} rounds of PBKDF2, where the limit is {MAX_PBKDF2_ROUNDS}"
            )));
        }
        Ok(Self::Pbkdf2 { run, rounds: rounds as u32 })
    }

    /// Reads what follows the salt in `scrypt-params` (RFC 7914).
    fn scrypt<'a>(fields: &mut impl Reader<'a>, key_len: usize) -> Result<Self, Refusal> {
        let n: u64 = fields.decode()?;
        let r: u16 = fields.decode()?;
        let p: u16 = fields.decode()?;
        check_key_len(fields, key_len)?;
        if u128::from(n) * u128::from(r) * u128::from(p) > MAX_SCRYPT_COST {
            return Err(Refusal::Costly(format!(
                "scrypt with N = {n}, r = {r} and p = {p}, whose product may be at most 2^21"
            )));
        }
        if n < 2 || !n.is_power_of_two() {
            return Err(Refusal::Invalid);
        }
        let cost = scrypt::Params::new(n.ilog2() as u8, r.into(), p.into());
        cost.map(Self::Scrypt).map_err(|_| Refusal::Invalid)
    }
}

/// Fails if scrypt's memory is not to be had. The `scrypt` crate would abort the process.
pub(super) fn check_memory(cost: &scrypt::Params) -> io::Result<()> {
    // Its three buffers, and a margin for the allocator.
    let len = 128 * u64::from(cost.r()) * (cost.n() + u64::from(cost.p()) + 1) + (1 << 18);
    black_box(&mut Vec::<u8>::new()).try_reserve_exact(len as usize).map_err(|_| {
        let text =
            format!("out of memory: the key's passphrase needs {} MiB for scrypt", len >> 20);
        io::Error::new(io::ErrorKind::OutOfMemory, text)
    })
}

impl<'a> Encrypted<'a> {
    pub(super) fn parse(der: &'a [u8]) -> Result<Self, Refusal> {
        let (scheme, data) = envelope(der)?;
        if scheme.oid != PBES2_OID {
            return Err(Refusal::Unsupported(scheme.oid));
        }
        let (kdf, cipher): (AlgorithmIdentifierRef, AlgorithmIdentifierRef) =
            parameters(scheme)?
                .sequence(|fields| der::Result::Ok((fields.decode()?, fields.decode()?)))?;
        let cipher =
            EncryptionScheme::try_from(cipher).map_err(|_| Refusal::Unsupported(cipher.oid))?;
        if ![PBKDF2_OID, SCRYPT_OID].contains(&kdf.oid) {
            return Err(Refusal::Unsupported(kdf.oid));
        }
        parameters(kdf)?.sequence(|fields| {
            let salt = fields.decode::<&OctetStringRef>()?.as_bytes();
            if salt.len() > MAX_SALT_LEN {
                return Err(Refusal::Costly(format!(
                    "a salt of {} bytes, where the limit is {MAX_SALT_LEN}",
                    salt.len()
                )));
            }
            let kdf = match kdf.oid {
                PBKDF2_OID => Kdf::pbkdf2(fields, cipher.key_size())?,
                _ => Kdf::scrypt(fields, cipher.key_size())?,
            };
            Ok(Self { kdf, salt, cipher, data: data.as_bytes() })
        })
    }

    /// The plain text, unless its padding or tag is wrong.
    pub(super) fn decrypt(&self, passphrase: &[u8]) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
        let mut data = secret::copy(self.data)?;
        let mut key = Zeroizing::new(vec![0; self.cipher.key_size()]);
        match &self.kdf {
            Kdf::Pbkdf2 { run, rounds } => run(passphrase, self.salt, *rounds, &mut key),
            Kdf::Scrypt(cost) => {
                check_memory(cost)?;
                scrypt::scrypt(passphrase, self.salt, cost, &mut key).expect("a key is not empty");
            }
        }
        let len = match self.cipher {
            EncryptionScheme::Aes128Cbc { iv } => cbc::<aes::Aes128Dec>(&key, iv, &mut data),
            EncryptionScheme::Aes192Cbc { iv } => cbc::<aes::Aes192Dec>(&key, iv, &mut data),
            EncryptionScheme::Aes256Cbc { iv } => cbc::<aes::Aes256Dec>(&key, iv, &mut data),
            EncryptionScheme::Aes128Gcm { nonce } => gcm::<aes::Aes128Enc>(&key, nonce, &mut data),
            EncryptionScheme::Aes256Gcm { nonce } => gcm::<aes::Aes256Enc>(&key, nonce, &mut data),
            other => return Err(Refusal::Unsupported(other.oid()).into()),
        };
        Ok(len.map(|len| {
            data.truncate(len);
            data
        }))
    }
}
