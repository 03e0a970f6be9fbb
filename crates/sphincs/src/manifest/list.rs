use std::collections::BTreeMap;

use super::line;
use super::name::Name;
use crate::algorithm::Algorithm;
use crate::error::Error;
use crate::prehash::Prehash;

/// Files by name, each with its SHA-256 or SHA-512.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest(BTreeMap<Name, Vec<u8>>);

fn with_hash(digest: &[u8]) -> (Prehash, &[u8]) {
    (if digest.len() == 32 { Prehash::Sha2_256 } else { Prehash::Sha2_512 }, digest)
}

impl Manifest {
    /// A hash whose collisions are at least as hard to find as a forgery of `algorithm`: SHA-256 for
    /// the 128-bit sets of SLH-DSA and SPHINCS+ (NIST's category 1), and SHA-512 for all others.
    pub fn hash_for(algorithm: Algorithm) -> Prehash {
        match algorithm.slh_set() {
            Some(set) if set.params.node_len() == 16 => Prehash::Sha2_256,
            _ => Prehash::Sha2_512,
        }
    }

    /// Reads a list. It may also have the lines of `sha256sum --binary` and `--tag`, Windows line
    /// endings, a UTF-8 byte-order mark, empty lines and `#` comments. Any other line is an error
    /// that gives its number, and so is a path that [`Name::new`] refuses.
    pub fn parse(list: &[u8]) -> Result<Self, Error> {
        if list.starts_with(b"\xff\xfe") || list.starts_with(b"\xfe\xff") {
            return Err(Error::input("the list is in UTF-16; save it as UTF-8, and sign it again"));
        }
        if list.trim_ascii().contains(&b'\r') && !list.contains(&b'\n') {
            return Err(Error::input(
                "the list's lines end in carriage returns, and need line feeds",
            ));
        }
        let list = list.strip_prefix("\u{feff}".as_bytes()).unwrap_or(list);
        let mut manifest = Self::default();
        for (number, text) in (1u64..).zip(list.split(|&byte| byte == b'\n')) {
            if text.trim_ascii().is_empty() || text.starts_with(b"#") {
                continue;
            }
            line::read(text.strip_suffix(b"\r").unwrap_or(text))
                .and_then(|(name, digest)| manifest.insert(name, digest))
                .map_err(|error| Error::input(format!("line {number}: {error}")))?;
        }
        Ok(manifest)
    }

    /// Lists a file with its SHA-256 or SHA-512. It cannot have two different digests.
    pub fn insert(&mut self, name: Name, digest: Vec<u8>) -> Result<(), Error> {
        if ![32, 64].contains(&digest.len()) {
            return Err(Error::input("the digest has the length of neither SHA-256 nor SHA-512"));
        }
        if self.0.get(&name).is_some_and(|listed| *listed != digest) {
            return Err(Error::input("the file is already listed, with another digest"));
        }
        self.0.insert(name, digest);
        Ok(())
    }

    /// The hash and the digest with which a file is listed.
    pub fn get(&self, name: &Name) -> Option<(Prehash, &[u8])> {
        self.0.get(name).map(|digest| with_hash(digest))
    }

    /// The listed files, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.0.keys()
    }

    /// The list, sorted by name.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut list = Vec::new();
        for (name, digest) in &self.0 {
            line::write(name, digest, &mut list);
            list.push(b'\n');
        }
        list
    }
}
